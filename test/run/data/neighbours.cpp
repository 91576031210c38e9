// Arrays that lie side by side stay apart: inferred sections, 1-based pointers and ends.
// not-under: valgrind
// env: ACC2CUDA_CHECK_IGNORE=stale

#include "../check.h"

#include <algorithm>
#include <openacc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace {

constexpr int N = 40;

void copy_where(int count, const int *wanted, const int *from, int *to) {
#pragma acc kernels
  for (int i = 0; i < count; i++)
    if (wanted[i] != 0)
      to[i] = from[i];
}

void sections_that_run_on() {
  int pool[8 * N] = {};
  int wanted[3 * N];
  FILL(wanted, 3 * N, i < N);
  FILL(pool, N, i);
  copy_where(3 * N, wanted, pool, pool + N);
  CHECK_EACH(N, pool[N + i] == i);

  int *const last = pool + (3 * N);
  FILL(last, N, -i);
#pragma acc data copyin(last[0:N])
  {
    last[0] = 99;
    copy_where(3 * N, wanted, last, pool + (2 * N));
  }
  CHECK_EACH(N, pool[(2 * N) + i] == -i);
  CHECK(last[0] == 99);
}

void a_section_that_runs_into_a_guard() {
  const int page = getpagesize();
  char *const pages = static_cast<char *>(
      mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(pages + page, page, PROT_NONE);
  int *const one = reinterpret_cast<int *>(pages + page) - 1;
  const int wanted[N] = {1};
  const int from[N] = {5};
  copy_where(N, wanted, from, one);
  CHECK(*one == 5);
  munmap(pages, 2 * page);
}

void one_based(int *x, int *y) {
  FILL(x + 1, N, i % 2);
#pragma acc data copyin(x[1:N])
  {
#pragma acc kernels
    for (int i = 1; i <= N; i++)
      y[i] = 2;
#pragma acc kernels
    for (int i = 1; i <= N; i++)
      if (x[i] > 0)
        y[i] = 1;
  }
  CHECK_EACH(N, y[i + 1] == 2 - (i % 2));
}

void a_second_half(int *values) {
  acc_create(values, N * sizeof *values);
#pragma acc parallel loop
  for (int i = N; i < 2 * N; i++)
    values[i] = i;
  acc_delete(values, N * sizeof *values);
  CHECK_EACH(N, values[N + i] == N + i);
}

struct Range {
  const int *begin;
  const int *end;
};

int total(const int *first, const int *last) {
  int sum = 0;
  while (first != last)
    sum += *first++;
  return sum;
}

void reverse(int *first, int *last, int *next) {
  FILL(first, N, i);
#pragma acc serial copy(first[0:N]) create(next[0:N])
  std::reverse(first, last);
  CHECK_EACH(N, first[i] == N - 1 - i);
}

/// The subscript wraps, so no bounds are inferred from it.
void wrapping(int *values, unsigned side) {
  int *const alias = values;
#pragma acc parallel loop copyout(values[0:N])
  for (int i = 0; i < N; i++)
    alias[i + (i * side * side)] = i;
  CHECK_EACH(N, values[i] == i);
}

/// Only the launch can tell which of these subscripts are the least and the greatest.
void four_offsets(const int *from, int a, int b, int c, int d) {
  int sums[N];
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    sums[i] = from[i + a] + from[i + b] + from[i + c] + from[i + d];
  CHECK_EACH(N, sums[i] == (4 * i) + a + b + c + d);
}

/// A clause that counts back from an end has no claim on what starts there.
void a_clause_that_names_an_end() {
  static struct {
    int first[N];
    int second[N];
  } both;
  int *const end = both.first + N;
  int *const next = both.second;
  int order[N];
  FILL(order, N, i);
  FILL(both.first, N, i);
#pragma acc enter data create(both.second[0:N])
#pragma acc parallel loop copyin(end[-N:N])
  for (int i = 0; i < N; i++)
    next[order[i]] = end[order[i] - N];
#pragma acc exit data copyout(both.second[0:N])
  CHECK_EACH(N, next[i] == i);
}

void an_alias_that_is_not_used(int *used, int *unused, int count, int none) {
#pragma acc parallel
  {
#pragma acc loop
    for (int i = 0; i < count; i++) {
      used[i] = i;
      for (int k = 0; k < none; k++)
        unused[i] += k;
    }
  }
  CHECK_EACH(count, used[i] == i);
}

void ends(int *a, int *b) {
  const int *const end = a + N;
  const Range range = {a, end};
  const auto count = [=] { return total(a, end); };
  int order[N];
  FILL(a, N, i);
  FILL(order, N, i);
#pragma acc data copyin(a[0:N]) copyout(b[0:N])
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      b[i] = end[-1 - i];
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      b[order[i]] += end[-1 - order[i]];
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      b[i] += 2 * (std::lower_bound<const int *>(a, end, i) - a);
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      b[i] += total(range.begin, range.end) - count();
  }
  CHECK_EACH(N, b[i] == 2 * (N - 1));
}

} // namespace

int main() {
  int pool[(2 * N) + 1] = {};
  sections_that_run_on();
  a_section_that_runs_into_a_guard();
  one_based(pool, pool + N);
  a_second_half(pool);
  an_alias_that_is_not_used(pool, pool, N, 0);
  a_clause_that_names_an_end();
  ends(pool, pool + N);
  reverse(pool, pool + N, pool + N);
  wrapping(pool, 1U << 16);
  FILL(pool, 2 * N, i);
  four_offsets(pool, 7, N, 2, 9);
  return verdict();
}
