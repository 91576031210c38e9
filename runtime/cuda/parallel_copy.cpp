// Large copies of pageable memory. One thread's memcpy is several times slower than the bus, so
// several threads each move chunks through two pinned buffers, filling one while the other travels.

#include "core/settings.h"
#include "cuda/copies.h"

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace acc2cuda::runtime::cuda {
namespace {

constexpr size_t chunkBytes = 2 * MiB;
/// Below this, starting threads costs more than they gain.
constexpr size_t leastBytes = 16 * MiB;
constexpr size_t leastBytesPerLane = 4 * MiB;
constexpr size_t mostLanes = 8;

/// What one thread works with.
struct Lane {
  cudaStream_t stream = nullptr;
  std::array<Address, 2> buffers = {};
  std::array<cudaEvent_t, 2> events = {};
};

struct Lanes {
  std::mutex mutex;
  std::vector<Lane> lanes;
};

Lanes &lanesOf(int device) {
  static auto &all = *new std::map<int, Lanes>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return all[device];
}

bool addLane(int device, std::vector<Lane> &lanes) {
  const Address memory = backend::allocateShared(device, MemoryKind::Pinned, 2 * chunkBytes);
  if (!memory)
    return false;
  Lane &lane = lanes.emplace_back();
  lane.buffers = {memory, memory + chunkBytes};
  check(device, cudaStreamCreateWithFlags(&lane.stream, cudaStreamNonBlocking),
        "creating a stream");
  for (cudaEvent_t &event : lane.events)
    check(device, cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  return true;
}

class Job {
public:
  Job(int device, const Copy &copy) : device(device), copy(copy) {}

  void work(const Lane &lane) {
    require(cudaSetDevice(device));
    if (copy.direction == Direction::ToDevice)
      upload(lane);
    else
      download(lane);
  }

  cudaError_t result() const { return error; }

private:
  /// Offsets into the copy; empty when none is left.
  Range nextChunk() {
    const size_t begin = std::min(next.fetch_add(chunkBytes), copy.box.width);
    return error == cudaSuccess ? Range{begin, std::min(begin + chunkBytes, copy.box.width)}
                                : Range{};
  }

  void upload(const Lane &lane) {
    size_t side = 0;
    for (Range chunk = nextChunk(); chunk.size() != 0; chunk = nextChunk(), side ^= 1) {
      void *buffer = pointerTo(lane.buffers[side]);
      require(cudaEventSynchronize(lane.events[side]));
      std::memcpy(buffer, pointerTo(copy.from + chunk.begin), chunk.size());
      require(cudaMemcpyAsync(pointerTo(copy.to + chunk.begin), buffer, chunk.size(),
                              cudaMemcpyDefault, lane.stream));
      require(cudaEventRecord(lane.events[side], lane.stream));
    }
    require(cudaStreamSynchronize(lane.stream));
  }

  void download(const Lane &lane) {
    const auto request = [&](size_t side) {
      const Range chunk = nextChunk();
      if (chunk.size() != 0) {
        require(cudaMemcpyAsync(pointerTo(lane.buffers[side]), pointerTo(copy.from + chunk.begin),
                                chunk.size(), cudaMemcpyDefault, lane.stream));
        require(cudaEventRecord(lane.events[side], lane.stream));
      }
      return chunk;
    };
    Range arriving = request(0);
    for (size_t side = 0; arriving.size() != 0; side ^= 1) {
      const Range following = request(side ^ 1);
      require(cudaEventSynchronize(lane.events[side]));
      std::memcpy(pointerTo(copy.to + arriving.begin), pointerTo(lane.buffers[side]),
                  arriving.size());
      arriving = following;
    }
  }

  /// The thread that has the region reports the failure.
  void require(cudaError_t outcome) {
    if (outcome != cudaSuccess)
      error = outcome;
  }

  const int device;
  const Copy copy;
  std::atomic<size_t> next = 0;
  std::atomic<cudaError_t> error = cudaSuccess;
};

} // namespace

void forgetLanes(int device) {
  auto &[mutex, lanes] = lanesOf(device);
  const std::scoped_lock lock(mutex);
  lanes.clear();
}

bool copyInParallel(int device, const Copy &copy, cudaStream_t stream) {
  if (!copy.box.contiguous() || copy.box.width < leastBytes)
    return false;
  // New threads inherit the caller's cores, which may be one under OpenMP or MPI.
  const size_t wanted = std::min(
      {mostLanes, static_cast<size_t>(availableCores()), copy.box.width / leastBytesPerLane});
  if (wanted < 2)
    return false;
  auto &[mutex, lanes] = lanesOf(device);
  const std::scoped_lock lock(mutex);
  while (lanes.size() < wanted && addLane(device, lanes)) {
  }
  if (lanes.empty())
    return false;

  // The lanes' streams know nothing of this one.
  synchronise(device, stream);
  Job job(device, copy);
  {
    std::vector<std::jthread> helpers;
    try {
      for (size_t i = 1; i < std::min(wanted, lanes.size()); ++i)
        helpers.emplace_back(&Job::work, &job, lanes[i]);
    } catch (const std::system_error &) { // NOLINT(bugprone-empty-catch): fewer threads will do
    }
    job.work(lanes.front());
  }
  check(device, job.result(), "copying data");
  return true;
}

} // namespace acc2cuda::runtime::cuda
