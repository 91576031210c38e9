// Routines that are named, recursive, unmarked, bound to another, or for the device alone.

#include "../check.h"

enum { N = 12 };

static int tripled(int value);
#pragma acc routine(tripled) seq

#pragma acc routine seq
static int gcd(int a, int b) { return b == 0 ? a : gcd(b, a % b); }

static void swap(int *a, int *b) {
  int kept = *a;
  *a = *b;
  *b = kept;
}

#pragma acc routine seq
int device_side(int value) { return value + 1000; }

#pragma acc routine seq bind(device_side)
int bound_by_name(int value) { return value; }

#pragma acc routine seq bind("device_side")
int bound_by_string(int value) { return value; }

#pragma acc routine worker
int sum_by_workers(const int *values) {
  int total = 0;
#pragma acc loop worker reduction(+ : total)
  for (int i = 0; i < N; i++)
    total += values[i];
  return total;
}

#pragma acc routine seq bind(sum_by_workers)
int sum(const int *values) { return values[0]; }

void count_in_lanes(int *counts) {
#pragma acc loop vector
  for (int i = 0; i < N; i++)
    counts[i]++;
}

#pragma acc routine vector bind(count_in_lanes)
void count(int *counts) { counts[0] = -1; }

#pragma acc routine seq nohost
static int only_on_device(int value) { return -value; }

static void calls(void) {
  int low[N], high[N];
#pragma acc parallel loop copyout(low, high)
  for (int i = 0; i < N; i++) {
    int a = tripled(i), b = gcd(12, i);
    swap(&a, &b);
    low[i] = a;
    high[i] = b;
  }
  CHECK_EACH(N, low[i] == gcd(12, i) && high[i] == 3 * i);
}

static void bind_changes_only_the_devices_call(void) {
  int out[N];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < N; i++)
    out[i] = bound_by_name(i) + bound_by_string(i);
  CHECK_EACH(N, out[i] == 2000 + bound_by_name(i) + bound_by_string(i));
}

static void a_call_has_the_level_of_the_bound_routine(void) {
  int counts[N][N] = {{0}}, totals[N];
#pragma acc parallel loop gang copy(counts)
  for (int i = 0; i < N; i++)
    count(counts[i]);
#pragma acc parallel loop gang copyin(counts) copyout(totals)
  for (int i = 0; i < N; i++)
    totals[i] = sum(counts[i]);
  CHECK_EACH(N, totals[i] == N);
}

static void nohost(void) {
  int out[N];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < N; i++)
    out[i] = only_on_device(i);
  CHECK_EACH(N, out[i] == -i);
}

static int tripled(int value) { return 3 * value; }

int main(void) {
  calls();
  bind_changes_only_the_devices_call();
  a_call_has_the_level_of_the_bound_routine();
  nohost();
  return verdict();
}
