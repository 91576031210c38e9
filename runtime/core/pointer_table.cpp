// Parses each table of pointers once.

#include "core/pointer_table.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <sstream>
#include <string_view>

namespace acc2cuda::runtime {
namespace {

using Layouts = std::vector<PointerLayout>;

Slot readSlot(const std::string &text, const Layouts &layouts) {
  static const std::map<std::string_view, Slot::Kind> &kinds =
      *new std::map<std::string_view, Slot::Kind>{
          {"vector", Slot::Kind::Vector},   {"counted", Slot::Kind::Counted},
          {"unread", Slot::Kind::Unread},   {"class", Slot::Kind::Class},
          {"pointer", Slot::Kind::Pointer}, {"array", Slot::Kind::Array},
          {"bound", Slot::Kind::Bound},     {"copied", Slot::Kind::Copied}};
  std::istringstream words(text);
  Slot slot;
  std::string word;
  words >> slot.name >> slot.offset >> word;
  if (slot.name == "-")
    slot.name.clear();
  slot.kind = kinds.at(word);
  if (slot.kind == Slot::Kind::Array)
    words >> slot.count;
  if (slot.kind == Slot::Kind::Counted)
    words >> slot.countOffset >> slot.elementBytes;
  while (words >> word) {
    slot.isTerminated |= word == "terminated";
    slot.isOne |= word == "one";
    slot.isIndexed |= word == "indexed";
    slot.isEnd |= word == "end";
    slot.isWritten |= word == "written";
    slot.isAssigned |= word == "assigned";
    slot.isUnseen |= word == "unseen";
    if (size_t number = 0; word == "of" && words >> number)
      slot.target = &layouts.at(number);
  }
  return slot;
}

void readLayouts(std::string_view table, Layouts &layouts) {
  layouts.resize(static_cast<size_t>(std::ranges::count(table, ';')) + 1);
  std::istringstream all{std::string(table)};
  for (PointerLayout &layout : layouts) {
    std::string text;
    std::getline(all, text, ';');
    std::istringstream parts(text);
    parts >> layout.size;
    parts.ignore();
    while (std::getline(parts, text, ',')) {
      const Slot slot = readSlot(text, layouts);
      (slot.kind == Slot::Kind::Class ? layout.classes : layout.slots).push_back(slot);
    }
    std::ranges::stable_sort(layout.slots, {}, &Slot::kind);
  }
}

} // namespace

const PointerLayout &readPointerTable(const char *table) {
  static std::mutex &mutex = *new std::mutex;
  static auto &known = *new std::map<const char *, Layouts>;
  const std::scoped_lock lock(mutex);
  Layouts &layouts = known[table];
  if (layouts.empty())
    readLayouts(table, layouts);
  return layouts.front();
}

} // namespace acc2cuda::runtime
