// atomic update in every form and with every operator, all threads on the same few words.

#include "../check.h"

enum { N = 1001 };

static void compound_assignments(void) {
  long x[11] = {0, 0, 0, 0, 3, 1L << 20, -1, 0, 0, 1, 1L << 20};
#pragma acc parallel loop copy(x)
  for (int i = 0; i < N; i++) {
    const int rarely = i % 200 == 0;
#pragma acc atomic
    x[0]++;
#pragma acc atomic update
    --x[1];
#pragma acc atomic
    x[2] += i;
#pragma acc atomic
    x[3] -= i + 1;
#pragma acc atomic
    x[4] *= 1 + rarely;
#pragma acc atomic
    x[5] /= 1 + rarely;
#pragma acc atomic
    x[6] &= ~(1L << i % 40);
#pragma acc atomic
    x[7] |= 1L << i % 40;
#pragma acc atomic
    x[8] ^= i;
#pragma acc atomic
    x[9] <<= rarely;
#pragma acc atomic
    x[10] >>= rarely;
  }
  const long expected[11] = {
      N, -N, 500500, -501501, 3 << 6, 1 << 14, -(1L << 40), (1L << 40) - 1, 1000, 1 << 6, 1 << 14};
  CHECK_EACH(11, x[i] == expected[i]);
}

static void the_variable_on_either_side(void) {
  int left = 0, right = 0, flipped = 3;
  double inverted = 2;
#pragma acc parallel loop copy(left, right, flipped, inverted)
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    left = left - 2 * 3;
#pragma acc atomic
    right = 2 + right;
#pragma acc atomic
    flipped = 10 - flipped;
#pragma acc atomic
    inverted = 8 / inverted;
  }
  CHECK(left == -6 * N && right == 2 * N && flipped == 7 && inverted == 4);
}

static void the_operand_keeps_its_type(void) {
  int scaled = 100, lowered = 100;
#pragma acc serial copy(scaled, lowered)
  {
#pragma acc atomic
    scaled *= 1.5;
#pragma acc atomic
    lowered += -0.5;
  }
  CHECK(scaled == 150 && lowered == 99);
}

static void a_histogram(int is_shared) {
  int bins[7] = {0}, own[N] = {0};
#pragma acc parallel loop copy(bins, own)
  for (int i = 0; i < N; i++) {
    int *place = is_shared ? &bins[i % 7] : &own[i];
#pragma acc atomic update if(is_shared)
    *place += 1;
  }
  CHECK_EACH(7, bins[i] == (is_shared ? N / 7 : 0));
  CHECK_EACH(N, own[i] == !is_shared);
}

int main(void) {
  compound_assignments();
  the_variable_on_either_side();
  the_operand_keeps_its_type();
  a_histogram(1);
  a_histogram(0);
  return verdict();
}
