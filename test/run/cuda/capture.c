// The program captures two queues in a graph: reductions, private data and copies. Other regions
// run between the graph's launches.
// targets: gpu
#include "../check.h"

#include <cuda_runtime_api.h>
#include <openacc.h>

enum { N = 50000 };
static int cells[N];
static int other[N];

static long sumOfCells(void) {
  long sum = 0;
#pragma acc parallel loop present(cells) reduction(+ : sum) async(1)
  for (int i = 0; i < N; i++)
    sum += cells[i];
#pragma acc wait(1)
  return sum;
}

int main(void) {
  int steps[100] = {0, 2};
  int scale[1] = {0};
  long total = 0;
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  cudaStream_t stream = acc_get_cuda_stream(1);
#pragma acc data copy(cells, other) create(total)
  {
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
#pragma acc parallel loop present(cells) firstprivate(steps) async(1)
    for (int i = 0; i < N; i++)
      cells[i] += steps[1];
#pragma acc parallel loop present(cells, other) copyin(scale) wait(1) async(2)
    for (int i = 0; i < N; i++)
      other[i] += scale[0];
#pragma acc serial present(total) async(1)
    total = 0;
#pragma acc parallel loop present(cells, total) reduction(+ : total) async(1)
    for (int i = 0; i < N; i++)
      total += cells[i];
#pragma acc update self(total) async(1)
#pragma acc wait(2) async(1)
    CHECK(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
    CHECK(cudaGraphInstantiate(&replay, graph, 0) == cudaSuccess);
    CHECK(cudaGraphDestroy(graph) == cudaSuccess);
    steps[1] = -1;

    for (int launch = 1; launch <= 3; launch++) {
      CHECK(sumOfCells() == 2L * N * (launch - 1));
      scale[0] = launch;
      CHECK(cudaGraphLaunch(replay, stream) == cudaSuccess);
      CHECK(cudaStreamSynchronize(stream) == cudaSuccess);
      CHECK(total == 2L * N * launch);
    }
    CHECK(cudaGraphExecDestroy(replay) == cudaSuccess);
  }
  CHECK(cells[N - 1] == 6 && other[N - 1] == 1 + 2 + 3);
  acc_shutdown(acc_device_nvidia);
  return verdict();
}
