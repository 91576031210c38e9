// Which work the program has ordered after which, as vector clocks.
//
// A checked device does all work at once, in the program's order. What a GPU might have done in
// another order is worked out here.

#ifndef ACC2CUDA_RUNTIME_CHECK_QUEUES_H
#define ACC2CUDA_RUNTIME_CHECK_QUEUES_H

#include "check/report.h"
#include "core/backend.h"

#include <deque>
#include <map>

namespace acc2cuda::check {

/// Rises with each piece of work, block and barrier. 0 is never.
using Time = uint64_t;

/// A kernel or a transfer.
struct Work {
  Time start = 0;
  Time end = UINT64_MAX;
  Site site;
  int queue = acc_async_sync;

  /// Such as "'parallel loop' at solver.c:12, on queue 1".
  std::string describe() const;
};

class Queues {
public:
  Time now() const { return time; }
  Time tick() { return ++time; }

  /// Starts work for the calling thread's innermost region. The default stream's is synchronous.
  void begin(Stream stream);
  void end();
  const Work &current() const { return running; }

  void follow(Stream stream, Stream earlier);
  void wait(Stream stream);
  /// True every second time, so that polling ends but one test proves nothing.
  bool poll(Stream stream);

  bool mayRace() const { return !rivals.empty(); }
  /// The work that ran at `then`, unless the current work is ordered after it.
  const Work *racing(Time then) const;
  /// The same, unless the host has waited for it.
  const Work *unfinished(Time then) const;

private:
  struct Line {
    /// What the host has not waited for.
    std::deque<Work> open;
    /// For each other stream, the time before which its work precedes this one's next.
    std::map<Stream, Time> after;
    bool polled = false;
  };

  static const Work *workAt(const Line &line, Time then);

  Time time = 0;
  std::map<Stream, Line> lines;
  Stream runningOn = nullptr;
  Work running;
  /// The streams with work that the current work does not follow, and from when.
  std::vector<std::pair<const Line *, Time>> rivals;
};

} // namespace acc2cuda::check

#endif // ACC2CUDA_RUNTIME_CHECK_QUEUES_H
