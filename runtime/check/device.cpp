// A device that does all work at once, in the program's order, and tells the checker of it.

#include "check/checker.h"

#include "emulator/observer.h"

namespace acc2cuda::check {
namespace {

/// Lasts for one kernel or transfer.
class Working : public Inside {
public:
  explicit Working(Stream stream) { (*this)->queues.begin(stream); }
  Working(const Working &) = delete;
  Working &operator=(const Working &) = delete;
  ~Working() { (*this)->queues.end(); }

  /// The work reads or writes these bytes of device memory.
  void transfer(Range bytes, bool writes) const {
    const Queues &queues = (*this)->queues;
    Area *area = (*this)->areas.holding(bytes.begin);
    if (!area || !area->range.contains(bytes))
      return;
    const Access access = {.time = queues.now(), .changed = writes};
    area->forEachCell(bytes, [&](Cell &cell, Range /*part*/) {
      const Work *other = cell.write.changed ? queues.racing(cell.write.time) : nullptr;
      if (!other && writes)
        other = queues.racing(cell.read.time);
      if (other)
        reportQueuesConflict(queues.current(), *other, *area, {bytes, writes});
      (writes ? cell.write : cell.read) = access;
    });
    if (writes)
      (*this)->mirrors.uploaded(bytes);
  }

  void copied(const Copy &copy) const {
    copy.box.forEachRow(copy.from, [&](Range from) {
      const Address to = copy.to + (from.begin - copy.from);
      if (copy.direction != Direction::ToDevice)
        transfer(from, false);
      if (copy.direction == Direction::ToHost)
        (*this)->mirrors.downloaded(from, to);
      else
        transfer({to, to + from.size()}, true);
    });
  }
};

/// The kernel that is running, and its arguments, in memory that is lent to it.
struct RunningKernel {
  struct alignas(128) Unit {
    std::byte bytes[128];
  };
  /// A GPU takes no more than 32 KiB of arguments.
  std::array<Unit, 4096> storage;
  std::array<void *, 4096> arguments;
  void (*call)(const void *function, void **arguments);
} running;

void runThread(const void *function, void ** /*arguments*/) {
  emulator::checker().resume();
  running.call(function, running.arguments.data());
  emulator::checker().pause();
}

class CheckedDevice final : public Backend {
public:
  explicit CheckedDevice(std::unique_ptr<Backend> device) : device(std::move(device)) {
    Inside()->areas.lend(rangeOf(&running, sizeof running));
  }

  void select() override {}
  size_t freeMemory() override { return device->freeMemory(); }
  void trim() override {}
  void prefetch(Range /*memory*/, Direction /*direction*/, Stream /*stream*/) override {}

  Address allocate(size_t bytes, Stream /*stream*/) override {
    const Inside checker;
    return device->allocate(bytes, nullptr);
  }

  void release(Address memory, Stream /*stream*/) override {
    const Inside checker;
    device->release(memory, nullptr);
  }

  Address symbolAddress(void *symbol) override {
    const Inside checker;
    checker->areas.lend(rangeOf(symbol, sizeof(Address)));
    return device->symbolAddress(symbol);
  }

  void copy(const Copy &copy, Pageable pageable, Stream stream) override {
    const bool isQueued = stream && copy.direction == Direction::ToHost;
    const bool blocks =
        isQueued && pageable == Pageable::Block && backend::kindOf(copy.to) == MemoryKind::Pageable;
    {
      const Working work(stream);
      device->copy(copy, pageable, nullptr);
      work.copied(copy);
      if (isQueued && !blocks)
        work->mirrors.expect(copy);
    }
    if (blocks)
      wait(stream);
  }

  void copyToPeer(Backend & /*peer*/, Address to, Address from, size_t bytes,
                  Stream stream) override {
    copy({Direction::WithinDevice, to, from, {bytes}}, Pageable::Block, stream);
  }

  void zero(Address memory, size_t bytes, Stream stream) override {
    const Working work(stream);
    device->zero(memory, bytes, nullptr);
    work.transfer({memory, memory + bytes}, true);
  }

  void launch(const acc2cuda_shape &shape, const acc2cuda_kernel &kernel, Stream stream) override {
    const Working work(stream);
    size_t used = 0;
    for (int i = 0; i < kernel.argument_count; ++i) {
      const size_t units = kernel.sizes[i] / sizeof(RunningKernel::Unit) + 1;
      if (units > running.storage.size() - used)
        fail(acc_error_invalid_argument, format("%s has too many arguments", kernel.name));
      running.arguments[i] =
          std::memcpy(&running.storage[used], kernel.arguments[i], kernel.sizes[i]);
      used += units;
    }
    running.call = kernel.call;
    device->launch(shape, {.name = kernel.name, .function = kernel.function, .call = runThread},
                   nullptr);
    work->kernel.finish();
  }

  Stream createStream() override { return device->createStream(); }

  void follow(Stream stream, Backend & /*owner*/, Stream earlier) override {
    Inside()->queues.follow(stream, earlier);
  }

  void wait(Stream stream) override {
    const Inside checker;
    checker->queues.wait(stream);
    checker->mirrors.dropArrivals();
  }

  bool isIdle(Stream stream) override {
    const Inside checker;
    const bool idle = checker->queues.poll(stream);
    checker->mirrors.dropArrivals();
    return idle;
  }

  Stamp stamp(Stream /*stream*/) override { return device->stamp(nullptr); }
  double takeTime(Stamp stamp) override { return device->takeTime(stamp); }
  KernelResources resources(const void *function, unsigned threadsPerBlock) override {
    return device->resources(function, threadsPerBlock);
  }

private:
  const std::unique_ptr<Backend> device;
};

} // namespace

std::unique_ptr<Backend> checkedDevice(std::unique_ptr<Backend> device) {
  return std::make_unique<CheckedDevice>(std::move(device));
}

} // namespace acc2cuda::check
