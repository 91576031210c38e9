// The kernels' side of results that stay on the device. host/futures.h has the model.

#ifndef ACC2CUDA_DEVICE_FUTURES_H
#define ACC2CUDA_DEVICE_FUTURES_H

#include "../host/futures.h"
#include "traits.h"

namespace acc2cuda {
namespace detail {

ACC2CUDA_INLINE int outcome_of(double left, double right) {
  if (left < right)
    return ACC2CUDA_LESS;
  if (left > right)
    return ACC2CUDA_GREATER;
  return left == right ? ACC2CUDA_EQUAL : ACC2CUDA_UNORDERED;
}

/// The host's runtime uses it too. For floats, rounding these twice gives what rounding once does.
ACC2CUDA_INLINE double carry_out(const acc2cuda_operation &operation, double left, double right) {
  double value = left;
  switch (operation.kind) {
  case '+':
    value = left + right;
    break;
  case '-':
    value = left - right;
    break;
  case '*':
    value = left * right;
    break;
  case '/':
    value = left / right;
    break;
  case ACC2CUDA_ROOT:
    value = __builtin_sqrt(left);
    break;
  case ACC2CUDA_MAGNITUDE:
    value = __builtin_fabs(left);
    break;
  case ACC2CUDA_CHECK:
    value = (outcome_of(left, right) & operation.wrong_outcomes) != 0 ? 1 : 0;
    break;
  default:
    break;
  }
  return operation.is_float != 0 ? static_cast<double>(static_cast<float>(value)) : value;
}

/// Each word for the host carries the future's number, so the host can tell that it has come
/// without a fence here.
ACC2CUDA_INLINE void fulfil(const acc2cuda_keeper &keeper, acc2cuda_size number, double value) {
  const acc2cuda_size slot = number % ACC2CUDA_SLOTS;
  const auto bits = bit_cast<acc2cuda_size>(value);
  keeper.on_device->values[slot] = value;
  keeper.on_host[2 * slot] = number << 32 | (bits & 0xFFFFFFFF);
  keeper.on_host[(2 * slot) + 1] = number << 32 | bits >> 32;
}

} // namespace detail

/// Called by the one thread that has the kernel's results.
template <class... Values>
ACC2CUDA_INLINE void keep(const acc2cuda_keeper &keeper, Values... results) {
  acc2cuda_size number = keeper.first;
  double latest = 0;
  detail::InOrder{(detail::fulfil(keeper, number++, latest = static_cast<double>(results)), 0)...};
#ifdef ACC2CUDA_ARCH
#pragma unroll 1
#endif
  for (acc2cuda_size at = 0; at < keeper.operation_count; ++at, ++number) {
    const acc2cuda_operation operation = keeper.operations[at];
    const auto operand = [&](int slot) {
      if (slot == ACC2CUDA_CONSTANT)
        return operation.constant;
      const bool is_latest = (number - 1 - static_cast<acc2cuda_size>(slot)) % ACC2CUDA_SLOTS == 0;
      return is_latest ? latest : keeper.on_device->values[slot];
    };
    latest = detail::carry_out(operation, operand(operation.left), operand(operation.right));
    detail::fulfil(keeper, number, latest);
    if (operation.kind == ACC2CUDA_CHECK && latest != 0) {
      keeper.on_device->wrong_guess = number;
      return;
    }
  }
}

template <class Value> ACC2CUDA_INLINE Value value_of(acc2cuda_future future) {
  return static_cast<Value>(future.slot != nullptr ? *future.slot : future.value);
}

/// Whether the host launched this kernel for a step that its loop does not reach.
ACC2CUDA_INLINE bool is_cancelled(acc2cuda_guard guard) {
  return guard.count != 0 && *guard.wrong_guess - guard.first < guard.count;
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_FUTURES_H
