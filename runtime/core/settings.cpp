// Reads environment variables, and keeps the requests of the program's files.

#include "core/settings.h"

#include "acc2cuda/host.h"
#include "acc2cuda/requests.h"
#include "core/error.h"

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdlib>
#include <sched.h>
#include <strings.h>
#include <thread>

namespace acc2cuda::runtime {

std::string environmentText(const std::string &name) {
  const char *value = std::getenv(name.c_str());
  if (name.starts_with("ACC_"))
    for (const char *prefix : {"NVCOMPILER_", "NV_", "PGI_"})
      if (!value)
        value = std::getenv((prefix + name).c_str());
  const std::string text = value ? value : "";
  const char *const blanks = " \t\r\n";
  const size_t first = text.find_first_not_of(blanks);
  if (first == std::string::npos)
    return "";
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::optional<int> environmentNumber(const std::string &name, int least) {
  const std::string text = environmentText(name);
  if (text.empty())
    return std::nullopt;
  char *end = nullptr;
  const long long value = std::strtoll(text.c_str(), &end, text.starts_with("0x") ? 16 : 10);
  if (*end != '\0' || value < least || value > INT_MAX)
    fail(acc_error_invalid_argument,
         format("%s is '%s'; set it to a whole number that is at least %d", name.c_str(),
                text.c_str(), least));
  return static_cast<int>(value);
}

std::optional<size_t> environmentBytes(const std::string &name) {
  const std::string text = environmentText(name);
  if (text.empty())
    return std::nullopt;
  char *unit = nullptr;
  const long long count = std::strtoll(text.c_str(), &unit, 10);
  int shift = 0;
  for (const std::string prefix : {"", "K", "M", "G"}) {
    if ((strcasecmp(unit, prefix.c_str()) == 0 || strcasecmp(unit, (prefix + "B").c_str()) == 0) &&
        count > 0 && count < LLONG_MAX >> shift)
      return static_cast<size_t>(count) << shift;
    shift += 10;
  }
  fail(acc_error_invalid_argument,
       format("NV_%s is '%s'; set it to a size such as 65536, 64KB or 2GB", name.c_str(),
              text.c_str()));
}

int availableCores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0)
    return CPU_COUNT(&cores);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

namespace {

// OpenMP's runtime may bind the main thread to one core once it starts.
const int coresAtStart = availableCores();

constinit std::atomic<int> requested = 0;

} // namespace

bool isRequested(int request) { return (requested.load(std::memory_order_relaxed) & request) != 0; }

} // namespace acc2cuda::runtime

void acc2cuda_request(int requests) { acc2cuda::runtime::requested |= requests; }

int acc2cuda_cores() {
  using namespace acc2cuda::runtime;
  static const int cores =
      environmentNumber("ACC_NUM_CORES", 1).value_or(std::max(coresAtStart, availableCores()));
  return cores;
}
