// Nothing comes between OpenMP's directive and its loops, though the host need not wait in them.
// flags: -fopenmp

#include "../check.h"

enum { N = 30 };
static int a[4][N];

int main(void) {
#pragma acc data copy(a)
#pragma omp parallel num_threads(2)
  {
#pragma omp for collapse(2)
    for (int j = 0; j < 2; j++)
      for (int k = 0; k < 2; k++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
          a[(2 * j) + k][i] = i + k;
      }
  }
  CHECK_EACH(N, a[0][i] == i && a[3][i] == i + 1);
  return verdict();
}
