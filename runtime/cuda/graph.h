// A sequence of launches as a CUDA graph.

#ifndef ACC2CUDA_RUNTIME_CUDA_GRAPH_H
#define ACC2CUDA_RUNTIME_CUDA_GRAPH_H

#include "core/backend.h"

#include <functional>

namespace acc2cuda::runtime::cuda {

/// `prepare` is called for each launch, with the device current, before CUDA is given it.
std::unique_ptr<Graph> makeGraph(int device, LaunchSequence launches,
                                 std::function<void(const SavedLaunch &)> prepare);

} // namespace acc2cuda::runtime::cuda

#endif // ACC2CUDA_RUNTIME_CUDA_GRAPH_H
