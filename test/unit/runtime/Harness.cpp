// The tests' main, and their one kernel.

#include "Harness.h"

#include <memory>

namespace {

using Body = std::function<void()>;

void runBody(void **arguments) {
  const std::unique_ptr<Body> body(*static_cast<Body **>(arguments[0]));
  (*body)();
}

void call(const void * /*function*/, void **arguments) { runBody(arguments); }

/// Before any other constructor, because the first allocation starts a managed heap.
[[gnu::constructor(101)]] void describeDevices() {
  setenv("ACC2CUDA_EMULATED_DEVICES", "2", 1);
  setenv("ACC2CUDA_EMULATED_MEMORY", "256", 1);
}

} // namespace

Directive &Directive::launch(std::function<void()> body) {
  auto *kept = new Body(std::move(body));
  void *arguments[] = {static_cast<void *>(&kept)};
  const acc2cuda_size sizes[] = {sizeof(void *)};
  const acc2cuda_kernel kernel = {
      "solve_kernel", reinterpret_cast<const void *>(runBody), call, arguments, sizes, 1};
  acc2cuda_launch(this, {{1, 1, 1}, {1, 1, 1}}, &kernel);
  return *this;
}

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  return RUN_ALL_TESTS();
}
