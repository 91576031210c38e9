// The math library, printf and assert in a region, with C's rules for their arguments.

#include "../check.h"
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { N = 20 };

static double mixture(double x) {
  return sin(x) * exp(-x) + pow(x, 1.5) + log1p(x) + atan2(x, 2) + fmod(x, 0.3) + erf(x) +
         floor(x) + cbrtf((float)x) + abs(-(int)x);
}

static void mathematics(void) {
  double out[N], roots[N];
#pragma acc parallel loop copyout(out, roots)
  for (int i = 0; i < N; i++) {
    assert(i >= 0 && i < N);
    out[i] = mixture(i / 4.0);
    roots[i] = sqrt((float)i);
  }
  CHECK_EACH(N, fabs(out[i] - mixture(i / 4.0)) < 1e-5);
  CHECK_EACH(N, roots[i] == sqrt(i));
}

static void each_gang_prints_once(void) {
  char text[64] = "";
  FILE *file = tmpfile();
  dup2(fileno(file), STDOUT_FILENO);
#pragma acc parallel num_gangs(2) vector_length(64)
  printf("%d %.1f;", 7, 0.5);
#pragma acc wait
  fflush(stdout);
  rewind(file);
  CHECK(fgets(text, sizeof text, file) && strcmp(text, "7 0.5;7 0.5;") == 0);
}

int main(void) {
  mathematics();
  each_gang_prints_once();
  return verdict();
}
