// A difference is found through a template, a pointer and a struct, and the tolerance, which is
// chosen here, is not for integers.
// flags: -gpu=autocompare
// env: ACC2CUDA_TOLERANCE=0.5
// targets: emulate gpu
// fails-with: 'cells[0:n]' differs between the device and the host, first at element 7, member .id
// fails-with: device: -1000001

#include <openacc.h>

template <class Real> struct Cell {
  Real weight;
  int id;
};

template <class Real> void number(Cell<Real> *cells, int n) {
#pragma acc parallel loop copyout(cells[0:n])
  for (int i = 0; i < n; ++i) {
    const bool onHost = acc_on_device(acc_device_host);
    cells[i].weight = onHost ? 4 : 5;
    cells[i].id = onHost || i < 7 ? -1000000 : -1000001;
  }
}

int main() {
  Cell<float> few[5];
  Cell<double> more[10];
  number(few, 5);
  number(more, 10);
}
