// The emulator's streams, which put off their work for as long as the program lets them, so that a
// missing wait gives a wrong answer every time.

#ifndef ACC2CUDA_RUNTIME_EMULATOR_STREAMS_H
#define ACC2CUDA_RUNTIME_EMULATOR_STREAMS_H

#include "core/memory.h"

#include <deque>
#include <functional>
#include <map>
#include <set>

namespace acc2cuda::emulator {

struct LazyStream;

struct Step {
  std::function<void()> run = nullptr;
  /// The program cannot tell when the step runs, so it does as soon as it can.
  bool invisible = false;
  /// The host memory that it writes.
  runtime::Range download = {};
  /// The step comes after the first `earlierSteps` steps of another stream.
  LazyStream *earlier = nullptr;
  uint64_t earlierSteps = 0;
};

struct LazyStream {
  std::deque<Step> pending;
  uint64_t done = 0;
  /// How often the program has asked whether the next step is done.
  int polls = 0;
  /// The streams that wait for this one, by how many of its steps they wait for.
  std::multimap<uint64_t, LazyStream *> followers;

  uint64_t queued() const { return done + pending.size(); }
};

/// Ranges that may overlap or repeat, and are searched in logarithmic time.
class RangeSet {
public:
  void insert(runtime::Range range);
  void erase(runtime::Range range);
  bool overlaps(runtime::Range range) const;

private:
  using Ends = std::pair<runtime::Address, runtime::Address>;
  /// Grouped by the bits in their sizes, which bound how far before an address a search must start.
  std::map<int, std::multiset<Ends>> bySize;
};

/// The streams of all devices. Not safe for several threads at once.
class Streams {
public:
  LazyStream *create() { return &streams.emplace_back(); }

  /// The steps of a null stream run at once.
  void add(LazyStream *stream, Step step);
  void finish(LazyStream *stream);
  /// Runs the oldest steps until no more than `most` are left.
  void shorten(LazyStream *stream, size_t most);
  /// Runs one step for every second call, so that polling ends but one test proves nothing.
  bool poll(LazyStream *stream);

  bool willDownloadTo(runtime::Range host) const { return downloads.overlaps(host); }

private:
  void run(const Step &step);
  void advance(LazyStream &stream, uint64_t steps);
  void runInvisibleSteps();

  std::deque<LazyStream> streams;
  RangeSet downloads;
  /// The streams whose next step may have become one that can run unseen.
  std::deque<LazyStream *> unblocked;
};

} // namespace acc2cuda::emulator

#endif // ACC2CUDA_RUNTIME_EMULATOR_STREAMS_H
