// Prints what kernels send through acc2cuda/device/output.h.

#ifndef ACC2CUDA_RUNTIME_CUDA_OUTPUT_H
#define ACC2CUDA_RUNTIME_CUDA_OUTPUT_H

#include "core/stops.h"

#include <atomic>
#include <cstddef>
#include <mutex>
#include <optional>

namespace acc2cuda::runtime::cuda {

/// Costs nothing in a program whose device code does not print.
class DeviceOutput {
public:
  explicit DeviceOutput(int device) : device(device) {}

  /// Gives the device's channel to the files that do not have it yet. The device is current.
  void connect() {
    if (connectedFiles != printingFiles)
      connectNewFiles();
  }

  /// How many files have device code that prints.
  static inline std::atomic<size_t> printingFiles = 0;

private:
  void connectNewFiles();

  const int device;
  std::mutex mutex;
  void *channel = nullptr;
  std::atomic<size_t> connectedFiles = 0;
};

/// Prints all that any device has sent so far.
void printOutput();

/// Why a kernel ended the program, if one has said so.
std::optional<Stop> stopReceived();

} // namespace acc2cuda::runtime::cuda

#endif // ACC2CUDA_RUNTIME_CUDA_OUTPUT_H
