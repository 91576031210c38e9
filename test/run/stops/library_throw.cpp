// So does one in a library, with a line of the user's.
// flags: -std=c++17
// fails-with: library_throw.cpp:
// fails-with: bad_optional_access
#include <optional>

int main() {
  int out[30];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < 30; i++) {
    const std::optional<int> maybe = i != 17 ? std::optional(i) : std::nullopt;
    out[i] = maybe.value();
  }
  return out[0];
}
