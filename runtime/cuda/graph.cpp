// Builds a chain of kernel nodes, and patches the executable graph in place.

#include "cuda/graph.h"

#include "cuda/calls.h"

namespace acc2cuda::runtime::cuda {
namespace {

class KernelChain final : public Graph {
public:
  KernelChain(int device, LaunchSequence launches, std::function<void(const SavedLaunch &)> prepare)
      : device(device), prepare(std::move(prepare)), nodes(launches.size()) {
    const char *const doing = "making a graph of launches";
    const OnDevice current(device);
    check(device, cudaGraphCreate(&graph, 0), doing);
    for (size_t node = 0; node < nodes.size(); ++node) {
      const cudaKernelNodeParams parameters = parametersOf(*launches[node]);
      check(device,
            cudaGraphAddKernelNode(&nodes[node], graph, node != 0 ? &nodes[node - 1] : nullptr,
                                   node != 0 ? 1 : 0, &parameters),
            doing);
    }
    check(device, cudaGraphInstantiateWithFlags(&executable, graph, 0), doing);
  }

  KernelChain(const KernelChain &) = delete;
  KernelChain &operator=(const KernelChain &) = delete;

  // CUDA lets a launch that is under way finish.
  ~KernelChain() override {
    if (!graph)
      return;
    check(device, cudaGraphExecDestroy(executable), "freeing a graph");
    check(device, cudaGraphDestroy(graph), "freeing a graph");
  }

  void update(size_t node, const SavedLaunch &launch) override {
    const OnDevice current(device);
    const cudaKernelNodeParams parameters = parametersOf(launch);
    check(device, cudaGraphExecKernelNodeSetParams(executable, nodes[node], &parameters),
          "changing the arguments in a graph");
  }

  void launch(Stream stream) override {
    const OnDevice current(device);
    check(device, cudaGraphLaunch(executable, native(stream)), "launching a graph");
  }

  void abandon() override { graph = nullptr; }

private:
  cudaKernelNodeParams parametersOf(const SavedLaunch &launch) const {
    prepare(launch);
    const acc2cuda_shape &shape = launch.shape();
    return {.func = const_cast<void *>(launch.kernel().function),
            .gridDim = {shape.grid[0], shape.grid[1], shape.grid[2]},
            .blockDim = {shape.block[0], shape.block[1], shape.block[2]},
            .sharedMemBytes = shape.shared_bytes,
            .kernelParams = launch.kernel().arguments};
  }

  const int device;
  const std::function<void(const SavedLaunch &)> prepare;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  std::vector<cudaGraphNode_t> nodes;
};

} // namespace

std::unique_ptr<Graph> makeGraph(int device, LaunchSequence launches,
                                 std::function<void(const SavedLaunch &)> prepare) {
  return std::make_unique<KernelChain>(device, launches, std::move(prepare));
}

} // namespace acc2cuda::runtime::cuda
