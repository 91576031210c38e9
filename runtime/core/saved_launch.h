// A launch with its own copy of the arguments.

#ifndef ACC2CUDA_RUNTIME_CORE_SAVED_LAUNCH_H
#define ACC2CUDA_RUNTIME_CORE_SAVED_LAUNCH_H

#include "acc2cuda/host.h"
#include "core/memory.h"

#include <vector>

namespace acc2cuda::runtime {

/// Made to be used again and again, so that saving a launch allocates nothing.
class SavedLaunch {
public:
  SavedLaunch() = default;
  SavedLaunch(SavedLaunch &&) = default;
  SavedLaunch &operator=(SavedLaunch &&) = default;
  ~SavedLaunch() = default;

  void save(const acc2cuda_shape &newShape, const acc2cuda_kernel &newKernel) {
    const auto count = static_cast<size_t>(newKernel.argument_count);
    sizes.assign(newKernel.sizes, newKernel.sizes + count);
    size_t length = 0;
    for (const size_t size : sizes)
      length += roundUp(size, alignment);
    bytes.assign(length, std::byte{});
    arguments.resize(count);
    for (size_t i = 0, at = 0; i < count; at += roundUp(sizes[i++], alignment))
      arguments[i] = std::memcpy(&bytes[at], newKernel.arguments[i], sizes[i]);
    savedShape = newShape;
    savedKernel = newKernel;
    savedKernel.arguments = arguments.data();
    savedKernel.sizes = sizes.data();
  }

  const acc2cuda_shape &shape() const { return savedShape; }
  const acc2cuda_kernel &kernel() const { return savedKernel; }

  /// For two launches of one kernel.
  bool hasValuesOf(const SavedLaunch &other) const {
    return bytes == other.bytes &&
           std::memcmp(&savedShape, &other.savedShape, sizeof savedShape) == 0;
  }

private:
  static constexpr size_t alignment = 8;

  acc2cuda_shape savedShape = {};
  acc2cuda_kernel savedKernel = {};
  std::vector<std::byte> bytes;
  std::vector<void *> arguments;
  std::vector<acc2cuda_size> sizes;
};

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_SAVED_LAUNCH_H
