// Local arrays of hundreds of KiB, in a loop's body, a gang's code and a routine.
#include "../check.h"

#define LENGTH 60000
#define ROWS 40

#pragma acc routine seq
static long sieve(int limit) {
  char crossed[LENGTH] = {0};
  long primes = 0;
  for (int k = 2; k < limit; k++)
    if (!crossed[k]) {
      primes++;
      for (int multiple = 2 * k; multiple < limit; multiple += k)
        crossed[multiple] = 1;
    }
  return primes;
}

#pragma acc routine seq
static double nested(int row, int length) {
  double one[LENGTH], other[LENGTH / 2];
  for (int k = 0; k < length; k++)
    one[k] = other[k / 2] = row + (k % 7);
  if (row % 2 == 0)
    return one[row * 997 % length] + (double)sizeof other;
  return other[row * 991 % (length / 2)] + (double)sieve(100 + row);
}

int main(int count, char **words) {
  (void)words;
  const int length = LENGTH + 1 - count;
  double called[ROWS], inBody[ROWS], inGang[ROWS];
#pragma acc parallel loop copyout(called)
  for (int row = 0; row < ROWS; row++)
    called[row] = nested(row, length);

  for (int pass = 0; pass < 2; pass++) {
#pragma acc parallel loop copyout(inBody)
    for (int row = 0; row < ROWS; row++) {
      double sums[LENGTH];
      int counts[LENGTH] = {0};
      sums[0] = row;
      for (int k = 1; k < length; k++) {
        sums[k] = sums[k - 1] + 2;
        counts[k % 10]++;
      }
      inBody[row] = sums[row * 997] + counts[3];
    }
#pragma acc parallel loop gang copyout(inGang)
    for (int row = 0; row < ROWS; row++) {
      double line[LENGTH] = {0};
#pragma acc loop vector
      for (int k = 0; k < length; k++)
        line[k] += row + k;
      inGang[row] = line[length - 1 - row];
    }
  }

  for (int row = 0; row < ROWS; row++) {
    CHECK(called[row] == nested(row, length));
    CHECK(inBody[row] == row + (2 * row * 997) + 6000);
    CHECK(inGang[row] == length - 1);
  }
  return verdict();
}
