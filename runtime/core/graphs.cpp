// Decides when a sequence of launches is worth a graph, and keeps a bounded number of them.

#include "core/graphs.h"

#include <link.h>

namespace acc2cuda::runtime {
namespace {

constexpr size_t fewestLaunches = 3;
constexpr size_t mostGraphs = 128;
constexpr size_t mostSequences = 2048;

/// In microseconds, on an H100: a graph costs 100 and 6 a node to make, and saves 3 a node.
bool wouldHavePaid(size_t launches, size_t sightings) {
  return 3 * launches * sightings > 100 + (6 * launches);
}

/// After a library has been unloaded, a kernel's address may be another's.
uint64_t librariesUnloaded() {
  uint64_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info *module, size_t /*size*/, void *result) {
        *static_cast<uint64_t *>(result) = module->dlpi_subs;
        return 1;
      },
      &count);
  return count;
}

/// For a device that has no graphs of its own.
class LaunchList final : public Graph {
public:
  LaunchList(Backend &backend, LaunchSequence launches) : backend(backend), nodes(launches.size()) {
    for (size_t node = 0; node < nodes.size(); ++node)
      update(node, *launches[node]);
  }

  void update(size_t node, const SavedLaunch &launch) override {
    nodes[node].save(launch.shape(), launch.kernel());
  }

  void launch(Stream stream) override {
    for (const SavedLaunch &node : nodes)
      backend.launch(node.shape(), node.kernel(), stream);
  }

private:
  Backend &backend;
  std::vector<SavedLaunch> nodes;
};

} // namespace

std::unique_ptr<Graph> Backend::makeGraph(LaunchSequence launches) {
  return std::make_unique<LaunchList>(*this, launches);
}

void GraphCache::clear() {
  entries.clear();
  graphCount = 0;
}

void GraphCache::abandon() {
  for (auto &[kernels, entry] : entries)
    if (entry.graph)
      entry.graph->abandon();
  clear();
}

// Each graph must earn its place again, so starting afresh costs at most what plain launches do.
GraphCache::Entry &GraphCache::entryFor(LaunchSequence launches, Stream stream) {
  const uint64_t unloads = librariesUnloaded();
  if (std::exchange(unloadsSeen, unloads) != unloads || graphCount > mostGraphs ||
      entries.size() > mostSequences)
    clear();
  key.assign(1, stream);
  for (const SavedLaunch *each : launches)
    key.push_back(each->kernel().function);
  return entries[key];
}

bool GraphCache::launch(Backend &backend, LaunchSequence launches, Stream stream) {
  if (launches.size() < fewestLaunches)
    return false;
  Entry &entry = entryFor(launches, stream);
  const bool isNew = !entry.graph;
  if (isNew) {
    if (!wouldHavePaid(launches.size(), ++entry.sightings))
      return false;
    entry.graph = backend.makeGraph(launches);
    entry.nodes.resize(launches.size());
    ++graphCount;
  }
  for (size_t node = 0; node < launches.size(); ++node) {
    const SavedLaunch &wanted = *launches[node];
    if (!isNew && entry.nodes[node].hasValuesOf(wanted))
      continue;
    if (!isNew)
      entry.graph->update(node, wanted);
    entry.nodes[node].save(wanted.shape(), wanted.kernel());
  }
  entry.graph->launch(stream);
  return true;
}

} // namespace acc2cuda::runtime
