// Launches that are held back have run wherever the host could tell.
//
// flags: -O2

#include "../check.h"

#include <acc_callback.h>
#include <csetjmp>
#include <openacc.h>

constexpr int N = 100;
static int a[N];
static std::jmp_buf escape;

static void add(int amount) {
#pragma acc parallel loop present(a)
  for (int i = 0; i < N; i++)
    a[i] += amount;
}

static int unfinished;
static void launched(acc_callback_info *, acc_event_info *, acc_api_info *) { unfinished = 1; }
static void waited(acc_callback_info *, acc_event_info *, acc_api_info *) { unfinished = 0; }

static int look() {
  CHECK(!unfinished);
  int value = 0;
  acc_memcpy_from_device(&value, acc_deviceptr(a), sizeof value);
  return value;
}

static void step_or_leave(int step, int how) {
  add(1);
  if (step == 150) {
    CHECK(look() % 151 == 0);
    if (how == 0)
      throw step;
    if (how == 1)
      std::longjmp(escape, 1);
    return;
  }
}

static void cycle(int depth) {
  add(depth);
  if (depth > 0) {
    cycle(depth - 1);
    cycle(depth - 1);
  }
}

static void several_queues() {
  static int b[N], c[N];
  FILL(b, N, 0);
#pragma acc data copy(b) copyout(c)
  {
    for (int step = 0; step < 500; step++) {
#pragma acc parallel loop async(1)
      for (int i = step % 9; i < N; i++)
        b[i] += 1;
#pragma acc parallel loop async(2) wait(1)
      for (int i = 0; i < N; i++)
        c[i] = b[N - 1 - i];
#pragma acc wait(2) async(1)
    }
#pragma acc wait
  }
  CHECK(b[N - 1] == 500 && c[0] == 500 && c[N - 1] == 56);
}

static void leaving_and_recursing() {
  FILL(a, N, 0);
#pragma acc enter data copyin(a)
  try {
    for (int step = 0; step < 200; step++)
      step_or_leave(step, 0);
  } catch (int) {
  }
  add(0);
  look();
  if (setjmp(escape) == 0)
    for (int step = 0; step < 200; step++)
      step_or_leave(step, 1);
  add(0);
  look();
  for (int step = 0; step < 200; step++)
    step_or_leave(step, 2);
  CHECK(look() == 502);
  for (int round = 0; round < 50; round++)
    cycle(4);
  CHECK(look() == 502 + 50 * 26);
#pragma acc exit data delete(a)
}

int main() {
  several_queues();
  leaving_and_recursing();
  acc_callback_register(acc_ev_enqueue_launch_end, launched, acc_reg);
  acc_callback_register(acc_ev_wait_end, waited, acc_reg);
  leaving_and_recursing();
  return verdict();
}
