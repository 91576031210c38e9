/* Types, constants and routines of a C file reach its kernels, whatever C++ thinks of their names.
   flags: -Wno-deprecated-non-prototype */
#include "../check.h"

typedef double real;
typedef struct {
  real x, y;
} float2;
struct outer {
  struct inner {
    int class : 5;
    unsigned new : 3;
  } first;
  union {
    int whole;
    char parts[4];
  };
  struct outer *next;
};
typedef int inner;

#pragma pack(push, 1)
struct packed {
  char tag;
  int value;
};
#pragma pack(pop)

static const real scale = 1.5;
static const real doubled_scale = 3.0;
static const float2 corners[3] = {[2] = {.y = 4, .x = 3}, [0].x = 1};
static struct {
  int calls[2];
} state = {{5, 6}};

static real norm(float2 p) { return p.x * p.x + p.y * p.y; }
static int is_odd(int n);
static int is_even(int n) { return n == 0 || is_odd(n - 1); }
static int is_odd(int n) { return n != 0 && is_even(n - 1); }

static real min(a, b)
real a;
float b;
{
  return a < b ? a : b;
}

static real corner(int which) { return norm(corners[which]) * scale + state.calls[which % 2]; }
static int sum(const int *values, int count) {
  return count == 0 ? 0 : *values + sum(values + 1, count - 1);
}

static void types(void) {
  struct outer outers[2] = {{{-3, 5}, {7}, 0}, {{4, 1}, {0x100}, 0}};
  struct packed packs[2] = {{1, 10}, {2, 20}};
  int out[2];
#pragma acc parallel loop copyin(outers, packs) copyout(out)
  for (inner this = 0; this < 2; this++) {
    struct inner template = outers[this].first;
    out[this] = template.class + template.new + outers[this].parts[this] + packs[this].value;
  }
  CHECK(out[0] == 19 && out[1] == 26);
}

static void local_types(void) {
  enum { COUNT = 4 };
  typedef enum { LOW, HIGH = 10 } level;
  typedef real triple[3];
  struct outer {
    triple values;
    level height;
  } items[COUNT];
  const int threadIdx = 2;
#pragma acc parallel loop copyout(items)
  for (int i = 0; i < COUNT; i++) {
    struct local {
      int twice;
    } local = {threadIdx * i};
    triple values = {[1] = local.twice};
    items[i] = (struct outer){.height = i % 2 ? HIGH : LOW, .values = {values[0], values[1], 9}};
  }
  for (int i = 0; i < COUNT; i++)
    CHECK(items[i].values[0] == 0 && items[i].values[1] == 2 * i && items[i].height == i % 2 * 10u);
}

static void routines(void) {
  real out[3][4];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < 3; i++) {
    const int *kept = (int[]){i, 10, 100};
    float2 *point = &(float2){.y = i};
    point->x = 1;
    out[i][0] = corner(i);
    out[i][1] = is_even(i) + min(doubled_scale, (double)i);
    out[i][2] = sum((int[]){1, 2, i}, 3) + sum(kept, 3);
    out[i][3] = norm(*point) + norm((float2){1, 1});
  }
  for (int i = 0; i < 3; i++)
    CHECK(out[i][0] == corner(i) && out[i][1] == (i % 2 == 0) + i && out[i][2] == 113 + 2 * i &&
          out[i][3] == 3 + i * i);
}

int main(void) {
  types();
  local_types();
  routines();
  return verdict();
}
