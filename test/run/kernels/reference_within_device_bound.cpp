// The check for a reference to an element goes as far as the device's value of the loop's bound.
// fails-with: 'by' is the same memory as 'a[0]' or a later element
// targets: emulate gpu

static int n = 1;

static void divide(double *a, const double &by) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    a[i] /= by;
}

int main() {
  double a[4] = {2, 2, 2, 2};
#pragma acc enter data copyin(n)
#pragma acc serial present(n)
  n = 4;
  divide(a, a[2]);
}
