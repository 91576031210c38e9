// Runs a stream's steps when something depends on them.

#include "emulator/streams.h"

namespace acc2cuda::emulator {
namespace {

bool canRunUnseen(const Step &step) {
  return step.invisible && (!step.earlier || step.earlier->done >= step.earlierSteps);
}

} // namespace

void Streams::add(LazyStream *stream, Step step) {
  if (!stream || (stream->pending.empty() && canRunUnseen(step))) {
    run(step);
    return;
  }
  if (step.download.size() != 0)
    downloads.emplace(step.download.begin, step.download.end);
  stream->pending.push_back(std::move(step));
}

void Streams::run(const Step &step) {
  if (step.earlier)
    advance(*step.earlier, step.earlierSteps);
  if (step.run)
    step.run();
}

void Streams::advance(LazyStream &stream, uint64_t steps) {
  while (stream.done < steps) {
    const Step step = std::move(stream.pending.front());
    run(step);
    if (step.download.size() != 0)
      downloads.erase(std::find_if(downloads.lower_bound(step.download.begin), downloads.end(),
                                   [&](auto &entry) { return entry.second == step.download.end; }));
    stream.pending.pop_front();
    ++stream.done;
    stream.polls = 0;
  }
}

void Streams::runInvisibleSteps() {
  for (bool progress = true; progress;) {
    progress = false;
    for (LazyStream &stream : streams) {
      while (!stream.pending.empty() && canRunUnseen(stream.pending.front())) {
        advance(stream, stream.done + 1);
        progress = true;
      }
    }
  }
}

void Streams::finish(LazyStream *stream) {
  if (stream && !stream->pending.empty()) {
    advance(*stream, stream->queued());
    runInvisibleSteps();
  }
}

bool Streams::poll(LazyStream *stream) {
  if (stream && !stream->pending.empty() && ++stream->polls == 2) {
    advance(*stream, stream->done + 1);
    runInvisibleSteps();
  }
  return !stream || stream->pending.empty();
}

bool Streams::willDownloadTo(runtime::Range host) const {
  return std::any_of(downloads.begin(), downloads.lower_bound(host.end),
                     [&](auto &entry) { return entry.second > host.begin; });
}

} // namespace acc2cuda::emulator
