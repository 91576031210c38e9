/* C that only GCC takes shares a file with regions, and may change what they use. */
#include <assert.h>
#include <math.h>

static double factor = 1;
static double *alias;

#ifndef __clang__
static const double roots[] = {sqrt(4.0), sqrt(9.0)};

static int point_at_factor(int n) {
  struct {
    int cells[n];
  } box;
  void point(void) { alias = &factor; }
  point();
  return sizeof box;
}
#else
static const double roots[] = {2, 3};
static int point_at_factor(int n) { return alias = &factor, n * sizeof(int); }
#endif

static double root(int i) { return roots[i % 2]; }

int main(void) {
  assert(point_at_factor(3) == 3 * sizeof(int));
  double sum = 0;
  for (int round = 0; round < 2; round++) {
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < 10; i++) {
      double term = root(i) * factor;
      __asm__ volatile("" ::: "memory", "cc");
      __asm__("" : "+m"(term) : "r"(i));
      sum += term;
    }
    *alias = 10;
  }
  assert(sum == 275);
}
