// Asks addr2line for places.

#include "core/places.h"

#include "core/polymorphism.h"

#include <array>
#include <climits>
#include <cstdlib>
#include <dlfcn.h>
#include <fcntl.h>
#include <fstream>
#include <link.h>
#include <map>
#include <mutex>
#include <span>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

namespace acc2cuda::runtime {
namespace {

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
  const std::string path = realPath(file);
  const std::string here = realPath(".") + "/";
  return path.starts_with(here) ? path.substr(here.size()) : path;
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

std::vector<Place> lookUp(Address code) {
  const Module module = moduleAt(code);
  std::istringstream output(
      outputOf({"addr2line", "-Cfi", "-e", module.file, format("%#zx", code - 1 - module.shift)}));
  std::vector<Place> places;
  for (std::string function, line; std::getline(output, function) && std::getline(output, line);) {
    Place &place = places.emplace_back();
    if (function != "??")
      place.function = function;
    const size_t colon = line.rfind(':');
    if (const long number = std::strtol(&line[colon + 1], nullptr, 10); number > 0)
      place = {line.substr(0, colon), static_cast<int>(number), place.function};
  }
  return places;
}

} // namespace

std::string realPath(const std::string &file) {
  char real[PATH_MAX];
  return realpath(file.c_str(), real) ? real : file;
}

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

const std::vector<Place> &linesOf(Address code) {
  // Never destroyed, since the program's static destructors may fail too.
  static auto &mutex = *new std::mutex;
  static auto &known = *new std::map<Address, std::vector<Place>>;
  const std::scoped_lock lock(mutex);
  const auto [entry, isNew] = known.try_emplace(code);
  if (isNew)
    entry->second = lookUp(code);
  return entry->second;
}

std::string functionAt(Address code) {
  if (Dl_info found; dladdr(pointerTo(code), &found) != 0 && addressOf(found.dli_saddr) == code)
    return std::string_view(found.dli_sname).starts_with("_Z") ? demangled(found.dli_sname)
                                                               : found.dli_sname;
  const std::vector<Place> &places = linesOf(code + 1);
  return places.empty() ? "" : places.back().function;
}

Place placeOf(const Site &site) {
  if (site.file)
    return {site.file, site.line, site.function ? site.function : ""};
  if (!site.caller)
    return {};
  const std::vector<Place> &places = linesOf(addressOf(site.caller));
  return places.empty() ? Place() : places.front();
}

} // namespace acc2cuda::runtime
