// Atomics on every scalar type, where narrow neighbours share a word, and on a gang's own variable.

#include "../check.h"

namespace {

template <typename T> bool counts() {
  T bins[5] = {}, product = 1;
#pragma acc parallel loop copy(bins, product)
  for (int i = 0; i < 500; i++) {
#pragma acc atomic
    bins[i % 5] += 1;
#pragma acc atomic
    product *= i % 100 == 0 ? 2 : 1;
  }
  return bins[0] == 100 && bins[1] == 100 && bins[4] == 100 && product == 32;
}

void within_a_gang() {
  int totals[8];
#pragma acc parallel loop gang copyout(totals)
  for (int row = 0; row < 8; row++) {
    int total = row;
#pragma acc loop vector
    for (int i = 0; i < 300; i++) {
#pragma acc atomic
      total++;
    }
    totals[row] = total;
  }
  CHECK_EACH(8, totals[i] == i + 300);
}

} // namespace

int main() {
  CHECK(counts<signed char>() && counts<unsigned char>());
  CHECK(counts<short>() && counts<unsigned short>());
  CHECK(counts<int>() && counts<unsigned>());
  CHECK(counts<long>() && counts<unsigned long long>());
  CHECK(counts<float>() && counts<double>());
  within_a_gang();
  return verdict();
}
