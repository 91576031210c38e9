// A region that touches more of an array than the section that is present stops.
// fails-with: 'values[0:100]' is only partly present
// no-kernel

int main(void) {
  int values[100] = {0};
#pragma acc enter data copyin(values[0:50])
#pragma acc parallel loop
  for (int i = 0; i < 100; i++)
    values[i] = i;
  return 0;
}
