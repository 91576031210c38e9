/* Complex numbers, long double and <tgmath.h> give on the device what they give on the host. */
#include "../check.h"

#include <tgmath.h>

typedef double complex number;
struct sample {
  char tag;
  long double weight;
  float complex phase;
  int last;
};

#pragma acc routine seq
static number mix(number z, float complex w, int k) {
  number result = z * w + 2.0 * I - k / z;
  result += w;
  result *= 0.5f;
  result /= k + 1;
  __real__ result += __imag__ z;
  if (z && result != 1)
    result = -result + conj(z) + exp(z / 10) + cabs(z) + csqrtf(w);
  float complex narrow = result;
  double real = narrow;
  return k % 2 ? result + real : k;
}

#pragma acc routine seq
static long double weigh(const struct sample *s, long double offset) {
  long double total = s->weight * 2.0L + offset;
  total += sqrtl(s->weight);
  total++;
  return total > 8 ? -total : s->last;
}

int main(void) {
  enum { N = 6 };
  number z[N];
  struct sample samples[N];
  long double weights[N], offset = 0.25L;
  float roots[N];
  for (int i = 0; i < N; i++)
    samples[i] = (struct sample){'s', i * i, i + 0.5f * I, 100 + i};
#pragma acc parallel loop copyin(samples) copyout(z, weights, roots)
  for (int i = 0; i < N; i++) {
    z[i] = mix(__builtin_complex(i + 1.0, -2.0), samples[i].phase, i);
    weights[i] = weigh(&samples[i], offset) + (long double)i + (int)samples[i].weight;
    roots[i] = sqrt((float)i) + sizeof(sqrt(1.0f));
  }
  for (int i = 0; i < N; i++) {
    CHECK(cabs(z[i] - mix(i + 1.0 - 2.0 * I, samples[i].phase, i)) < 1e-5);
    CHECK(fabs(weights[i] - (weigh(&samples[i], offset) + i + i * i)) < 1e-12);
    CHECK(fabs(roots[i] - sqrt((float)i) - 4) < 1e-6);
  }
  return verdict();
}
