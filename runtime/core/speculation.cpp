// Lets a loop run ahead of the tests that would end it. host/futures.h has the model.
//
// The translator has shown that steps whose tests go the same way make the same calls. So once
// some have done nothing but launch guarded kernels, one more can do no harm.

#include "acc2cuda/device/futures.h"
#include "core/futures.h"
#include "core/region.h"

#include <cstdarg>
#include <string_view>

namespace acc2cuda::runtime {
namespace {

/// By then, up to four pointers that change places have been in every order that they will be.
constexpr uint64_t fewestSteadySteps = 4;
constexpr uint64_t mostLaunchesAtOnce = 48;
/// To cancel a larger grid takes longer than to wait for a result.
constexpr uint64_t mostWaves = 4;

struct Variable {
  void *address;
  size_t bytes;
};

int outcomesOf(std::string_view comparison) {
  if (comparison == "!=")
    return ACC2CUDA_LESS | ACC2CUDA_GREATER | ACC2CUDA_UNORDERED;
  return (comparison.starts_with('<') ? ACC2CUDA_LESS : 0) |
         (comparison.starts_with('>') ? ACC2CUDA_GREATER : 0) |
         (comparison.ends_with('=') ? ACC2CUDA_EQUAL : 0);
}

/// Counts a step. What may be cancelled is a small part of the steps so far.
bool isSteady(Futures &futures, History::Test &test) {
  History &history = futures.history;
  const uint64_t otherWork = futures.device.operations - history.launches + history.interruptions;
  const uint64_t inStep = history.launches - std::exchange(test.launches, history.launches);
  const bool repeats = std::exchange(test.otherWork, otherWork) == otherWork && inStep != 0;
  test.steadySteps = repeats ? test.steadySteps + 1 : 0;
  if (test.steadySteps < fewestSteadySteps) {
    history.launchesSent = history.launches;
    return false;
  }
  const uint64_t steps =
      std::min(std::bit_floor(test.steadySteps / 4), mostLaunchesAtOnce / inStep);
  history.isSendDue |= history.launches - history.launchesSent >= steps * inStep;
  return true;
}

/// Whether the loop goes on, as far as is known.
bool passes(Futures &futures, int test, const acc2cuda_operation &check, double left, double right,
            std::span<const Variable> variables) {
  futures.pollGuesses();
  if (futures.isWrong)
    return true;
  const bool mayGuess = isSteady(futures, futures.history.tests[static_cast<size_t>(test)]);
  if (const auto number = mayGuess ? futures.addOperation(check, left, right) : std::nullopt) {
    Guess &guess = futures.guesses.emplace_back(*number, test);
    for (size_t i = 0; i < variables.size(); ++i)
      std::memcpy(&guess.restored[i], variables[i].address, variables[i].bytes);
    futures.checkGuessesBefore(*number - std::min(*number, oldestFuture));
    return true;
  }
  futures.checkGuessesBefore(futures.nextNumber());
  return futures.isWrong ||
         detail::carry_out(check, futures.fetch(left), futures.fetch(right)) == 0;
}

void rewind(Futures &futures, std::span<const Variable> variables) {
  for (size_t i = 0; i < variables.size(); ++i)
    std::memcpy(variables[i].address, &futures.guesses.front().restored[i], variables[i].bytes);
  futures.resume();
}

} // namespace
} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

int acc2cuda_guess(int test, int expected, double left, const char *comparison, double right,
                   int count, ...) {
  const acc2cuda_operation check = {
      .kind = ACC2CUDA_CHECK,
      .wrong_outcomes =
          static_cast<short>(expected != 0 ? ~outcomesOf(comparison) : outcomesOf(comparison))};
  const int ends = expected != 0 ? 0 : 1;
  Futures *futures = Futures::ofThread();
  if (!futures)
    return acc2cuda::detail::carry_out(check, left, right) == 0 ? expected : ends;

  std::array<Variable, ACC2CUDA_MOST_RESTORED> room = {};
  const std::span variables = std::span(room).first(static_cast<size_t>(count));
  va_list arguments;
  va_start(arguments, count);
  for (Variable &each : variables)
    each = {va_arg(arguments, void *), va_arg(arguments, size_t)};
  va_end(arguments);

  if (!passes(*futures, test, check, left, right, variables))
    return ends;
  if (!futures->isWrong || futures->guesses.front().test != test)
    return expected;
  rewind(*futures, variables);
  return ends;
}

int acc2cuda_follow_test(int test, int condition) {
  Futures *futures = Futures::ofThread();
  if (!futures)
    return condition;
  bool &outcome = futures->history.tests[static_cast<size_t>(test)].outcome;
  if (outcome != (condition != 0)) {
    futures->checkGuessesBefore(futures->nextNumber());
    if (!futures->isWrong) {
      outcome = !outcome;
      ++futures->history.interruptions;
    }
  }
  return outcome ? 1 : 0;
}

// Launches go here, not at the guess, since arithmetic for the last kernel may follow that. The
// host then waits for the batch before, so that the device has one to work on and no more.
acc2cuda_guard acc2cuda_guard_for(acc2cuda_region *region, acc2cuda_shape shape) {
  Futures *futures = Futures::ofThread();
  if (!futures)
    return {};
  History &history = futures->history;
  Device &device = *region->state->device;
  if (std::exchange(history.isSendDue, false) && !futures->guesses.empty()) {
    device.sendLaunches();
    history.launchesSent = history.launches;
    futures->checkGuessesBefore(
        std::exchange(history.firstUnsent, futures->guesses.back().number + 1));
  }
  uint64_t threads = 1;
  for (size_t axis = 0; axis < 3; ++axis)
    threads *= uint64_t{shape.grid[axis]} * shape.block[axis];
  history.interruptions += threads > mostWaves * device.properties.threads() ? 1 : 0;
  ++history.launches;
  if (futures->guesses.empty())
    return {};
  const uint64_t first = futures->guesses.front().number;
  return {&futures->slots()->wrong_guess, first, futures->guesses.back().number + 1 - first};
}
