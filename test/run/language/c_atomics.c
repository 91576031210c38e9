/* C's _Atomic objects, with their operators and the functions of <stdatomic.h>.
   flags: -Wl,--no-as-needed -latomic */
#include "../check.h"

#include <stdatomic.h>

enum { N = 5000 };

struct Pair {
  int low, high;
};

struct Tally {
  char tag;
  atomic_long total;
  _Atomic struct Pair pair;
  _Atomic(float) weight;
};

static atomic_int calls;

static void note(_Atomic unsigned *bits, int i) {
  atomic_fetch_or_explicit(bits, 1u << i % 20, memory_order_relaxed);
  calls++;
}

static void operators(void) {
  _Atomic int count = 0, down = 0;
  _Atomic double sum = 0;
  _Atomic unsigned char wraps = 0;
  _Atomic unsigned bits = 0;
  static int seen[N];
#pragma acc parallel loop copy(count, down, sum, wraps, bits, seen)
  for (int i = 0; i < N; i++) {
    seen[count++] = 1;
    down -= 2;
    sum += 0.5;
    ++wraps;
    note(&bits, i);
  }
  CHECK(count == N && down == -2 * N && sum == N / 2 && wraps == N % 256);
  CHECK(bits == (1u << 20) - 1 && calls == N);
  CHECK_EACH(N, seen[i] == 1);
}

static void functions(void) {
  struct Tally tallies[2] = {{0}};
  atomic_int most = 0;
  atomic_int bins[8] = {0};
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    struct Tally *tally = &tallies[i % 2];
    atomic_fetch_add(&tally->total, i);
    atomic_fetch_sub(&bins[i % 8], 1);
    tally->weight += 1;
    for (int known = atomic_load(&most); known < i;)
      if (atomic_compare_exchange_weak(&most, &known, i))
        break;
    if (i < 64) {
      struct Pair before = tally->pair, next;
      do
        next = (struct Pair){before.low + 1, before.high - 1};
      while (!atomic_compare_exchange_strong(&tally->pair, &before, next));
    }
  }
  const struct Pair pair = tallies[1].pair;
  CHECK(tallies[0].total + tallies[1].total == (long)N * (N - 1) / 2);
  CHECK(most == N - 1 && tallies[1].weight == N / 2 && pair.low == 32 && pair.high == -32);
  CHECK_EACH(8, bins[i] == -N / 8);
}

static void locals(void) {
  long out[9];
  atomic_flag flag = ATOMIC_FLAG_INIT;
#pragma acc serial copyout(out) copy(flag)
  {
    typedef _Atomic short Short;
    int row[4] = {5, 6, 7, 8}, plain = 3;
    Short a = 7, b;
    _Atomic(int *) cursor = row;
    volatile _Atomic _Bool on = 0;
    atomic_init(&b, 2);
    b = a;
    out[0] = (a *= 1.5) + b;
    out[1] = *++cursor + cursor[1];
    on += 2;
    out[2] = on ? a : 0;
    out[3] = atomic_exchange(&b, 9);
    out[4] = atomic_flag_test_and_set(&flag);
    out[4] += 2 * atomic_flag_test_and_set(&flag);
    atomic_thread_fence(memory_order_seq_cst);
    atomic_store((_Atomic int *)&plain, 4);
    out[5] = plain;
    out[6] = sizeof(_Atomic long) + sizeof(struct Tally);
    out[7] = atomic_is_lock_free(&a);
    out[8] = b <<= 2;
  }
  const long expected[] = {17, 13, 10, 7, 2, 4, 8 + sizeof(struct Tally), 1, 36};
  CHECK_EACH(9, out[i] == expected[i]);
  CHECK(atomic_flag_test_and_set(&flag));
}

static void pointers(void) {
  int slots[64] = {0};
  struct {
    _Atomic(int *) top;
  } stack = {slots};
#pragma acc parallel loop copy(slots, stack)
  for (int i = 0; i < 60; i++)
    *stack.top++ = 1;
  CHECK_EACH(64, slots[i] == (i < 60));
  CHECK(stack.top == slots + 60);
}

/* With no promise of independence, the loop keeps its order. */
static void in_order(void) {
  atomic_int next = 0;
  int tickets[100];
#pragma acc kernels copyout(tickets)
  for (int i = 0; i < 100; i++)
    tickets[i] = next++;
  CHECK_EACH(100, tickets[i] == i);
  CHECK(next == 100);
}

int main(void) {
  operators();
  functions();
  locals();
  pointers();
  in_order();
  return verdict();
}
