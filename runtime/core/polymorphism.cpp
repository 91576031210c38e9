// Reads the two words before a table of virtual functions.

#include "core/polymorphism.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <map>
#include <memory>
#include <mutex>

namespace acc2cuda::runtime {
namespace {

/// Tables, type information and names all lie in the program or its libraries.
bool isInImage(Address address) {
  Dl_info found;
  return dladdr(pointerTo(address), &found) != 0;
}

std::optional<DynamicType> read(Address table) {
  constexpr size_t word = sizeof(Address);
  if (table % word != 0 || !isInImage(table - (2 * word)))
    return std::nullopt;
  const Address info = loadPointer(table - word);
  if (!isInImage(info) || !isInImage(loadPointer(info + word)))
    return std::nullopt;
  return DynamicType{static_cast<const std::type_info *>(pointerTo(info))->name(),
                     static_cast<ptrdiff_t>(loadPointer(table - (2 * word)))};
}

} // namespace

std::optional<DynamicType> dynamicTypeOf(Address table) {
  static std::mutex &mutex = *new std::mutex;
  static auto &known = *new std::map<Address, DynamicType>;
  const std::scoped_lock lock(mutex);
  if (const auto found = known.find(table); found != known.end())
    return found->second;
  const std::optional<DynamicType> type = read(table);
  if (type)
    known[table] = *type;
  return type;
}

std::string describeClass(Address table) {
  const std::optional<DynamicType> type = dynamicTypeOf(table);
  return type ? "the class '" + demangled(type->name) + "'" : "an unknown class";
}

std::string demangled(std::string_view name) {
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(std::string(name).c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : std::string(name);
}

} // namespace acc2cuda::runtime
