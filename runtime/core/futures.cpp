// Numbers futures, hands their arithmetic to kernels, and fetches them by polling.

#include "core/futures.h"

#include "core/device.h"

#include <bit>

namespace acc2cuda::runtime {
namespace {

constinit thread_local Futures *ofThisThread = nullptr;

/// A quiet NaN that no arithmetic makes. Its payload survives conversion to a float and back.
constexpr uint64_t tag = 0x7FFD'CC00'0000'0000;
constexpr int slotShift = 29;
constexpr uint64_t slotBits = uint64_t{ACC2CUDA_SLOTS - 1} << slotShift;
static_assert((tag & slotBits) == 0);

constexpr size_t hostBytes = 2 * sizeof(uint64_t) * ACC2CUDA_SLOTS;
constexpr const char *purpose = "the results of reductions";

} // namespace

Futures *Futures::ofThread() { return ofThisThread; }

Futures::Futures(Device &device)
    : device(device),
      onHost(backend::allocateShared(device.number, MemoryKind::Pinned, hostBytes)) {
  if (!onHost)
    device.failToAllocate(purpose, hostBytes);
  std::memset(pointerTo(onHost), 0, hostBytes);
}

Futures &Futures::take(Device &device) {
  if (ofThisThread)
    return *ofThisThread;
  const std::scoped_lock lock(device.mutex);
  if (device.spareFutures.empty())
    device.spareFutures.push_back(new Futures(device));
  Futures &taken = *device.spareFutures.back();
  device.spareFutures.pop_back();
  if (!taken.onDevice) {
    taken.onDevice = device.allocate(purpose, sizeof(acc2cuda_slots), device.sync);
    device.backend->zero(taken.onDevice, sizeof(acc2cuda_slots), device.submit(device.sync));
  }
  taken.first = taken.next;
  taken.history = {};
  return *(ofThisThread = &taken);
}

void Futures::giveBack() {
  const std::scoped_lock lock(device.mutex);
  device.spareFutures.push_back(std::exchange(ofThisThread, nullptr));
}

void Futures::releaseSlots() {
  if (onDevice)
    device.release(std::exchange(onDevice, 0), device.sync);
}

uint64_t Futures::addNumber() {
  if (isWrong)
    known[next % ACC2CUDA_SLOTS] = {next, 0};
  return next++;
}

acc2cuda_keeper Futures::addResults(size_t count) {
  keeper = {.first = next, .on_device = slots(), .on_host = wordsOf(0)};
  resultCount = count;
  for (size_t i = 0; i < count; ++i)
    addNumber();
  return keeper;
}

std::pair<uint64_t, bool> Futures::result(size_t index) const {
  return {keeper.first + index, index + 1 == resultCount};
}

std::optional<uint64_t> Futures::addOperation(acc2cuda_operation operation, double left,
                                              double right) {
  const auto place = [&](double operand) {
    const std::optional<double> value = knownValue(operand);
    operation.constant = value.value_or(operation.constant);
    return static_cast<short>(
        value ? ACC2CUDA_CONSTANT
              : static_cast<int>(numberOf(operand).value_or(0) % ACC2CUDA_SLOTS));
  };
  operation.left = place(left);
  operation.right = place(right);
  if ((operation.left == ACC2CUDA_CONSTANT && operation.right == ACC2CUDA_CONSTANT) ||
      keeper.operation_count == ACC2CUDA_MOST_OPERATIONS)
    return std::nullopt;
  const std::scoped_lock lock(device.mutex);
  void *held = device.heldArgument(std::as_bytes(std::span(&keeper, 1)));
  if (!held)
    return std::nullopt;
  keeper.operations[keeper.operation_count++] = operation;
  std::memcpy(held, &keeper, sizeof keeper);
  return addNumber();
}

double Futures::nameOf(uint64_t number) {
  return std::bit_cast<double>(tag | ((number % ACC2CUDA_SLOTS) << slotShift));
}

// A variable that was never set may hold the name of a future from long ago.
std::optional<uint64_t> Futures::numberOf(double operand) const {
  const auto bits = std::bit_cast<uint64_t>(operand);
  const uint64_t age = (next - 1 - ((bits & slotBits) >> slotShift)) % ACC2CUDA_SLOTS;
  return (bits & ~slotBits) == tag && age < next - first ? std::optional(next - 1 - age)
                                                         : std::nullopt;
}

std::optional<double> Futures::knownValue(double operand) const {
  const std::optional<uint64_t> number = numberOf(operand);
  if (!number)
    return operand;
  const Known &entry = known[*number % ACC2CUDA_SLOTS];
  return entry.number == *number ? std::optional(entry.value) : std::nullopt;
}

volatile acc2cuda_size *Futures::wordsOf(uint64_t number) const {
  return static_cast<acc2cuda_size *>(pointerTo(onHost)) + (2 * (number % ACC2CUDA_SLOTS));
}

bool Futures::tryToFetch(uint64_t number) {
  Known &entry = known[number % ACC2CUDA_SLOTS];
  const uint64_t low = __atomic_load_n(wordsOf(number), __ATOMIC_RELAXED);
  const uint64_t high = __atomic_load_n(wordsOf(number) + 1, __ATOMIC_RELAXED);
  const auto ticket = static_cast<uint32_t>(number);
  if (entry.number != number && low >> 32 == ticket && high >> 32 == ticket)
    entry = {number, std::bit_cast<double>((high << 32) | static_cast<uint32_t>(low))};
  return entry.number == number;
}

// A test of the queue finds a kernel's fault, and is what makes the emulator work.
double Futures::await(uint64_t number) {
  if (!tryToFetch(number))
    device.sendLaunches();
  const unsigned pollsPerTest = device.properties.emulated ? 1 : 1 << 16;
  for (unsigned polls = 1; !tryToFetch(number); ++polls)
    if (polls % pollsPerTest == 0 && device.test(device.sync) && !tryToFetch(number))
      fail(acc_error_execution, "a kernel ended without the result of its reduction");
  return known[number % ACC2CUDA_SLOTS].value;
}

double Futures::fetch(double operand) {
  const std::optional<uint64_t> number = numberOf(operand);
  if (!number)
    return operand;
  checkGuessesBefore(*number);
  return await(*number);
}

void Futures::judgeFirstGuess() {
  const uint64_t number = guesses.front().number;
  isWrong = await(number) != 0;
  if (!isWrong)
    guesses.pop_front();
  for (uint64_t cancelled = number + 1; isWrong && cancelled < next; ++cancelled)
    known[cancelled % ACC2CUDA_SLOTS] = {cancelled, 0};
}

void Futures::checkGuessesBefore(uint64_t number) {
  while (!isWrong && !guesses.empty() && guesses.front().number < number)
    judgeFirstGuess();
}

void Futures::pollGuesses() {
  while (!isWrong && !guesses.empty() && tryToFetch(guesses.front().number))
    judgeFirstGuess();
}

// The latest kernel with results may have been cancelled, so it can take no more operations.
void Futures::resume() {
  guesses.clear();
  isWrong = false;
  keeper = {.operation_count = ACC2CUDA_MOST_OPERATIONS};
}

} // namespace acc2cuda::runtime
