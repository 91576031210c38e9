// Globals and vectors work in the parts of a routine that are rewritten: atomics and loop headers.
#include "../check.h"

#include <vector>

int visits = 0;
int width = 8;

#pragma acc routine vector
static void tally(std::vector<int> &counts, const std::vector<int> &bins) {
#pragma acc loop vector
  for (size_t k = 0; k < bins.size() - width; k++) {
#pragma acc atomic
    counts[bins[k]] += width;
#pragma acc atomic
    visits++;
  }
}

int main() {
  std::vector<int> counts(2), bins(18);
  FILL(bins, 18, i % 2);
#pragma acc data copy(visits) copyin(width)
  {
    width = 0;
#pragma acc parallel loop gang
    for (int gang = 0; gang < 3; gang++)
      tally(counts, bins);
  }
  CHECK(counts[0] == 3 * 5 * 8 && counts[1] == 3 * 5 * 8 && visits == 30);
  return verdict();
}
