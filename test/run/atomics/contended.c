// Updates that many threads make to few places are all counted when a block gathers them first,
// and captured counters hand out each number once.

#include "../check.h"
#include "../sizes.h"

#include <math.h>

static void histogram(int n, const int *key, int bins) {
  double *weight = ZEROS(double, bins), *sums = ZEROS(double, bins);
  unsigned char *marks = ZEROS(unsigned char, bins), *flips = ZEROS(unsigned char, bins);
  long long left = 0, count = 0;
  FILL(weight, bins, -0.0);
#pragma acc parallel loop copyin(key[0:n]) copy(weight[0:bins], marks[0:bins], left)
  for (int i = 0; i < n; i++) {
    const int bin = key[i] % bins;
    if (bin == 1)
      continue;
#pragma acc atomic
    weight[bin] = weight[bin] + i % 8;
#pragma acc atomic
    marks[bin] ^= i;
#pragma acc atomic
    left--;
  }
  for (int i = 0; i < n; i++)
    if (key[i] % bins != 1) {
      sums[key[i] % bins] += i % 8;
      flips[key[i] % bins] ^= i;
      count++;
    }
  CHECK_EACH(bins, weight[i] == sums[i] && marks[i] == flips[i]);
  CHECK(left == -count && signbit(weight[1]));
  free(weight), free(sums), free(marks), free(flips);
}

// The section leaves out the first element and the last.
static void array_reductions(int n, const int *key, int bins) {
  enum { Groups = 50 };
  float top[Groups] = {NAN}, highest[Groups] = {0};
  int *count = ZEROS(int, bins + 2), *expected = ZEROS(int, bins + 2);
  FILL(count, bins + 2, i);
#pragma acc parallel loop reduction(+:count[1:bins]) reduction(max:top) copyin(key[0:n])
  for (int i = 0; i < n; i++) {
    const float value = key[i];
    count[1 + key[i] % bins]++;
    if (value > top[i % Groups])
      top[i % Groups] = value;
  }
  for (int i = 0; i < n; i++) {
    expected[1 + key[i] % bins]++;
    highest[i % Groups] = key[i] > highest[i % Groups] ? key[i] : highest[i % Groups];
  }
  CHECK_EACH(bins + 2, count[i] == i + expected[i]);
  CHECK_EACH(Groups, i == 0 ? isnan(top[i]) : top[i] == highest[i]);
  free(count), free(expected);
}

static void partition(int n, const int *key) {
  int *odd = ZEROS(int, n), *even = ZEROS(int, n), *seen = ZEROS(int, n), odds = 0;
  unsigned long evens = 0;
#pragma acc parallel loop copyin(key[0:n]) copy(odd[0:n], even[0:n], odds, evens)
  for (int i = 0; i < n; i++) {
    int slot;
    if (key[i] % 2 == 1) {
#pragma acc atomic capture
      slot = odds++;
      odd[slot] = i;
    } else if (i % 3 != 0) {
#pragma acc atomic capture
      slot = ++evens;
      even[slot - 1] = i;
    }
  }
  for (int i = 0; i < odds; i++)
    seen[odd[i]] += 1;
  for (size_t i = 0; i < evens; i++)
    seen[even[i]] += 10;
  CHECK_EACH(n, seen[i] == (key[i] % 2 == 1 ? 1 : i % 3 != 0 ? 10 : 0));
  free(odd), free(even), free(seen);
}

// However many entries a block has, those of one iteration come in the order of its loop.
static void pair_list(int n, int length) {
  int *owner = ZEROS(int, n *length), *entry = ZEROS(int, n *length), *next = ZEROS(int, n);
  int used = 0;
#pragma acc parallel loop copyout(owner[0:n * length], entry[0:n * length]) copy(used)
  for (int i = 0; i < n; i++)
#pragma acc loop seq
    for (int k = 0; k < length; k++) {
      int slot;
#pragma acc atomic capture
      slot = used++;
      owner[slot] = i;
      entry[slot] = k;
    }
  CHECK(used == n * length);
  CHECK_EACH(n * length, entry[i] == next[owner[i]]++);
  free(owner), free(entry), free(next);
}

int main(void) {
  const int n = by_device(9001, 700001);
  int *key = ZEROS(int, n);
  // Runs of equal keys make the lanes of a warp collide.
  FILL(key, n, scattered(i < n / 2 ? i : i / 5, 100000));
  // Many copies, one copy, and none.
  histogram(n, key, 3);
  histogram(n, key, 2100);
  histogram(n, key, 70000);
  array_reductions(n, key, 3);
  array_reductions(by_device(300, n), key, 600);
  array_reductions(by_device(20, 20000), key, 4200);
  partition(n, key);
  pair_list(131, 3);
  pair_list(131, 50);
  free(key);
  return verdict();
}
