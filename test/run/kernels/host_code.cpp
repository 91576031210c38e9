// What the host runs between a region's launches sees, and changes, what the device would.

#include "../check.h"

constexpr int N = 500;

int scale = 1;

namespace settings {
int offset = 1;
}

namespace {

void set_scale_on_device(int value) {
#pragma acc serial present(scale)
  scale = value;
}

void reads_a_present_global() {
  int a[N];
#pragma acc kernels
  {
    int twice = 2 * scale;
    for (int i = 0; i < N; i++)
      a[i] = twice;
  }
  CHECK_EACH(N, a[i] == 14);
}

void adds_two(int &value, int expected) {
  int a[N];
#pragma acc kernels
  {
    value += 2;
    for (int i = 0; i < N; i++)
      a[i] = value;
  }
  CHECK_EACH(N, a[i] == expected);
}

int level;
int get_level() { return level; }
void set_level(int value) { level = value; }

void shares_a_global_with_routines() {
  int a[N];
#pragma acc kernels
  {
    level = 5;
    for (int i = 0; i < N; i++)
      a[i] = get_level();
  }
  CHECK_EACH(N, a[i] == 5);

#pragma acc kernels
  for (level = 1; level < 4; level++)
    for (int i = 0; i < N; i++)
      a[i] += get_level();
  CHECK_EACH(N, a[i] == 11);

#pragma acc kernels
  for (int i = 0; i < N; i++) {
    level = i;
    a[i] = get_level();
  }
  CHECK_EACH(N, a[i] == i);

#pragma acc kernels
  for (int i = 0; i < N; i++) {
    set_level(-i);
    a[i] = level;
  }
  CHECK_EACH(N, a[i] == -i);
  CHECK(level == 1 - N);
}

void changes_a_copy_of_a_qualified_name() {
  int a[N];
#pragma acc parallel
  {
    settings::offset = 3;
#pragma acc loop
    for (int i = 0; i < N; i++)
      a[i] = settings::offset;
  }
  CHECK(settings::offset == 1);
  CHECK_EACH(N, a[i] == 3);
}

void moves_what_a_loop_reduces_into() {
  int sums[4] = {1}, counts[4] = {0};
#pragma acc parallel
#pragma acc loop seq
  for (int k = 1; k < 4; k++) {
#pragma acc loop reduction(+:sums[k])
    for (int i = 0; i < N; i++)
      sums[k] += k;
#pragma acc loop reduction(+:counts[0:k])
    for (int i = 0; i < 60; i++)
      counts[i % k]++;
  }
  CHECK(sums[0] == 1 && sums[1] == N && sums[3] == 3 * N);
  CHECK(counts[0] == 110 && counts[1] == 50 && counts[2] == 20 && counts[3] == 0);
}

} // namespace

int main() {
#pragma acc data copy(scale)
  {
    set_scale_on_device(7);
    reads_a_present_global();
    adds_two(scale, 9);
  }
  CHECK(scale == 9);
  int absent = 1;
  adds_two(absent, 3);
  CHECK(absent == 3);
  shares_a_global_with_routines();
  changes_a_copy_of_a_qualified_name();
  moves_what_a_loop_reduces_into();
  return verdict();
}
