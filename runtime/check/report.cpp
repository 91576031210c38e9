// Finds the user's line among the calls under way, and keeps count of what has been reported.

#include "check/report.h"

#include "core/settings.h"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <execinfo.h>
#include <iostream>
#include <set>
#include <sstream>
#include <unistd.h>

namespace acc2cuda::check {
namespace {

constexpr size_t mostReports = 20;

/// Never destroyed, because the program's static destructors are checked too.
struct History {
  std::set<std::pair<Mistake, Address>> instructions;
  std::set<std::string> headings;
  pid_t process = 0;
};

History &history() {
  static History &instance = *new History;
  return instance;
}

/// What ACC2CUDA_CHECK_IGNORE calls each Mistake.
constexpr std::array<std::string_view, 8> kindNames = {"stale",  "stale",   "wait",     "unwritten",
                                                       "bounds", "pointer", "conflict", "wait"};

/// Kinds of mistake, and places such as solver.c:12.
const std::vector<std::string> &ignored() {
  static const auto &items = *[] {
    auto *found = new std::vector<std::string>;
    std::istringstream list(environmentText("ACC2CUDA_CHECK_IGNORE"));
    for (std::string item; std::getline(list, item, ',');) {
      if (item.find(':') == std::string::npos && std::ranges::count(kindNames, item) == 0)
        fail(acc_error_invalid_argument,
             format("ACC2CUDA_CHECK_IGNORE has '%s'\nits items are FILE:LINE, stale, wait, "
                    "unwritten, bounds, pointer and conflict",
                    item.c_str()));
      found->push_back(item);
    }
    return found;
  }();
  return items;
}

bool isUsers(const std::string &file) {
  const std::string path = realPath(file);
  const auto holds = [&](const char *part) { return path.find(part) != std::string::npos; };
  return !path.starts_with("/usr/include/") && !holds("/include/c++/") &&
         !holds("/acc2cuda/device/") && !path.ends_with("/acc2cuda/host.h");
}

/// Runs after the program's own destructors. A forked child leaves its parent's mistakes alone.
[[gnu::destructor(101)]] void failAtExit() {
  const size_t count = history().headings.size();
  if (count == 0 || history().process != getpid())
    return;
  const std::ios_base::Init streams;
  std::cout.flush();
  std::fflush(nullptr);
  std::fprintf(stderr, "acc2cuda: -acc-check found %zu mistake%s%s\n", count, count == 1 ? "" : "s",
               count >= mostReports ? ", and then stopped looking" : "");
  std::_Exit(EXIT_FAILURE);
}

} // namespace

std::vector<Address> callsAt(Address code) {
  std::array<void *, 32> frames = {};
  std::vector<Address> calls = {code};
  bool passed = false;
  for (int i = 0, count = backtrace(frames.data(), frames.size()); i < count; ++i) {
    if (passed)
      calls.push_back(addressOf(frames[i]));
    passed |= addressOf(frames[i]) == code;
  }
  return calls;
}

Place placeOf(const std::vector<Address> &calls) {
  Place innermost;
  for (const Address code : calls)
    for (const Place &place : linesOf(code)) {
      if (place.file.empty())
        continue;
      if (isUsers(place.file))
        return place;
      if (innermost.file.empty())
        innermost = place;
    }
  return innermost;
}

bool isNews(Mistake kind, Address code) {
  return history().headings.size() < mostReports &&
         history().instructions.emplace(kind, code).second &&
         std::ranges::count(ignored(), kindNames.at(static_cast<size_t>(kind))) == 0;
}

void report(const Place &place, const std::string &what, const std::vector<std::string> &details) {
  std::string text =
      "acc2cuda: " + (place.file.empty() ? "" : place.name() + ": ") + "error: " + what;
  const auto isHere = [&](const std::string &item) {
    return format("/%s:%d", place.file.c_str(), place.line).ends_with("/" + item);
  };
  if (std::ranges::any_of(ignored(), isHere) || !history().headings.insert(text).second)
    return;
  history().process = getpid();
  if (const std::string line = place.text(); !line.empty())
    text += format("\n  %d | %s", place.line, line.c_str());
  for (const std::string &detail : details)
    if (!detail.empty())
      text += "\n  " + detail;
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", text.c_str());
}

} // namespace acc2cuda::check
