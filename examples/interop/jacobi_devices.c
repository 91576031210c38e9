// A Jacobi solver with a strip of rows on each device. The rows at the seams pass through the host.
//
// env: ACC2CUDA_EMULATED_DEVICES=3

#include "plate.h"

#include <openacc.h>

static Row u[ROWS], next[ROWS];
static int devices;

/// Makes a device current, and gives its strip.
static void use(int device, int *first, int *rows) {
#pragma acc set device_num(device)
  *first = first_row(device, devices);
  *rows = first_row(device + 1, devices) - *first;
}

int main(void) {
  int first, rows;
  devices = acc_get_num_devices(acc_get_device_type());
  heat(u);
  for (int device = 0; device < devices; device++) {
    use(device, &first, &rows);
#pragma acc enter data copyin(u[first - 1:rows + 2]) create(next[first:rows])
  }

  for (int step = 0; step < STEPS; step++) {
    // Every device has its work before the host waits for any.
    for (int device = 0; device < devices; device++) {
      use(device, &first, &rows);
      relax_strip(u, next, first, first + rows);
    }
    for (int device = 0; device < devices; device++) {
      use(device, &first, &rows);
#pragma acc update self(u[first:1], u[first + rows - 1:1]) wait
    }
    for (int device = 0; device < devices; device++) {
      use(device, &first, &rows);
#pragma acc update device(u[first - 1:1], u[first + rows:1])
    }
  }

  for (int device = 0; device < devices; device++) {
    use(device, &first, &rows);
#pragma acc update self(u[first:rows])
#pragma acc exit data delete(u[first - 1:rows + 2], next[first:rows])
  }
  return check(u);
}
