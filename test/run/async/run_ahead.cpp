// The host has waited for a synchronous region wherever it could tell.
//
// flags: -O2 -fopenmp

#include "../check.h"

#include <acc_callback.h>
#include <omp.h>

#define PRAGMA(text) _Pragma(#text)

enum { N = 200 };

static int a[N];
static int unfinished;

static void launched(acc_callback_info *, acc_event_info *, acc_api_info *) { unfinished = 1; }
static void waited(acc_callback_info *, acc_event_info *, acc_api_info *) { unfinished = 0; }

static void step() {
#pragma acc parallel loop present(a)
  for (int i = 0; i < N; i++)
    a[i] = i;
}

static void aLoopOfSteps() {
#pragma acc data present(a)
  for (int round = 0; round < 10; round++)
    step();
  CHECK(!unfinished);
}

static void stepAndMeet() {
  step();
#pragma acc parallel loop present(a)
  for (int i = 0; i < N; i++)
    a[i] = -i;
  PRAGMA(omp barrier)
  PRAGMA(omp barrier)
}

static void barriers() {
  int early = 0;
#pragma acc data present(a)
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    for (int round = 0; round < 2; round++)
      stepAndMeet();
    for (int round = 0; round < 2; round++) {
      step();
      _Pragma("omp barrier");
#pragma omp barrier
    }
  } else {
    for (int round = 0; round < 4; round++) {
#pragma omp barrier
      early += unfinished;
#pragma omp barrier
    }
  }
  CHECK(early == 0);
}

static void sections() {
#pragma acc data present(a)
#pragma omp parallel sections num_threads(1)
  {
    step();
#pragma omp section
    step();
#pragma omp section
    {
      step();
      step();
    }
  }
  CHECK(!unfinished);
}

static void lastRegionLaunchesNothing(int rounds) {
  step();
#pragma acc kernels present(a)
  for (int round = 0; round < rounds; round++) {
    for (int i = 0; i < N; i++)
      a[i] += 1;
    for (int i = 1; i < N; i++)
      a[i] += a[0];
  }
  CHECK(!unfinished);
}

static void stopClock(int *) { CHECK(!unfinished); }

struct Clock {
  ~Clock() { CHECK(!unfinished); }
};

static void endsOfScopes() {
#pragma acc wait
  for (int round = 0; round < 2; round++) {
    int clock __attribute__((cleanup(stopClock))) = 0;
    step();
  }
  for (int round = 0; round < 2; round++) {
    const Clock clock;
    step();
  }
}

struct Silent {};
struct Timed {};

static void advance(Silent *) {
#pragma acc parallel loop present(a)
  for (int i = 0; i < N; i++)
    a[i] = 1;
}

static void advance(Timed *) {
#pragma acc parallel loop present(a)
  for (int i = 0; i < N; i++)
    a[i] = 2;
  CHECK(!unfinished);
}

template <class Kind> static void instantiationsDiffer(Kind *kind) {
#pragma acc data present(a)
  for (int round = 0; round < 2; round++)
    advance(kind);
}

int main() {
  acc_callback_register(acc_ev_enqueue_launch_end, launched, acc_reg);
  acc_callback_register(acc_ev_wait_end, waited, acc_reg);
#pragma acc enter data create(a)
  aLoopOfSteps();
  barriers();
  sections();
  lastRegionLaunchesNothing(0);
  endsOfScopes();
  instantiationsDiffer<Silent>(nullptr);
  instantiationsDiffer<Timed>(nullptr);
  return verdict();
}
