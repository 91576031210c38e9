// A local class keeps its `#pragma pack` in a kernel, and where it is moved out of its function.
#include "../check.h"

constexpr int N = 20;

template <class Cell> void fill(Cell *cells) {
#pragma acc parallel loop copy(cells[0 : N])
  for (int i = 0; i < N; i++)
    cells[i].value = i + sizeof(Cell);
}

int main() {
#pragma pack(push, 2)
  struct Copied {
    char tag;
    double value;
  };
  typedef struct {
    char tag;
    long value;
  } Named;
#pragma pack(4)
  struct Moved {
    char tag;
    double value;
  };
#pragma pack(pop)
  struct Plain {
    char tag;
    double value;
  };
  Copied copied[N] = {};
  Named named[N] = {};
  Moved moved[N] = {};
  Plain plain[N] = {};
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    plain[i].value = named[i].value = copied[i].value = i + sizeof(Copied);
  fill(moved);
  CHECK(sizeof(Moved) == 12);
  CHECK_EACH(N, copied[i].value == i + 10 && named[i].value == i + 10 && plain[i].value == i + 10);
  CHECK_EACH(N, moved[i].value == i + 12);
  return verdict();
}
