// Every reduction operator starts from its identity and includes the variable's first value.

#include "../check.h"

static void arithmetic(int n) {
  long sum = 7;
  double product = 3;
  int highest = -5000;
  float lowest = 5000;
#pragma acc parallel loop reduction(+:sum) reduction(*:product) reduction(max:highest) reduction(min:lowest)
  for (int i = 0; i < n; i++) {
    sum += i;
    product *= i % 100 == 99 ? 2 : 1;
    highest = -1 - i > highest ? -1 - i : highest;
    lowest = (float)(n + 1 - i) < lowest ? (float)(n + 1 - i) : lowest;
  }
  CHECK(sum == 7 + (long)n * (n - 1) / 2);
  CHECK(product == 3.0 * (1L << n / 100));
  CHECK(highest == (n > 0 ? -1 : -5000));
  CHECK(lowest == (n > 0 ? 2 : 5000));
}

static void bitwise(void) {
  unsigned all = 0xfffffff0, any = 0x80000000, odd = 0x100000;
#pragma acc parallel loop reduction(&:all) reduction(|:any) reduction(^:odd)
  for (unsigned i = 0; i <= 1000; i++) {
    all &= ~(0x100u << i % 4);
    any |= 1u << i % 5;
    odd ^= i;
  }
  CHECK(all == 0xfffff0f0 && any == 0x8000001f && odd == (0x100000 ^ 1000));
}

static void logical(int odd_one) {
  int all = 1, any = 0;
#pragma acc parallel loop reduction(&&:all) reduction(||:any)
  for (int i = 0; i < 1000; i++) {
    all = all && i != odd_one;
    any = any || i == odd_one;
  }
  CHECK(all == (odd_one < 0) && any == (odd_one >= 0));
}

static void the_first_value_can_win(void) {
  double highest = 1e9, lowest = -1e9;
#pragma acc kernels loop reduction(max:highest) reduction(min:lowest)
  for (int i = 0; i < 1000; i++) {
    highest = i > highest ? i : highest;
    lowest = i < lowest ? i : lowest;
  }
  CHECK(highest == 1e9 && lowest == -1e9);
}

static void on_serial(void) {
  int sum = 1;
#pragma acc serial loop reduction(+:sum)
  for (int i = 0; i < 100; i++)
    sum += i;
  CHECK(sum == 4951);
}

int main(void) {
  arithmetic(0);
  arithmetic(1);
  arithmetic(3001);
  bitwise();
  logical(-1);
  logical(777);
  the_first_value_can_win();
  on_serial();
  return verdict();
}
