// A reference to an element that the region changes stops the program.
// fails-with: 'by' is the same memory as 'a[0]' or a later element
// no-kernel
// targets: emulate gpu

static void divide(double *a, int n, const double &by) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    a[i] /= by;
}

int main() {
  double a[4] = {2, 2, 2, 2};
  divide(a, 4, a[1]);
}
