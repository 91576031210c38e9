// Connects the checker to the emulator, the profiling hooks and generated code.

#include "check/checker.h"

#include "emulator/observer.h"

namespace acc2cuda::check {

constinit thread_local Mode mode = Mode::Host;

namespace {

void onEvent(acc_callback_info *origin, acc_event_info * /*info*/, acc_api_info * /*api*/) {
  if (failing())
    return;
  const Inside checker;
  if (origin->event_type == acc_ev_alloc)
    checker->areas.skipPadding(currentEvent().data.device);
  else if (origin->event_type == acc_ev_create)
    checker->mirrors.create(currentEvent().data);
  else
    checker->mirrors.remove(currentEvent().data);
}

void finish() {
  if (!failing())
    Inside()->mirrors.finish();
}

class EmulatorWatch final : public emulator::Observer {
public:
  std::unique_ptr<Backend> watch(std::unique_ptr<Backend> device) override {
    for (const acc_event_t event : {acc_ev_alloc, acc_ev_create, acc_ev_delete})
      acc_callback_register(event, onEvent, acc_reg);
    atProgramEnd(finish);
    return checkedDevice(std::move(device));
  }

  void *allocate(size_t bytes) override { return pointerTo(Inside()->areas.allocate(bytes)); }
  void release(void *memory) override { Inside()->areas.release(addressOf(memory)); }
  void lend(const void *memory, size_t bytes) override {
    Inside()->areas.lend(rangeOf(memory, bytes));
  }
  void share(const void *memory, size_t bytes) override {
    const Inside checker;
    checker->kernel.pause();
    checker->areas.add(Area::Kind::Shared, rangeOf(memory, bytes));
  }

  void pause() override {
    Inside()->kernel.pause();
    mode = Mode::Unchecked;
  }
  void resume() override {
    mode = Mode::Kernel;
    Inside()->kernel.resume();
  }
  void blockMet() override { Inside()->kernel.blockMet(); }
  void warpMet(unsigned warp, unsigned mask) override { Inside()->kernel.warpMet(warp, mask); }
};

} // namespace
} // namespace acc2cuda::check

using namespace acc2cuda::check;

acc2cuda::emulator::Observer &acc2cuda::emulator::checker() {
  alignas(EmulatorWatch) static std::byte storage[sizeof(EmulatorWatch)];
  static Observer &watch = *new (storage) EmulatorWatch;
  return watch;
}

void acc2cuda_check_conflict(const char *file, int line, const char *reason, const char *remedy) {
  const Inside checker;
  if (isNews(Mistake::Conflict, addressOf(__builtin_return_address(0))))
    report({file, line}, std::string("iterations of a parallel loop conflict: ") + reason,
           {remedy});
}

void acc2cuda_check_ignore(int ignore) {
  constinit static thread_local Mode before = Mode::Host;
  constinit static thread_local int depth = 0;
  if (ignore && depth++ == 0)
    before = std::exchange(mode, Mode::Unchecked);
  else if (!ignore && --depth == 0)
    mode = before;
}
