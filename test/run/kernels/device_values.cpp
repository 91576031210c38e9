// A kernels region works with the value that another function has left on the device: in its
// kernels, its checks at launch and the sections that it infers.
// env: ACC2CUDA_CHECK_IGNORE=stale

#include "../check.h"

namespace {

constexpr int N = 1000;

int shift = N;
int count = 2;
int size;

namespace other {
int count = 1;
}

void set_on_device(int &number, int value) {
#pragma acc enter data copyin(number)
#pragma acc serial present(number)
  number = value;
}

void check_at_launch() {
  static int a[2 * N];
  set_on_device(shift, 1);
#pragma acc kernels
  for (int i = 0; i < N; i++)
    a[i + shift] = a[i] + 1;
  CHECK_EACH(N + 1, a[i] == i);
}

void inferred_sections(int *a, int *b) {
  set_on_device(count, N);
  set_on_device(other::count, N / 2);
  const int count_now = 7;
#pragma acc kernels
  {
    for (int i = 0; i < count; i++)
      a[i] = i + count_now;
    for (int i = 0; i < other::count; i++)
      b[i] = count;
  }
  CHECK_EACH(N, a[i] == i + 7);
  CHECK_EACH(N, b[i] == (i < N / 2 ? N : 0));
}

void host_loop(int *a, int &steps) {
  set_on_device(steps, 3);
#pragma acc kernels
  for (int step = 0; step < steps; step++) {
    for (int i = 0; i < N; i++)
      a[i + N] = a[N - 1 - i] + steps;
    for (int i = 0; i < N; i++)
      a[i] = a[i + N];
  }
  CHECK_EACH(N, a[i] == 9);
#pragma acc exit data delete(steps)
}

void product() {
  constexpr int Side = 12;
  static int left[Side][Side];
  static int right[Side][Side];
  static int out[Side][Side];
  for (int row = 0; row < Side; row++) {
    FILL(left[row], Side, row);
    FILL(right[row], Side, i);
  }
  set_on_device(size, Side + 1);
#pragma acc kernels
  for (int i = 0; i < size - 1; i++)
    for (int j = 0; j < size - 1; j++) {
      int sum = 0;
      for (int k = 0; k < size - 1; k++)
        sum += left[i][k] * right[k][j];
      out[i][j] = sum;
    }
  CHECK_EACH(Side * Side, out[i / Side][i % Side] == Side * (i / Side) * (i % Side));
}

struct Sizes {
  int used;
};

void uploaded_by_the_region(int *a) {
  Sizes sizes{1};
  int &used = sizes.used;
#pragma acc enter data copyin(sizes)
  used = N;
#pragma acc kernels copyin(always: sizes) copy(a[0:N])
  for (int i = 0; i < used; i++)
    a[i] = used;
#pragma acc exit data delete(sizes)
  CHECK_EACH(N, a[i] == N);
}

} // namespace

int main() {
  static int a[N];
  static int b[N];
  static int c[2 * N];
  int steps = 0;
  check_at_launch();
  inferred_sections(a, b);
  host_loop(c, steps);
  product();
  uploaded_by_the_region(a);
  return verdict();
}
