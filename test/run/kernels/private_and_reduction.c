// private, firstprivate and reduction on `kernels`, which NVIDIA's compilers take.

#include "../check.h"
#include <stdlib.h>

enum { n = 300 };
static int out[n], other[n];

static int larger(int a, int b) { return a > b ? a : b; }

static void scalars(void) {
  int t = -1, base = 5;
#pragma acc kernels private(t) firstprivate(base) copyout(out, other)
  {
    for (int i = 0; i < n; i++) {
      t = i + i;
      out[i] = t + base;
    }
    base += out[1];
    for (int i = 0; i < n; i++)
      other[i] = base + t;
  }
  CHECK_EACH(n, out[i] == 2 * i + 5 && other[i] == 12 + 2 * (n - 1));
  CHECK(t == -1 && base == 5);

#pragma acc kernels loop firstprivate(base) copyout(out)
  for (int i = 0; i < n; i++)
    out[i] = base * i;
  CHECK_EACH(n, out[i] == 5 * i);
}

static void array_between_kernels(void) {
  int table[n] = {7};
#pragma acc kernels firstprivate(table) copyout(out)
  {
    for (int i = 1; i < n; i++)
      table[i] = i;
    for (int i = 0; i < n; i++)
      out[i] = table[n - 1 - i];
  }
  CHECK_EACH(n, out[i] == (i == n - 1 ? 7 : n - 1 - i) && table[i] == (i == 0 ? 7 : 0));
}

static void sections(int length) {
  int *work = calloc(length, sizeof *work);
#pragma acc kernels private(work[0 : length]) copyout(out)
  {
    for (int k = 0; k < length; k++)
      work[k] = k;
    for (int i = 0; i < n; i++)
      out[i] = work[i % length];
  }
  CHECK_EACH(n, out[i] == i % length);

#pragma acc kernels private(work[0 : length]) copyout(out)
#pragma acc loop independent
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < length; k++)
      work[k] = i + k;
    out[i] = work[i % length];
  }
  CHECK_EACH(n, out[i] == i + i % length);
  CHECK_EACH(length, work[i] == 0);
  free(work);
}

static void reductions(void) {
  int sum = 1000, most = 0, counts[4] = {1, 1, 1, 1};
  FILL(out, n, i);
#pragma acc kernels reduction(+ : sum, counts) reduction(max : most) copyin(out)
  {
    for (int i = 0; i < n; i++) {
      sum += out[i];
      most = larger(most, out[i]);
    }
#pragma acc loop independent
    for (int i = 0; i < n; i++)
      counts[out[i] % 4]++;
  }
  CHECK(sum == 1000 + n * (n - 1) / 2 && most == n - 1);
  CHECK_EACH(4, counts[i] == 1 + n / 4);

  // The region still means what it does in order.
#pragma acc kernels reduction(+ : sum, counts) copyin(out) copyout(other)
  {
    sum = 0;
    for (int k = 0; k < 4; k++)
      counts[k] = 0;
    for (int i = 0; i < n; i++)
      sum += 2;
    for (int i = 0; i < n; i++)
      counts[out[i] % 4]++;
    for (int i = 0; i < n; i++)
      other[i] = sum + counts[0];
  }
  CHECK(sum == 2 * n);
  CHECK_EACH(n, other[i] == 2 * n + n / 4);
}

int main(void) {
  scalars();
  array_between_kernels();
  sections(37);
  reductions();
  return verdict();
}
