// Two processes exchange host_data buffers through CUDA's IPC, as CUDA-aware MPI does in a node.
// targets: gpu
#include "../check.h"

#include <cuda_runtime_api.h>
#include <openacc.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 100000 };
static double mine[N];
static double halo[N];

static void swap(int peer, void *message, size_t bytes) {
  CHECK(write(peer, message, bytes) == (ssize_t)bytes);
  CHECK(recv(peer, message, bytes, MSG_WAITALL) == (ssize_t)bytes);
}

static void receiveFromPeer(int peer, void *sent, void *received) {
  cudaIpcMemHandle_t handle;
  void *theirs = NULL;
  char done = 0;
  CHECK(cudaIpcGetMemHandle(&handle, sent) == cudaSuccess);
  swap(peer, &handle, sizeof handle);
  CHECK(cudaIpcOpenMemHandle(&theirs, handle, cudaIpcMemLazyEnablePeerAccess) == cudaSuccess);
  CHECK(cudaMemcpy(received, theirs, sizeof halo, cudaMemcpyDeviceToDevice) == cudaSuccess);
  CHECK(cudaDeviceSynchronize() == cudaSuccess && cudaIpcCloseMemHandle(theirs) == cudaSuccess);
  swap(peer, &done, sizeof done);
}

int main(void) {
  int ends[2];
  CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  const int rank = fork() == 0;
  close(ends[1 - rank]);
  double *block = acc_malloc(sizeof mine);
#pragma acc data create(mine) copyout(halo)
  {
#pragma acc parallel loop deviceptr(block)
    for (int i = 0; i < N; i++) {
      mine[i] = i + (rank * N);
      block[i] = -mine[i];
    }
#pragma acc host_data use_device(mine, halo)
    receiveFromPeer(ends[rank], mine, halo);
#pragma acc host_data use_device(mine)
    receiveFromPeer(ends[rank], block, mine);
#pragma acc update self(mine)
  }
  for (int i = 0; i < N; i++)
    CHECK(halo[i] == i + ((1 - rank) * N) && mine[i] == -halo[i]);
  int status = 0;
  CHECK(rank == 1 || (wait(&status) > 0 && status == 0));
  return verdict();
}
