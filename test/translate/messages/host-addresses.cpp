// What would leave a kernel with a host address, or a routine with an old one, is refused.
// RUN: not %acc2cuda %s -o %t.cu 2>&1 | FileCheck %s --implicit-check-not=error:

struct Settings {
  double step;
};

struct Solver {
  const Settings &settings;
  double values[4];

  void fill() {
#pragma acc parallel loop
    for (int i = 0; i < 4; i++)
      // CHECK: [[@LINE+1]]:19: error: 'settings' is a reference member
      values[i] = settings.step;
  }

  double step() const { return settings.step; }
};

void fill(Solver &solver) {
  // CHECK: [[@LINE+1]]:1: error: this region reaches 'solver.settings', a reference member
#pragma acc parallel loop
  for (int i = 0; i < 4; i++)
    solver.values[i] = solver.step();
}

struct Scale {
  const double &factor;
  double operator()(int i) const { return factor * i; }
};

template <class Body> void tabulate(double *out, Body body) {
  // CHECK: [[@LINE+1]]:1: error: this region reaches 'body.factor', a reference member
#pragma acc parallel loop
  for (int i = 0; i < 4; i++)
    out[i] = body(i);
}

void tabulate_each_way(double *out, Scale scale) {
  tabulate(out, scale);
  const auto twice = [=](int i) { return 2 * scale(i); };
  // CHECK: [[@LINE+1]]:1: error: this region reaches 'twice.scale.factor', a reference member
#pragma acc parallel loop
  for (int i = 0; i < 4; i++)
    out[i] = twice(i);
#pragma acc parallel loop firstprivate(scale)
  for (int i = 0; i < 4; i++)
    // CHECK: [[@LINE+1]]:14: error: 'scale.factor' is a reference member
    out[i] = scale.factor;
}

const char *const names[2] = {"even", "odd"};
char initial(int i) { return names[i % 2][0]; }

void initials(char *out) {
  // CHECK: [[@LINE+1]]:1: error: a routine that this region calls uses 'names', whose pointers
#pragma acc parallel loop
  for (int i = 0; i < 4; i++)
    out[i] = initial(i);
}

double *current;
void clear(int i) { current[i] = 0; }

void change(double *next) {
  // CHECK: [[@LINE+1]]:1: error: this region changes its own copy of the pointer 'current'
#pragma acc kernels
  {
    current = next;
    for (int i = 0; i < 4; i++)
      clear(i);
  }
}
