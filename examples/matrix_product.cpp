// Multiplies two matrices in three plain loops.
//
// The loops over i and j are found to be independent, and j, which walks along rows of b and c,
// goes across neighbouring threads.

#include <cstdio>
#include <vector>

template <typename T>
void multiply(int n, const T *__restrict a, const T *__restrict b, T *__restrict c) {
#pragma acc kernels copyin(a[0:n*n], b[0:n*n]) copyout(c[0:n*n])
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      T sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
  }
}

int main() {
  const int n = 200;
  std::vector<double> a(n * n), b(n * n), c(n * n);
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      a[i * n + j] = i + j;
      b[i * n + j] = j + 1;
    }
  }

  multiply(n, a.data(), b.data(), c.data());

  int wrong = 0;
  for (int i = 0; i < n; i++) {
    const int row_sum = n * i + n * (n - 1) / 2;
    for (int j = 0; j < n; j++)
      wrong += c[i * n + j] != row_sum * (j + 1);
  }
  std::printf("%d of %d elements are right\n", n * n - wrong, n * n);
  return wrong == 0 ? 0 : 1;
}
