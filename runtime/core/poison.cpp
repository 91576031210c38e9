// Remembers which directives were given poisoned pointers, since a GPU does not say what address a
// kernel faulted on.

#include "core/poison.h"

namespace acc2cuda::runtime {
namespace {

struct Notes {
  std::mutex mutex;
  /// By the directive's file and line.
  std::map<std::pair<const char *, int>, std::set<std::string>> pointers;
};

Notes &notes() {
  static Notes &instance = *new Notes;
  return instance;
}

} // namespace

void notePoison(Region &region, const std::string &pointer) {
  constexpr size_t mostListed = 8;
  region.shareMemory();
  const std::scoped_lock lock(notes().mutex);
  std::set<std::string> &names = notes().pointers[{region.site.file, region.site.line}];
  if (names.size() < mostListed)
    names.insert(pointer);
}

std::string describePoison(const Site &site) {
  const std::scoped_lock lock(notes().mutex);
  std::string text;
  for (const std::string &name : notes().pointers[{site.file, site.line}])
    text += format("\n  it may have followed '%s', whose data is not present; name that data with "
                   "its length in a data clause, or build with -gpu=managed",
                   name.c_str());
  return text;
}

} // namespace acc2cuda::runtime
