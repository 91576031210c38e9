// The negative part of an unsigned subscript may reach it through variables, members and calls.
#include "../check.h"

#include <cstddef>

enum { ROWS = 5, WIDTH = 180, FIRST = -3, END = 141, FORMS = 11 };

struct Place {
  unsigned row, column;
};

static unsigned flat(unsigned row, unsigned column) { return row * WIDTH + column + 5; }
static void find(unsigned row, int i, unsigned &at) { at = row * WIDTH + i + 5; }

template <int Form> static unsigned element(const unsigned *a, unsigned row, int i) {
  const unsigned stored = row * WIDTH + (i + 3) + 2;
  const unsigned converted = i;
  const std::size_t wide = row * WIDTH + i + 5;
  const Place place = {row, static_cast<unsigned>(i)};
  unsigned stepped = row * WIDTH;
  unsigned found = 0;
  stepped += i;
  find(row, i, found);
  switch (Form) {
  case 0:
    return a[stored];
  case 1:
    return a[row * WIDTH + converted + 5];
  case 2:
    return a[wide];
  case 3:
    return *(a + stored);
  case 4:
    return a[stepped + 5];
  case 5:
    return a[flat(row, i)];
  case 6:
    return a[found];
  case 7:
    return a[place.row * WIDTH + place.column + 5];
  case 8:
    return a[static_cast<unsigned>(static_cast<int>(row) * WIDTH + i + 5)];
  default:
    return 0;
  }
}

template <int Form> static unsigned sum(const unsigned *a, unsigned row) {
  unsigned result = 5;
  if (Form == 9) {
    for (unsigned i = -3U; i != END; i++)
      result ^= a[row * WIDTH + i + 5];
  } else if (Form == 10) {
    for (unsigned i = END - FIRST; i > 0; i--)
      result ^= a[row * WIDTH - i + (END + 5)];
  } else {
    for (int i = FIRST; i < END; i++)
      result ^= element<Form>(a, row, i);
  }
  return result;
}

template <int Form> static void check(const unsigned (&a)[ROWS * WIDTH]) {
  unsigned sums[2][ROWS], want[ROWS] = {};
#pragma acc parallel loop copyin(a) copyout(sums)
  for (int copy = 0; copy < 2; copy++) {
#pragma acc loop seq
    for (unsigned row = 0; row < ROWS; row++)
      sums[copy][row] = sum<Form>(a, row);
  }
  for (int row = 0; row < ROWS; row++)
    for (int i = FIRST; i < END; i++)
      want[row] ^= a[row * WIDTH + i + 5];
  CHECK_EACH(ROWS, sums[0][i] == (want[i] ^ 5) && sums[1][i] == sums[0][i]);
  if constexpr (Form + 1 < FORMS)
    check<Form + 1>(a);
}

int main() {
  unsigned a[ROWS * WIDTH];
  FILL(a, ROWS * WIDTH, 7 * i);
  check<0>(a);
  return verdict();
}
