// Data in no clause moves as all of its names need, and pointers to its end find it.

#include "../check.h"
#include <math.h>
#include <vector>

namespace {

constexpr int N = 40;

int *global;
int *__restrict__ restricted;
const int low[2] = {1, 2};
const int high[2] = {3, 4};
const int *const table[2] = {low, high};

int old_value(int i) { return global[i]; }
void store(int i, int value) { global[i] = value; }
void store_restricted(int i) { restricted[i] = i; }
int pick(int i) { return table[i % 2][1]; }

void written_by_another_name() {
  int data[2 * N] = {};
  int to[N];
  FILL(data, N, i);
  FILL(to, N, N + i);
  int *pointer = data;
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    pointer[to[i]] = data[i];
  CHECK_EACH(N, data[N + i] == i);

  struct {
    int *half;
  } view = {data + N};
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    view.half[i] += data[i];
  CHECK_EACH(N, data[N + i] == 2 * i);

  global = data;
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    store(N + i, -data[i]);
  CHECK_EACH(N, data[N + i] == -i);

  const auto put = [=](int i, int value) { pointer[N + i] = value; };
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    put(i, 3 * data[i]);
  CHECK_EACH(N, data[N + i] == 3 * i);
}

void read_by_a_routine(int *data) {
  FILL(data, N, i);
  global = data;
#pragma acc kernels
  for (int i = 0; i < N; i++)
    data[i] = old_value(i) + 1;
  CHECK_EACH(N, data[i] == i + 1);
}

void longer_than_declared(int n, int data[2], const int *wanted) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    if (wanted[i] != 0)
      data[i] = -1;
  CHECK_EACH(n, data[i] == (wanted[i] != 0 ? -1 : i + 1));
}

void a_table_of_constants() {
  int picked[N];
#pragma acc parallel loop copyin(table[0:2][0:2])
  for (int i = 0; i < N; i++)
    picked[i] = pick(i);
  CHECK_EACH(N, picked[i] == 2 + (2 * (i % 2)));
}

void restricted_pointers() {
  int one[N];
  int two[N];
  struct {
    int *__restrict__ values;
  } holder = {one};
  int *__restrict__ both[2] = {one, two};
  int *__restrict__ *rows = both;
#pragma acc parallel loop copyout(holder.values[0:N])
  for (int i = 0; i < N; i++)
    holder.values[i] = i;
#pragma acc parallel loop copy(rows[0:2][0:N])
  for (int i = 0; i < N; i++)
    rows[1][i] = 2 * rows[0][i];
  CHECK_EACH(N, two[i] == 2 * i);
  restricted = two;
#pragma acc parallel loop copyout(two)
  for (int i = 0; i < N; i++)
    store_restricted(i);
  CHECK_EACH(N, two[i] == i);
}

void ends() {
  int data[2 * N];
  FILL(data, 2 * N, i < N ? 1 : 100);
  int *first = data;
  int *second = data + N;
  int *end = second;
  int sum = 0;
#pragma acc enter data copyin(first[0:N])
#pragma acc enter data copyin(second[0:N])
#pragma acc parallel loop reduction(+:sum) present(first[0:N])
  for (int *p = first; p < end; p++)
    sum += *p;
  CHECK(sum == N);
  int *top = data + (2 * N) - 1;
#pragma acc parallel loop reduction(+:sum) present(first[0:N], second[0:N])
  for (int *p = top; p >= second; p--)
    sum += *p;
  CHECK(sum == 101 * N);
#pragma acc exit data delete(first[0:N], second[0:N])

  std::vector<int> values(N, 1);
  auto begin = values.begin();
  auto last = values.end();
#pragma acc parallel loop copy(values)
  for (auto it = begin; it != last; ++it)
    *it += 1;
  CHECK_EACH(N, values[i] == 2);
}

void cached_and_written_by_the_library() {
  double whole[N] = {};
  double seen[N];
  double *read = whole;
  double *written = whole;
#pragma acc parallel loop copy(read[0:N])
  for (int i = 0; i < N; i++) {
#pragma acc cache(read[i:1])
    modf(i + 0.5, written + i);
    seen[i] = read[i];
  }
  CHECK_EACH(N, seen[i] == i);
}

void cached_and_written_by_reference(const int (&read)[N], int (&written)[N]) {
  int seen[N];
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
#pragma acc cache(read[i:1])
    written[i] = -i;
    seen[i] = read[i];
  }
  CHECK_EACH(N, seen[i] == -i);
}

void counted_and_read_by_reference(int (&counts)[N], const int (&read)[N]) {
  int seen[N];
  FILL(counts, N, 0);
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    counts[i * 7 % N] += 5;
    seen[i] = read[i * 7 % N];
  }
  CHECK_EACH(N, seen[i] == 5 && counts[i] == 5);
}

} // namespace

int main() {
  int data[N];
  int wanted[N];
  FILL(wanted, N, i % 3);
  written_by_another_name();
  read_by_a_routine(data);
  longer_than_declared(N, data, wanted);
  a_table_of_constants();
  restricted_pointers();
  ends();
  cached_and_written_by_the_library();
  cached_and_written_by_reference(data, data);
  counted_and_read_by_reference(data, data);
  return verdict();
}
