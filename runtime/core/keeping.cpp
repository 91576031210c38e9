// The calls by which generated code makes futures, computes with them, and gets their values.

#include "acc2cuda/device/futures.h"
#include "core/futures.h"
#include "core/region.h"

namespace acc2cuda::runtime {
namespace {

constinit thread_local bool isKeeping = false;

double compute(int kind, bool isFloat, double left, double right = 0) {
  const acc2cuda_operation operation = {.kind = static_cast<char>(kind),
                                        .is_float = static_cast<char>(isFloat)};
  Futures *futures = Futures::ofThread();
  if (!futures)
    return detail::carry_out(operation, left, right);
  if (const std::optional<uint64_t> number = futures->addOperation(operation, left, right))
    return Futures::nameOf(*number);
  left = futures->fetch(left);
  right = futures->fetch(right);
  // A cancelled step has no numbers, and must raise no floating-point exception.
  return futures->isWrong ? 0 : detail::carry_out(operation, left, right);
}

template <class Real> void settleAs(Futures &futures, void *variable, uint64_t youngest) {
  Real &held = *static_cast<Real *>(variable);
  if (const std::optional<uint64_t> number = futures.numberOf(held);
      number && futures.nextNumber() - *number > youngest)
    held = static_cast<Real>(futures.fetch(held));
}

void settle(void *variable, size_t bytes, uint64_t youngest) {
  if (Futures *futures = Futures::ofThread())
    (bytes == sizeof(float) ? settleAs<float> : settleAs<double>)(*futures, variable, youngest);
}

} // namespace
} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

void acc2cuda_begin_keeping() { isKeeping = true; }

void acc2cuda_end_keeping() {
  isKeeping = false;
  if (Futures *futures = Futures::ofThread())
    futures->giveBack();
}

acc2cuda_keeper acc2cuda_keep(acc2cuda_region *region, int results) {
  return Futures::take(*region->state->device).addResults(static_cast<size_t>(results));
}

double acc2cuda_result(acc2cuda_region *region, int number) {
  Futures &futures = Futures::take(*region->state->device);
  const auto [future, isLast] = futures.result(static_cast<size_t>(number));
  if (isKeeping)
    return Futures::nameOf(future);
  const double value = futures.fetch(Futures::nameOf(future));
  if (isLast)
    futures.giveBack();
  return value;
}

acc2cuda_future acc2cuda_future_of(double operand) {
  const Futures *futures = Futures::ofThread();
  if (const std::optional<double> value = futures ? futures->knownValue(operand) : operand)
    return {nullptr, *value};
  return {&futures->slots()->values[futures->numberOf(operand).value_or(0) % ACC2CUDA_SLOTS], 0};
}

double acc2cuda_compute(double left, int operation, double right) {
  return compute(operation, false, left, right);
}

float acc2cuda_computef(float left, int operation, float right) {
  return static_cast<float>(compute(operation, true, left, right));
}

double acc2cuda_sqrt(double operand) { return compute(ACC2CUDA_ROOT, false, operand); }

float acc2cuda_sqrtf(float operand) {
  return static_cast<float>(compute(ACC2CUDA_ROOT, true, operand));
}

double acc2cuda_fabs(double operand) { return compute(ACC2CUDA_MAGNITUDE, false, operand); }

float acc2cuda_fabsf(float operand) { return static_cast<float>(acc2cuda_fabs(operand)); }

float acc2cuda_to_float(double operand) {
  return static_cast<float>(compute(ACC2CUDA_SAME, true, operand));
}

// The host may do anything with it, so no step that comes here runs ahead.
double acc2cuda_value(double operand) {
  Futures *futures = Futures::ofThread();
  if (!futures)
    return operand;
  ++futures->history.interruptions;
  return futures->fetch(operand);
}

float acc2cuda_valuef(float operand) { return static_cast<float>(acc2cuda_value(operand)); }

void acc2cuda_settle(void *variable, acc2cuda_size bytes) { settle(variable, bytes, 0); }

void acc2cuda_renew(void *variable, acc2cuda_size bytes) { settle(variable, bytes, oldestFuture); }
