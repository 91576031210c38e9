// The class for a lambda that captures a pack is not laid out as the closure is.
// RUN: not %acc2cuda %s -- -std=c++17 2>&1 | FileCheck %s --implicit-check-not=error:

template <class Body> struct Task {
  Body body;
  double *out;
};

template <class... Terms> void run(double *out, Terms... terms) {
  // CHECK: :[[@LINE+1]]:20: error: this lambda captures a parameter pack, so a region cannot take it as a member
  const auto sum = [=](int i) { return (i + ... + terms); };
  Task<decltype(sum)> task{sum, out};
#pragma acc parallel loop
  for (int i = 0; i < 8; i++)
    task.out[i] = task.body(i);
}

void use(double *out) { run(out, 1, 2.5); }
