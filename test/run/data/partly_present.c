// A section that reaches past a mapped one stops the program, and is named as it was written.
// fails-with: values[5:10]
// no-kernel

int main(void) {
  int values[20] = {0};
#pragma acc enter data copyin(values[0:10])
#pragma acc enter data copyin(values[5:10])
  return values[0];
}
