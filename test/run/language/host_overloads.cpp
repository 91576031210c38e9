// nvcc includes <math.h> and <stdlib.h> before every file. A program that does not must still get
// C's abs and sqrt, and its own constants. So this one cannot include check.h.
#ifndef M_PI
#define M_PI 3.14
#endif
static const double own_pi = M_PI;

#ifdef INFINITY
static const bool saw_math = true;
#else
static const bool saw_math = false;
#endif

#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>

#define MAGNITUDE(x) abs(x)

enum { RESULTS = 10 };

template <class Real> static Real round(Real x) { return x + 100; }
template <class Number> static auto root(Number x) -> decltype(sqrt(x)) { return sqrt(x); }

static double routine(double x) { return MAGNITUDE(x); }

static int compare(const char *side, const double *got) {
  const double want[RESULTS] = {2, 2, 3, std::sqrt(2.0), std::sqrt(2.0), 2, 2.5, 102, 8, 2};
  int wrong = 0;
  for (int i = 0; i < RESULTS; i++)
    if (got[i] != want[i])
      wrong += std::printf("%s: result %d is %.17g, not %.17g\n", side, i, got[i], want[i]);
  return wrong;
}

#define COMPUTE(out)                                                                               \
  (out)[0] = abs(real);                                                                            \
  (out)[1] = routine(real);                                                                        \
  (out)[2] = abs(wide);                                                                            \
  (out)[3] = sqrt(two);                                                                            \
  (out)[4] = root(two);                                                                            \
  (out)[5] = root(std::complex<float>(two * two)).real();                                          \
  (out)[6] = std::abs(real);                                                                       \
  (out)[7] = round(two);                                                                           \
  (out)[8] = sizeof(fabs(two))

int main(int count, char **) {
  const double real = -2.5 * count;
  const long wide = (1L << 32) * count + 3;
  const float two = 2.0F * static_cast<float>(count);
  double on_host[RESULTS] = {}, on_device[RESULTS] = {};
  COMPUTE(on_host);
  on_host[9] = [](auto x) { return abs(x); }(real);
#pragma acc serial copy(on_device)
  {
    COMPUTE(on_device);
  }
#pragma acc parallel loop copy(on_device)
  for (int i = 0; i < abs(real); i++)
#pragma acc atomic
    on_device[9] += 1;
  return compare("host", on_host) + compare("device", on_device) != 0 || own_pi != 3.14 || saw_math;
}
