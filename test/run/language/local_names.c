/* A function's enumerations, constants and static tables, made from outer ones or named alike. */
#include "../check.h"

#include <limits.h>

enum { ORDER = 3 };
static const int outer = 5;
struct Cell {
  int width;
  double values[ORDER];
};
static double weights[2] = {100, 200};

static int in_routine(int i) {
  enum { BYTES = sizeof(struct Cell), NEXT };
  static const int weights[2] = {ORDER, NEXT};
  return weights[i % 2];
}

static void enumerations(void) {
  enum Side { LEFT = -ORDER, RIGHT = ORDER * ORDER, class, LETTER = sizeof 'a' };
  enum { POINTS = RIGHT + CHAR_BIT };
  typedef enum { LOW = ORDER, HIGH } Level;
  const int width = outer + ORDER;
  struct Cell cell = {2, {0}};
  int out[POINTS];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < POINTS; i++) {
    enum { INNER = POINTS - ORDER, UNUSED = sizeof weights };
    enum Side side = i;
    Level level = HIGH;
    out[i] = side + LEFT + class + LETTER + INNER + level + cell.width + in_routine(i);
  }
  CHECK_EACH(POINTS, out[i] == i - 3 + 10 + 4 + 14 + 4 + 2 + in_routine(i));
  CHECK(width == 8);
}

static void hidden_constants(int given) {
  enum { SIZE = 2 };
  const int low = SIZE, scale = 10, scaled = 3 * scale;
  int out[4];
  for (const int scaled = 0; scaled != 0;)
    ;
  {
    enum { SIZE = SIZE + 2 };
    const int high = low + 1;
    {
      const int low = high + SIZE;
      int scale = given;
#pragma acc parallel loop copyout(out)
      for (int i = 0; i < SIZE; i++)
        out[i] = low + scaled + scale * i;
    }
  }
  CHECK_EACH(4, out[i] == 7 + 30 + given * i);
}

static void tables(void) {
  double out[4];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < 4; i++) {
    out[i] = weights[i % 2];
    static const double weights[2] = {1, 2};
    out[i] += weights[i % 2];
    {
      static const int weights[2] = {10, 20};
      out[i] += weights[i % 2];
    }
  }
  {
    static const double weights[2] = {1000, 2000};
#pragma acc parallel loop copy(out)
    for (int i = 0; i < 4; i++)
      out[i] += weights[i % 2];
  }
#pragma acc kernels copy(out)
  {
    static const double weights[2] = {10000, 20000};
    for (int i = 0; i < 4; i++)
      out[i] += weights[i % 2];
  }
  CHECK_EACH(4, out[i] == 11111 * (i % 2 + 1));
}

int main(void) {
  enumerations();
  hidden_constants(1000);
  tables();
  return verdict();
}
