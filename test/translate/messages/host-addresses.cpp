// What would leave a kernel with a host address, or a routine with an old one, is refused.
// RUN: not %acc2cuda %s -o %t.cu 2>&1 | FileCheck %s --implicit-check-not=error:

void change(double *current, double *next) {
  const auto clear = [&](int i) { current[i] = 0; };
  // CHECK: [[@LINE+1]]:1: error: this region changes its own copy of the pointer 'current'
#pragma acc kernels
  {
    current = next;
    for (int i = 0; i < 4; i++)
      clear(i);
  }
}

int *middle_of(int *block) {
  int *middle = nullptr;
  // CHECK: [[@LINE+1]]:1: error: this region changes the pointer 'middle', whose new value cannot
#pragma acc serial deviceptr(block) copyout(middle)
  middle = block + 8;
  return middle;
}

struct Field {
  double *values;
};
void use(double *);

void use_each(Field *fields) {
#pragma acc host_data use_device(fields[0].values, fields[1].values)
  {
    use(fields[2].values);
    for (int k = 0; k < 2; k++)
      // CHECK: [[@LINE+1]]:11: error: 'fields[k].values' may be an operand of use_device
      use(fields[k].values);
  }
}

void solve(double *, int);

void solve_on_device(double *work, int length) {
  // CHECK: [[@LINE+1]]:30: error: '[length]' names one element, and nothing shows whether that is
#pragma acc data create(work[length])
  solve(work, length);
}
