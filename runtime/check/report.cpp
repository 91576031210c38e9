// Finds lines with addr2line, and keeps count of what has been reported.

#include "check/report.h"

#include "core/settings.h"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <execinfo.h>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <link.h>
#include <set>
#include <span>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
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

/// Nothing if the program cannot be run.
std::string outputOf(std::vector<std::string> command) {
  std::array<int, 2> ends = {};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return "";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::vector<char *> words;
  for (std::string &word : command)
    words.push_back(word.data());
  words.push_back(nullptr);
  pid_t child = 0;
  const bool started =
      posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output;
  std::array<char, 4096> buffer = {};
  for (ssize_t count = 0; (count = read(ends[0], buffer.data(), buffer.size())) > 0;)
    output.append(buffer.data(), static_cast<size_t>(count));
  close(ends[0]);
  if (started)
    waitpid(child, nullptr, 0);
  return output;
}

std::string shortened(const std::string &file) {
  std::error_code ignored;
  const std::filesystem::path path = std::filesystem::path(file).lexically_normal();
  const std::string relative = path.lexically_relative(std::filesystem::current_path(ignored));
  return relative.empty() || relative.starts_with("..") ? path.string() : relative;
}

/// The program or a shared library, and how far from its own addresses it was loaded.
struct Module {
  std::string file;
  Address shift = 0;
};

Module moduleAt(Address code) {
  std::pair<Address, Module> search = {code, {}};
  dl_iterate_phdr(
      [](dl_phdr_info *info, size_t /*size*/, void *argument) {
        auto &[wanted, found] = *static_cast<std::pair<Address, Module> *>(argument);
        for (const auto &segment : std::span(info->dlpi_phdr, info->dlpi_phnum))
          if (segment.p_type == PT_LOAD &&
              wanted - info->dlpi_addr - segment.p_vaddr < segment.p_memsz)
            found = {*info->dlpi_name ? info->dlpi_name : format("/proc/%d/exe", getpid()),
                     info->dlpi_addr};
        return 0;
      },
      &search);
  return search.second;
}

/// The line of a call, and those of the calls that it was inlined into.
std::vector<Place> linesOf(Address code) {
  const Module module = moduleAt(code);
  std::istringstream output(
      outputOf({"addr2line", "-i", "-e", module.file, format("%#zx", code - 1 - module.shift)}));
  std::vector<Place> places;
  for (std::string line; std::getline(output, line);)
    if (const size_t colon = line.rfind(':'); colon != std::string::npos)
      if (const long number = std::strtol(&line[colon + 1], nullptr, 10); number > 0)
        places.push_back({line.substr(0, colon), static_cast<int>(number)});
  return places;
}

bool isUsers(const std::string &file) {
  const std::string path = std::filesystem::path(file).lexically_normal();
  const auto holds = [&](const char *part) { return path.find(part) != std::string::npos; };
  return !path.starts_with("/usr/include/") && !holds("/include/c++/") &&
         !holds("/acc2cuda/device/") && !path.ends_with("/acc2cuda/host.h");
}

/// Runs after the program's own destructors. A forked child leaves its parent's mistakes alone.
[[gnu::destructor(101)]] void failAtExit() {
  const size_t count = history().headings.size();
  if (count == 0 || history().process != getpid())
    return;
  std::cout.flush();
  std::fflush(nullptr);
  std::fprintf(stderr, "acc2cuda: -acc-check found %zu mistake%s%s\n", count, count == 1 ? "" : "s",
               count >= mostReports ? ", and then stopped looking" : "");
  std::_Exit(EXIT_FAILURE);
}

} // namespace

std::string Place::name() const {
  return file.empty() ? "an unknown line" : format("%s:%d", shortened(file).c_str(), line);
}

std::string Place::text() const {
  std::ifstream source(file);
  std::string found;
  for (int number = 0; number < line; ++number)
    if (!std::getline(source, found))
      return "";
  return found.erase(0, found.find_first_not_of(" \t"));
}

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
      if (isUsers(place.file))
        return place;
      if (innermost.file.empty())
        innermost = place;
    }
  return innermost;
}

Place placeOf(const Site &site) { return {site.file ? site.file : "", site.line}; }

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
