// C++23 in host and device code.
// flags: -std=c++2b
#include "agree.h"

#include <bit>
#include <cstdint>
#include <utility>

enum class Side : std::uint8_t { Left = 2, Right };

struct Table {
  constexpr int operator[](int row, int column) const { return 10 * row + column; }
};

constexpr int where() {
  if consteval {
    return 1;
  } else {
    return 2;
  }
}

static double modern(int i) {
  const auto steps = 3UZ;
  return Table()[i, 1] + where() + std::to_underlying(Side::Right) + auto(steps) +
         std::byteswap(static_cast<std::uint16_t>(i));
}

int main() {
  static_assert(where() == 1);
  CHECK(agrees([](int i) { return modern(i); }));
  return verdict();
}
