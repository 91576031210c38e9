// A kernel keeps the user's names, comments and macros, under its directive and schedule.
// RUN: %acc2cuda %s | FileCheck %s --match-full-lines
// RUN: %acc2cuda %s -- -g | FileCheck %s --check-prefix=LINES

#define AT(y, x) ((y) * width + (x))

double blur(int height, int width, const double *old, double *fresh) {
  double total = 0;
#pragma acc parallel loop collapse(2) reduction(+:total) present(old, fresh)
  for (int y = 1; y < height; y++)
    for (int x = width - 1; x >= 0; x -= 2) {
      fresh[AT(y, x)] = old[AT(y - 1, x)]; // from the row above
      total += fresh[AT(y, x)];
    }
  return total;
}

// CHECK:      // kernel.cpp:9: #pragma acc parallel loop collapse(2) reduction(+:total) present(old, fresh)
// CHECK-NEXT: //   y: gang, vector(4) (blockIdx.y, threadIdx.y)
// CHECK-NEXT: //   x: gang, vector(64) (blockIdx.x, threadIdx.x)
// CHECK-NEXT: #line {{.*}}
// CHECK-NEXT: static __global__ void __launch_bounds__(256)
// CHECK-NEXT: blur_line10(int height, int width, {{.*}}
// CHECK:        double total = acc::identity<acc::Sum, double>();
// CHECK-NEXT:   for (int y : acc::grid_y(1, height))
// CHECK-NEXT:     for (int x : acc::grid_x(acc::down_to<int>(width - 1, 0, 2))) {
// CHECK-NEXT:       fresh[AT(y, x)] = old[AT(y - 1, x)]; // from the row above
// CHECK-NEXT:       total += fresh[AT(y, x)];
// CHECK-NEXT:     }
// CHECK-NEXT:   acc::reduce_gangs(workspace, acc::into<acc::Sum>(total_result, total));
// CHECK-NEXT: }

// CHECK:      static void launch_blur_line10(acc2cuda_region *region, int height, {{.*}}
// CHECK:        const auto shape = acc::nest_shape({{.*}}
// CHECK:        { ACC2CUDA_REGION(region, "parallel loop"); /* acc parallel loop collapse(2) {{.*}}
// CHECK:            launch_blur_line10(&region, height, width, old, fresh, &total);

// LINES:      {{^}}#line 10{{.*}}
// LINES-NEXT: for (int y : acc::grid_y
