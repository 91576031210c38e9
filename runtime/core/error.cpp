// Formats errors and ends the program after one.

#include "core/error.h"

#include "core/events.h"
#include "core/places.h"
#include "core/region.h"

#include <atomic>
#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <thread>

namespace acc2cuda::runtime {
namespace {

std::atomic<bool> someThreadFails = false;
thread_local bool thisThreadFails = false;
std::atomic<ErrorRoutine> errorRoutine = nullptr;
std::atomic<int> failureStatus = EXIT_FAILURE;

/// The first line gets the location, and the others are indented below it.
std::string locate(const std::string &message) {
  const Region *region = thisThread.innermost;
  const Site site = region ? region->site : Site{};
  std::string text = "acc2cuda: ";
  if (site.file)
    text += format("%s:%d: ", site.file, site.line);
  else if (const Place place = placeOf(site); !place.file.empty() || !place.function.empty())
    text += (place.file.empty() ? place.function : place.name()) + ": ";
  text += "error: ";
  if (site.file && site.function)
    text += format("in '%s' in %s: ", site.directive, site.function);
  else if (region)
    text += format(site.file ? "in '%s': " : "in %s: ", site.directive);
  for (const char c : message)
    text += c == '\n' ? std::string("\n  ") : std::string(1, c);
  return text;
}

void flushOutput() {
  // An older libstdc++ than that of the headers has not made them yet.
  const std::ios_base::Init streams;
  std::cout.flush();
  std::clog.flush();
  std::fflush(nullptr);
}

/// Static destructors do not run: they may hold directives, or join threads that wait for a lock
/// which the failing thread holds.
[[noreturn]] void leave() {
  flushOutput();
  std::_Exit(failureStatus);
}

} // namespace

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): so the compiler checks each pattern
std::string format(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  std::string text(static_cast<size_t>(std::vsnprintf(nullptr, 0, pattern, arguments)), '\0');
  va_end(arguments);
  va_start(arguments, pattern);
  std::vsnprintf(text.data(), text.size() + 1, pattern, arguments);
  va_end(arguments);
  return text;
}

std::string describe(const Site &site) {
  if (site.file)
    return format("'%s' at %s:%d", site.directive, site.file, site.line);
  const Place place = placeOf(site);
  if (!place.file.empty())
    return site.directive + (" at " + place.name());
  return site.directive + (place.function.empty() ? "" : " in " + place.function);
}

std::string describeData(const char *name) {
  return name == unnamed ? "the data" : format("'%s'", name);
}

void setErrorRoutine(ErrorRoutine routine) { errorRoutine = routine; }

void setFailureStatus(int status) { failureStatus = status; }

void fail(acc_error_t code, const std::string &message, size_t deviceCode) {
  if (thisThreadFails)
    leave();
  thisThreadFails = true;
  if (someThreadFails.exchange(true)) {
    // The first thread reports and exits, unless its callbacks wait for this one.
    std::this_thread::sleep_for(std::chrono::seconds(5));
    leave();
  }
  std::string text = locate(message);
  flushOutput();
  std::fprintf(stderr, "%s\n", text.c_str());
  emitError(code, text.c_str(), deviceCode);
  if (const ErrorRoutine routine = errorRoutine)
    routine(text.data());
  endProgram();
  leave();
}

void warn(const std::string &message) {
  std::fprintf(stderr, "acc2cuda: warning: %s\n", message.c_str());
}

bool failing() { return someThreadFails.load(std::memory_order_relaxed); }

} // namespace acc2cuda::runtime
