// In C++11 almost nothing in the library is constexpr, so stand-ins do the work.
// flags: -std=c++11
#include "library.h"

int main() {
  checkLibrary();
  return verdict();
}
