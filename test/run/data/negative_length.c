// A negative length stops the program, where it could be taken for a huge one.
// fails-with: negative
// no-kernel

static void map(int *values, int n) {
#pragma acc enter data copyin(values[0:n])
}

int main(void) {
  int values[20] = {0};
  map(values, -3);
  return values[0];
}
