// The host runs ahead only where it provably cannot tell. Each loop without a remark must wait.
// RUN: %acc2cuda -O2 -fopenmp -Minfo=all %s 2>&1 >/dev/null | FileCheck %s --implicit-check-not='waits only'

#include <atomic>

#define BARRIER _Pragma("omp barrier")

int steps;
volatile int stop;
_Atomic int finished;
std::atomic<int> progress;

struct Grid {
  int n;
  double *u;

  void relax() {
#pragma acc parallel loop present(this[0:1], u[0:n])
    for (int i = 0; i < n; i++)
      u[i] /= 2;
  }
};

struct Timer {
  ~Timer();
};

static void step(double *u, int n) {
#pragma acc parallel loop present(u[0:n])
  for (int i = 0; i < n; i++)
    u[i] /= 2;
}

static void stepOnDevice(double *u, int n) {
#pragma acc parallel loop deviceptr(u)
  for (int i = 0; i < n; i++)
    u[i] /= 2;
}

static void timedStep(double *u, int n, Timer) {
#pragma acc parallel loop present(u[0:n])
  for (int i = 0; i < n; i++)
    u[i] /= 2;
}

void publish(int *);

void separateMemory(double *u, int n, Grid *grid) {
  publish(nullptr);
  for (int t = 0; t < steps; t++)
    // CHECK: :[[@LINE-1]]:3: remark: up to line {{[0-9]+}}, the host waits only for results
    step(u, n);
  publish(nullptr);
  for (int t = 0; t < n; t++)
    // CHECK: :[[@LINE-1]]:3: remark: up to line {{[0-9]+}}, the host waits only for results
    stepOnDevice(u, n);
  publish(nullptr);
  for (int t = 0; t < n; t++)
    // CHECK: :[[@LINE-1]]:3: remark: up to line {{[0-9]+}}, the host waits only for results
    grid->relax();
  publish(nullptr);
  static int rounds = 10;
  for (int t = 0; t < rounds; t++)
    // CHECK: :[[@LINE-1]]:3: remark: up to line {{[0-9]+}}, the host waits only for results
    stepOnDevice(u, n);
}

void sharedMemory(double *u, int n, Grid *grid, const int &limit) {
  static int known = 10;
  publish(&known);
#pragma acc wait
  for (int t = 0; t < steps; t++)
    stepOnDevice(u, n);
  for (int t = 0; t < limit; t++)
    stepOnDevice(u, n);
  for (int t = 0; t < known; t++)
    grid->relax();
}

void otherThreads(double *u, int n) {
#pragma acc wait
  while (!stop)
    step(u, n);
  for (int t = 0; t < n; t++) {
    step(u, n);
    finished = t;
  }
  for (int t = 0; t < n; t++) {
    step(u, n);
    progress = t;
  }
  for (int t = 0; t < n; t++) {
    step(u, n);
    BARRIER
  }
  for (int t = 0; t < n; t++) {
    step(u, n);
    [[omp::directive(barrier)]];
  }
  for (int t = 0; t < n; t++) {
#pragma omp critical
    step(u, n);
  }
}

void destructors(double *u, int n) {
#pragma acc wait
  for (int t = 0; t < n; t++)
    timedStep(u, n, Timer());
  for (int t = 0; t < n; t++) {
    const Timer &timer = Timer();
    step(u, n);
  }
}
