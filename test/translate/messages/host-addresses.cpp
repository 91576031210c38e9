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
};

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
