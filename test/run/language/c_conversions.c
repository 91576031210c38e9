/* Expressions that C and C++ read differently keep C's meaning in a kernel. */
#include "../check.h"

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum colour { RED, GREEN = 5, BLUE };
struct pair {
  char tag;
  double value;
};

#define KIND(x) _Generic((x), float: 1, double: 2, int: 3, default: 4)

static void arithmetic(void) {
  float two = 2.0f;
  double negative = -2.75, out[6];
#pragma acc serial copyout(out)
  {
    out[0] = sqrt(two);
    out[1] = abs((int)negative) + fabs(two - 3);
    out[2] = pow(two, 3) + fmax(two, 0);
    out[3] = isnan(NAN) != 0 && isinf(-INFINITY) && !isfinite(HUGE_VAL) && signbit(negative);
    out[4] = fpclassify(two) == FP_NORMAL && isgreater(two, negative) && !isnormal(0.0);
    out[5] = KIND(two) * 100 + KIND('a') * 10 + KIND(two < 1);
  }
  CHECK(out[0] == sqrt(2.0) && out[1] == 3 && fabs(out[2] - 10) < 1e-12);
  CHECK(out[3] == 1 && out[4] == 1 && out[5] == 133);
}

static void sizes(void) {
  short unused[7];
  size_t out[5];
#pragma acc serial copyout(out)
  {
    _Static_assert(sizeof(int) == 4, "int has 32 bits");
    out[0] = sizeof 'a' + sizeof(1 < 2);
    out[1] = sizeof unused / sizeof unused[0];
    out[2] = _Alignof(struct pair);
    out[3] = offsetof(struct pair, value);
    __typeof__(unused[0]) narrow = 3;
    out[4] = sizeof(narrow) + narrow;
  }
  CHECK(out[0] == 8 && out[1] == 7 && out[2] == 8 && out[3] == 8 && out[4] == 5);
}

static void pointers_and_enumerations(void) {
  uint32_t out[5] = {0};
  void *untyped = out;
  enum colour colour = RED;
#pragma acc serial copy(out)
  {
    uint32_t *restrict typed = untyped;
    assert(typed != NULL);
    uint32_t *none = colour != RED ? typed : NULL;
    register enum colour next = colour + 5;
    next++;
    bool same = next == BLUE;
    char *text = "abc";
    char bytes[2] = {next, 200};
    typed[0] = next;
    typed[1] = same;
    typed[2] = none == NULL;
    typed[3] = strlen(text) + (strcmp(text, "abd") < 0);
    typed[4] = bytes[0] + (unsigned char)bytes[1];
  }
  CHECK(out[0] == 6 && out[1] == 1 && out[2] == 1 && out[3] == 4 && out[4] == 206);
}

#pragma acc routine seq
static int jumps(int selector) {
  if (selector < 0)
    goto done;
  const int doubled = 2 * selector, table[2] = {doubled, 1};
  switch (selector) {
  case 0:;
    int first = 7;
    return first;
  default:
    selector = table[0] + table[1];
  }
done:
  return selector;
}

static void jumps_past_initialisers(void) {
  int out[3];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < 3; i++)
    out[i] = jumps(i - 1);
  CHECK(out[0] == -1 && out[1] == 7 && out[2] == 3);
}

/* With no other declaration, C99 gives this no symbol. */
inline int successor(int x) { return x + 1; }

static void forms_that_cxx_forbids(void) {
  int out[2];
#pragma acc serial copyout(out)
  {
    char exact[3] = "abc";
    bool flag = false;
    out[0] = flag++;
    out[1] = successor(exact[2]) + flag;
  }
  CHECK(out[0] == 0 && out[1] == successor('c') + 1);
}

int main(void) {
  forms_that_cxx_forbids();
  arithmetic();
  sizes();
  pointers_and_enumerations();
  jumps_past_initialisers();
  return verdict();
}
