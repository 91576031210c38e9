// Chooses how to copy, and buffers asynchronous copies of pageable memory in pinned memory.

#include "cuda/copies.h"

#include "cuda/capture.h"
#include "cuda/output.h"

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

namespace acc2cuda::runtime::cuda {
namespace {

/// The two boxes differ only in their pitches.
void enqueueBox(int device, Address to, const Box &toBox, Address from, const Box &fromBox,
                cudaStream_t stream) {
  constexpr size_t mostPitch = INT32_MAX;
  const char *const doing = "copying data";
  if (toBox.contiguous()) {
    check(device,
          cudaMemcpyAsync(pointerTo(to), pointerTo(from), toBox.width, cudaMemcpyDefault, stream),
          doing);
    return;
  }
  const bool pitchesFit = toBox.rows.pitch <= mostPitch && fromBox.rows.pitch <= mostPitch;
  const auto hasWholeRows = [](const Box &box) { return box.slices.pitch % box.rows.pitch == 0; };
  if (pitchesFit && toBox.slices.count > 1 && hasWholeRows(toBox) && hasWholeRows(fromBox)) {
    const auto pitched = [](Address at, const Box &box) {
      return cudaPitchedPtr{pointerTo(at), box.rows.pitch, box.width,
                            box.slices.pitch / box.rows.pitch};
    };
    cudaMemcpy3DParms parameters = {};
    parameters.dstPtr = pitched(to, toBox);
    parameters.srcPtr = pitched(from, fromBox);
    parameters.extent = {toBox.width, toBox.rows.count, toBox.slices.count};
    parameters.kind = cudaMemcpyDefault;
    check(device, cudaMemcpy3DAsync(&parameters, stream), doing);
    return;
  }
  for (size_t slice = 0; slice < toBox.slices.count; ++slice) {
    const Address toSlice = to + slice * toBox.slices.pitch;
    const Address fromSlice = from + slice * fromBox.slices.pitch;
    if (pitchesFit) {
      check(device,
            cudaMemcpy2DAsync(pointerTo(toSlice), toBox.rows.pitch, pointerTo(fromSlice),
                              fromBox.rows.pitch, toBox.width, toBox.rows.count, cudaMemcpyDefault,
                              stream),
            doing);
      continue;
    }
    for (size_t row = 0; row < toBox.rows.count; ++row)
      enqueueBox(device, toSlice + row * toBox.rows.pitch, {toBox.width},
                 fromSlice + row * fromBox.rows.pitch, {toBox.width}, stream);
  }
}

/// Pinned memory, and the event that says when a copy is done with it.
struct Buffer {
  int device = 0;
  Address memory = 0;
  size_t capacity = 0;
  cudaEvent_t event = nullptr;

  bool done() const { return checkDone(device, cudaEventQuery(event)); }
};

struct Download {
  Buffer buffer;
  Address to = 0;
  Box box;
  bool done = false;
  std::once_flag landed;

  /// The host or CUDA's thread does this, whichever is first; the other waits until it is done.
  void land() {
    std::call_once(landed, [this] { copyBox(to, box, buffer.memory, box.packed()); });
  }
};

using SharedDownload = std::shared_ptr<Download>;

void landFromStream(void *download) {
  const std::unique_ptr<SharedDownload> owner(static_cast<SharedDownload *>(download));
  (*owner)->land();
}

/// Shared by the devices, because one may upload what another has yet to download.
class Buffers {
public:
  /// False, with nothing done, if no buffer can be had.
  bool enqueue(int device, const Copy &copy, Pageable pageable, cudaStream_t stream) {
    const std::scoped_lock lock(mutex);
    // Each device lands its downloads in order, but not in order with another's.
    if (copy.direction == Direction::ToHost &&
        std::ranges::any_of(downloads, [&](const SharedDownload &each) {
          return each->buffer.device != device &&
                 each->box.at(each->to).overlaps(copy.box.at(copy.to));
        }))
      return false;
    const Buffer buffer = take(device, copy.box.bytes());
    if (!buffer.memory)
      return false;
    const Box packed = copy.box.packed();
    if (copy.direction == Direction::ToDevice) {
      copyBox(buffer.memory, packed, copy.from, copy.box);
      enqueueBox(device, copy.to, copy.box, buffer.memory, packed, stream);
      uploads.push_back(buffer);
    } else {
      enqueueBox(device, buffer.memory, packed, copy.from, copy.box, stream);
      downloads.push_back(std::make_shared<Download>(buffer, copy.to, copy.box));
      anyDownload = true;
    }
    check(device, cudaEventRecord(buffer.event, stream), "copying data");
    if (copy.direction == Direction::ToHost && pageable == Pageable::Buffer)
      landUnasked(downloads.back());
    return true;
  }

  bool willDownloadTo(Range host) {
    if (!anyDownload)
      return false;
    const std::scoped_lock lock(mutex);
    return std::ranges::any_of(downloads, [&](const SharedDownload &download) {
      return download->box.at(download->to).overlaps(host);
    });
  }

  void land() {
    if (!anyDownload)
      return;
    const std::scoped_lock lock(mutex);
    landFinished();
  }

  void forget(int device) {
    const std::scoped_lock lock(mutex);
    std::erase_if(spare, [&](const auto &entry) { return entry.first.first == device; });
    std::erase_if(uploads, [&](const Buffer &each) { return each.device == device; });
    std::erase_if(downloads,
                  [&](const SharedDownload &each) { return each->buffer.device == device; });
    landings.erase(device);
    allocated -= std::exchange(allocatedBy[device], 0);
  }

private:
  static constexpr size_t leastCapacity = 256;
  static constexpr size_t mostCapacity = 64 * MiB;
  static constexpr size_t slabBytes = 256 * KiB;
  static constexpr size_t budget = 512 * MiB;
  /// Bounds the searches through the copies that are under way.
  static constexpr size_t mostPending = 1024;

  /// A program may wait with cudaDeviceSynchronize, which the runtime does not see. That waits for
  /// this stream too, which is apart from the queues so that none of them stalls on the host.
  void landUnasked(const SharedDownload &download) {
    const char *const doing = "copying data";
    const int device = download->buffer.device;
    cudaStream_t &stream = landings[device];
    if (!stream)
      check(device, cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), doing);
    check(device, cudaStreamWaitEvent(stream, download->buffer.event, cudaEventWaitDefault), doing);
    check(device, cudaLaunchHostFunc(stream, landFromStream, new SharedDownload(download)), doing);
  }

  void landFinished() {
    // Last to first: whatever a finished download followed is then seen to be finished too.
    for (size_t i = downloads.size(); i-- > 0;)
      downloads[i]->done = downloads[i]->buffer.done();
    for (const SharedDownload &download : downloads) {
      if (download->done) {
        download->land();
        recycle(download->buffer);
      }
    }
    std::erase_if(downloads, [](const SharedDownload &download) { return download->done; });
    anyDownload = !downloads.empty();
  }

  void recycle(const Buffer &buffer) { spare[{buffer.device, buffer.capacity}].push_back(buffer); }

  Buffer take(int device, size_t bytes) {
    if (bytes > mostCapacity)
      return {};
    const size_t capacity = std::bit_ceil(std::max(bytes, leastCapacity));
    std::vector<Buffer> &fitting = spare[{device, capacity}];
    if (fitting.empty()) {
      landFinished();
      std::erase_if(uploads, [&](const Buffer &buffer) {
        const bool done = buffer.done();
        if (done)
          recycle(buffer);
        return done;
      });
    }
    if (fitting.empty() && uploads.size() + downloads.size() < mostPending)
      grow(device, capacity);
    if (fitting.empty())
      return {};
    Buffer buffer = fitting.back();
    fitting.pop_back();
    if (!buffer.event)
      check(device, cudaEventCreateWithFlags(&buffer.event, cudaEventDisableTiming),
            "creating an event");
    return buffer;
  }

  void grow(int device, size_t capacity) {
    const size_t bytes = std::max(capacity, slabBytes);
    const Address slab = allocated + bytes <= budget
                             ? backend::allocateShared(device, MemoryKind::Pinned, bytes)
                             : 0;
    if (!slab)
      return;
    allocated += bytes;
    allocatedBy[device] += bytes;
    for (size_t offset = 0; offset < bytes; offset += capacity)
      recycle({device, slab + offset, capacity});
  }

  std::mutex mutex;
  /// By device and capacity.
  std::map<std::pair<int, size_t>, std::vector<Buffer>> spare;
  std::vector<Buffer> uploads;
  /// In the order in which they were queued.
  std::vector<SharedDownload> downloads;
  /// By device.
  std::map<int, cudaStream_t> landings;
  std::atomic<bool> anyDownload = false;
  size_t allocated = 0;
  std::map<int, size_t> allocatedBy;
};

Buffers &buffers() {
  static Buffers &instance = *new Buffers;
  return instance;
}

/// A buffer would be reused before the graph is launched.
void captureCopy(int device, Copy copy, Pageable pageable, cudaStream_t stream) {
  if (pageable == Pageable::Snapshot) {
    auto *const kept = new std::byte[copy.box.width];
    copy.from = addressOf(std::memcpy(kept, pointerTo(copy.from), copy.box.width));
    keepWithGraph(device, stream, [kept] { delete[] kept; });
  }
  enqueueBox(device, copy.to, copy.box, copy.from, copy.box, stream);
}

} // namespace

void enqueueCopy(int device, const Copy &copy, Pageable pageable, cudaStream_t stream) {
  if (isCapturing(stream)) {
    captureCopy(device, copy, pageable, stream);
    return;
  }
  const bool up = copy.direction == Direction::ToDevice;
  const Address host = up ? copy.from : copy.to;
  if (copy.direction == Direction::WithinDevice || backend::kindOf(host) != MemoryKind::Pageable) {
    enqueueBox(device, copy.to, copy.box, copy.from, copy.box, stream);
    return;
  }
  // An earlier download into this memory lands only when the host waits.
  const auto landEarlierDownloads = [&] {
    if (buffers().willDownloadTo(copy.box.at(host)))
      synchronise(device, stream);
  };
  if (up)
    landEarlierDownloads();
  // The driver is slow with narrow rows of pageable memory, so those are packed too.
  const bool buffered = pageable != Pageable::Block || !copy.box.contiguous();
  if (buffered && buffers().enqueue(device, copy, pageable, stream)) {
    if (!up && pageable == Pageable::Block)
      synchronise(device, stream);
    return;
  }
  if (!up)
    landEarlierDownloads();
  if (copyInParallel(device, copy, stream))
    return;
  // CUDA does not promise that such a copy is done with the host's memory when it returns.
  enqueueBox(device, copy.to, copy.box, copy.from, copy.box, stream);
  if (!up || pageable != Pageable::Block)
    synchronise(device, stream);
}

void forgetBuffers(int device) { buffers().forget(device); }

void landDownloads() { buffers().land(); }

void synchronise(int device, cudaStream_t stream) {
  check(device, cudaStreamSynchronize(stream), "waiting for its work");
  printOutput();
  landDownloads();
}

} // namespace acc2cuda::runtime::cuda
