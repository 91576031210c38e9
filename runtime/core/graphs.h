// Sends sequences of launches that come again and again as graphs.

#ifndef ACC2CUDA_RUNTIME_CORE_GRAPHS_H
#define ACC2CUDA_RUNTIME_CORE_GRAPHS_H

#include "core/backend.h"

#include <map>

namespace acc2cuda::runtime {

/// A graph is known by its stream and its kernels alone. Shapes and arguments are patched.
class GraphCache {
public:
  /// False, with nothing launched, until a graph would have paid for itself.
  bool launch(Backend &backend, LaunchSequence launches, Stream stream);
  void clear();
  /// The same where a reset has destroyed the graphs already.
  void abandon();

private:
  struct Entry {
    size_t sightings = 0;
    std::unique_ptr<Graph> graph;
    /// What its nodes hold.
    std::vector<SavedLaunch> nodes;
  };

  Entry &entryFor(LaunchSequence launches, Stream stream);

  std::map<std::vector<const void *>, Entry> entries;
  std::vector<const void *> key;
  size_t graphCount = 0;
  uint64_t unloadsSeen = 0;
};

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_GRAPHS_H
