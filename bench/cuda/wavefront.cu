// The whole sweep as one graph, which is made beforehand.

#include "../time_loops.h"
#include "baseline.h"

__global__ void relax(int side, int diagonal, int top, int end, double *field) {
  const int y = top + global_x(), at = y * side + diagonal - y;
  if (y < end)
    field[at] = 0.4 * field[at] + 0.3 * (field[at - 1] + field[at - side]);
}

int main() {
  constexpr int THREADS = 64;
  const int side = FRONT_SIDE, cells = side * side;
  double *field = to_device(random_doubles(cells, 1), cells);
  const cudaGraphExec_t sweep = capture([&](cudaStream_t stream) {
    for (int diagonal = 2; diagonal < 2 * side - 1; diagonal++) {
      const int top = diagonal < side ? 1 : diagonal - side + 1;
      const int end = diagonal < side ? diagonal : side;
      relax<<<ceil_div(end - top, THREADS), THREADS, 0, stream>>>(side, diagonal, top, end, field);
    }
  });
  stopwatch watch{};
  while (lap(&watch)) {
    check(cudaGraphLaunch(sweep, nullptr));
    synchronize();
  }
  report(&watch, checksum_doubles(to_host(field, cells), cells));
}
