// A pointer to a scalar that the region names and changes stops the program.
// fails-with: 'last' is the same memory as 'view[0]'
// no-kernel
// targets: emulate gpu

int main(void) {
  int a[100];
  int last = 0;
  const int *view = &last;
#pragma acc kernels
  for (int i = 0; i < 100; i++) {
    last = i;
    a[i] = *view;
  }
  return a[0];
}
