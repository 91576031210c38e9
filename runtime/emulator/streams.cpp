// Runs a stream's steps when something depends on them.

#include "emulator/streams.h"

namespace acc2cuda::emulator {
namespace {

bool canRunUnseen(const Step &step) {
  return step.invisible && (!step.earlier || step.earlier->done >= step.earlierSteps);
}

int sizeClass(runtime::Range range) { return static_cast<int>(std::bit_width(range.size())); }

} // namespace

void RangeSet::insert(runtime::Range range) {
  bySize[sizeClass(range)].emplace(range.begin, range.end);
}

void RangeSet::erase(runtime::Range range) {
  bySize[sizeClass(range)].extract({range.begin, range.end});
}

bool RangeSet::overlaps(runtime::Range range) const {
  for (const auto &[bits, ranges] : bySize) {
    const runtime::Address reach = std::min(range.begin, runtime::Address{1} << bits);
    for (auto each = ranges.lower_bound({range.begin - reach, 0});
         each != ranges.end() && each->first < range.end; each = ranges.upper_bound(*each))
      if (each->second > range.begin)
        return true;
  }
  return false;
}

void Streams::add(LazyStream *stream, Step step) {
  if (!stream || (stream->pending.empty() && canRunUnseen(step))) {
    run(step);
    return;
  }
  if (step.download.size() != 0)
    downloads.insert(step.download);
  if (step.earlier && step.earlier->done < step.earlierSteps)
    step.earlier->followers.emplace(step.earlierSteps, stream);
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
      downloads.erase(step.download);
    stream.pending.pop_front();
    ++stream.done;
    stream.polls = 0;
    while (auto follower = stream.followers.extract(stream.done))
      unblocked.push_back(follower.mapped());
  }
  if (!stream.pending.empty() && stream.pending.front().invisible)
    unblocked.push_back(&stream);
}

void Streams::runInvisibleSteps() {
  while (!unblocked.empty()) {
    LazyStream &stream = *unblocked.front();
    unblocked.pop_front();
    if (!stream.pending.empty() && canRunUnseen(stream.pending.front()))
      advance(stream, stream.done + 1);
  }
}

void Streams::finish(LazyStream *stream) { shorten(stream, 0); }

void Streams::shorten(LazyStream *stream, size_t most) {
  if (stream && stream->pending.size() > most) {
    advance(*stream, stream->queued() - most);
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

} // namespace acc2cuda::emulator
