// A kernels region gives the result of its code in order, even where a reference or a pointer leads
// to a scalar that it names, or to a loop's bound.
// env: ACC2CUDA_CHECK_IGNORE=stale

#include "../check.h"

namespace {

constexpr int N = 600;

void fill(double *a, double value) {
  for (int i = 0; i < N; i++)
    a[i] = value;
}

void scale(double *a, const double &by) {
#pragma acc kernels
  for (int i = 0; i < N; i++)
    a[i] *= by;
}

void scale_listed(double *a, const int *at, const double &by) {
#pragma acc kernels copy(a[0 : N]) copyin(at[0 : N])
  for (int i = 0; i < N; i++)
    a[at[i]] *= by;
}

void set_all(double *a, const double &to) {
#pragma acc kernels
  for (int i = 0; i < N; i++)
    a[i] = to + 1;
}

void read_only_references() {
  static double a[N];
  static int backwards[N];
  fill(a, 2);
  scale(a, 3);
  CHECK_EACH(N, a[i] == 6);
  fill(a, 2);
  scale(a, a[100]);
  CHECK_EACH(N, a[i] == (i <= 100 ? 4 : 8));

  for (int i = 0; i < N; i++)
    backwards[i] = N - 1 - i;
  fill(a, 2);
  scale_listed(a, backwards, a[100]);
  CHECK_EACH(N, a[i] == (i >= 100 ? 4 : 8));

  fill(a, 2);
  set_all(a, a[100]);
  CHECK_EACH(N, a[i] == (i <= 100 ? 3 : 4));
}

void add_up(const double *a, double &sum) {
#pragma acc kernels
  for (int i = 0; i < N; i++)
    sum += a[i];
}

void count_up(const int *a, int &sum) {
#pragma acc parallel loop auto copyin(a[0 : N]) copy(sum)
  for (int i = 0; i < N; i++)
    sum += a[i];
}

void keep_last(int &last, int &own, int *seen) {
#pragma acc kernels
  for (int i = 0; i < N; i++)
    last = i;
#pragma acc parallel num_gangs(1) copyout(seen[0 : N])
  {
    own = 7;
#pragma acc loop vector
    for (int i = 0; i < N; i++)
      seen[i] = own;
  }
}

void written_references() {
  int last = 0;
  int own = 0;
  int seen[N];
  keep_last(last, own, seen);
  CHECK(last == N - 1 && own == 0);
  CHECK_EACH(N, seen[i] == 7);
}

void reductions() {
  static double a[N];
  double sum = 1;
  fill(a, 1);
  add_up(a, sum);
  CHECK(sum == N + 1);
  add_up(a, a[100]);
  CHECK(a[100] == 202 + (N - 101));

  static int ones[N];
  for (int &each : ones)
    each = 1;
  count_up(ones, ones[100]);
  CHECK(ones[100] == 202 + (N - 101));
}

double step = 1, width = 1;

void through_pointers() {
  int a[N];
  int last = -1;
  const int *view = &last;
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    last = i;
    a[i] = *view;
  }
  CHECK_EACH(N, a[i] == i);

  double *settings[] = {&step, &width};
  double b[N];
#pragma acc kernels copy(settings[0 : 2][0 : 1])
  {
    for (int k = 0; k < 2; k++)
      settings[k][0] += k + 1;
    for (int i = 0; i < N; i++)
      b[i] = step * width;
  }
  CHECK_EACH(N, b[i] == 6);
}

void halve_and_spread(double *values, int count, double *to) {
#pragma acc kernels
  {
    for (int i = 0; i < count; i++)
      values[i] /= 2;
    for (int i = 0; i < N; i++)
      to[i] = step;
  }
}

void as_array_of_one() {
  static double a[N];
  step = 8;
  halve_and_spread(&step, 1, a);
  CHECK(step == 4);
  CHECK_EACH(N, a[i] == 4);
}

class Row {
public:
  explicit Row(double *data) : data(data) {}
  double &operator()(int at) const { return data[at]; }
  double *data;
};

void shift_then_copy(const Row row, const double &first, double *to) {
#pragma acc kernels copyin(row) copy(row.data[0 : N])
  {
    for (int i = 0; i < N; i++)
      row(i) += 1;
    for (int i = 0; i < N; i++)
      to[i] = first;
  }
}

void behind_an_accessor() {
  static double a[N];
  static double b[N];
  shift_then_copy(Row(a), a[0], b);
  CHECK_EACH(N, b[i] == 1);
  shift_then_copy(Row(a), 7, b);
  CHECK_EACH(N, b[i] == 7);
}

void mark_by_reference(int *a, const int &count) {
#pragma acc kernels copy(a[0 : N])
  for (int i = 0; i < count; i++)
    a[i] = 200;
}

void mark_by_pointer(int *a, const int *count) {
#pragma acc kernels copy(a[0 : N])
  for (int i = 0; i < *count; i++)
    a[i] = 200;
}

void bounds() {
  int a[N] = {};
  int b[N] = {};
  a[5] = b[5] = 10;
  mark_by_reference(a, a[5]);
  CHECK_EACH(N, a[i] == (i < 200 ? 200 : 0));
  mark_by_pointer(b, &b[5]);
  CHECK_EACH(N, b[i] == (i < 200 ? 200 : 0));
}

int length = 1;

void scale_some(double *a, const double &by) {
#pragma acc kernels
  for (int i = 0; i < length; i++)
    a[i] *= by;
}

void within_the_devices_bound() {
  static double a[N];
  fill(a, 2);
#pragma acc enter data copyin(length)
#pragma acc serial present(length)
  length = N;
  scale_some(a, a[100]);
  CHECK_EACH(N, a[i] == (i <= 100 ? 4 : 8));
}

} // namespace

int main() {
  read_only_references();
  written_references();
  reductions();
  through_pointers();
  as_array_of_one();
  behind_an_accessor();
  bounds();
  within_the_devices_bound();
  return verdict();
}
