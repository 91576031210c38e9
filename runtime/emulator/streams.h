// The emulator's streams, which put off their work for as long as the program lets them, so that a
// missing wait gives a wrong answer every time.

#ifndef ACC2CUDA_RUNTIME_EMULATOR_STREAMS_H
#define ACC2CUDA_RUNTIME_EMULATOR_STREAMS_H

#include "core/memory.h"

#include <deque>
#include <functional>
#include <map>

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

  uint64_t queued() const { return done + pending.size(); }
};

/// The streams of all devices. Not safe for several threads at once.
class Streams {
public:
  LazyStream *create() { return &streams.emplace_back(); }

  /// A null stream is the default one, whose steps run at once, where a debugger expects them.
  void add(LazyStream *stream, Step step);
  void finish(LazyStream *stream);
  /// Runs one step for every second call, so that polling ends but one test proves nothing.
  bool poll(LazyStream *stream);

  bool willDownloadTo(runtime::Range host) const;

private:
  void run(const Step &step);
  void advance(LazyStream &stream, uint64_t steps);
  void runInvisibleSteps();

  std::deque<LazyStream> streams;
  /// The end of each pending download, by its beginning.
  std::multimap<runtime::Address, runtime::Address> downloads;
};

} // namespace acc2cuda::emulator

#endif // ACC2CUDA_RUNTIME_EMULATOR_STREAMS_H
