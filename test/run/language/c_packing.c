/* Packing inside a struct, aligned local typedefs and unnamed members keep the host's layout.
   flags: -fms-extensions */
#include "../check.h"

struct Point {
  int x, y;
};

struct Mixed {
  char first;
#pragma pack(push, 1)
  struct {
    char tag;
    int tight;
  };
#pragma pack(pop)
  struct Point;
  int last;
};

int main(void) {
  typedef double __attribute__((aligned(32))) Wide;
  typedef long __attribute__((aligned(2))) Narrow;
  struct Local {
    char first;
    Narrow narrow;
    Wide wide;
  };
  struct Local locals[2] = {{0}, {1, 2, 3}};
  struct Mixed mixed[2] = {{0}, {.tight = 4, .y = 5, .last = 6}};
  int digits = 0;
#pragma acc serial copy(digits)
  digits = locals[1].narrow * 10000 + locals[1].wide * 1000 + mixed[1].tight * 100 +
           mixed[1].y * 10 + mixed[1].last;
  CHECK(digits == 23456);
  return verdict();
}
