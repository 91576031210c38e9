// No launch can check a routine's arguments, so a loop that needs them apart runs in order.
// env: ACC2CUDA_SHUFFLE=1

#include "../check.h"

enum { N = 100, ROWS = 4 };

#pragma acc routine vector
static void count_up(int (&to)[N], const int (&from)[N]) {
#pragma acc loop auto
  for (int i = 1; i < N; i++)
    to[i] = from[i - 1] + 1;
}

int main() {
  static int rows[ROWS][N];
#pragma acc parallel loop gang
  for (int row = 0; row < ROWS; row++)
    count_up(rows[row], rows[row]);
  CHECK_EACH(ROWS * N, rows[i / N][i % N] == i % N);
  return verdict();
}
