// Reads layouts, and decides which differences between two numbers count.

#include "core/layout.h"

#include "core/error.h"
#include "core/settings.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace acc2cuda::runtime {
namespace {

using Kind = Part::Kind;

std::optional<double> chosenTolerance() {
  const std::string text = environmentText("ACC2CUDA_TOLERANCE");
  if (text.empty())
    return std::nullopt;
  char *end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !std::isfinite(value) || value < 0)
    fail(acc_error_invalid_argument,
         format("ACC2CUDA_TOLERANCE is '%s'; set it to a number such as 1e-6, or to 0",
                text.c_str()));
  return value;
}

double toleranceFor(size_t bytes) {
  static const std::optional<double> chosen = chosenTolerance();
  return chosen.value_or(bytes == sizeof(float) ? 1e-4 : 1e-9);
}

template <typename Value> Value load(const std::byte *at, size_t bytes = sizeof(Value)) {
  Value value = 0;
  std::memcpy(&value, at, std::min(bytes, sizeof value));
  return value;
}

double loadReal(const std::byte *at, size_t bytes) {
  if (bytes == sizeof(float))
    return load<float>(at);
  return bytes == sizeof(double) ? load<double>(at) : static_cast<double>(load<long double>(at));
}

/// `scale` is the size of a typical neighbour, which excuses what cancellation leaves of a zero.
bool areClose(double one, double other, size_t bytes, double scale) {
  if (!std::isfinite(one) || !std::isfinite(other))
    return one == other || (std::isnan(one) && std::isnan(other));
  return std::abs(one - other) <=
         toleranceFor(bytes) * std::max({std::abs(one), std::abs(other), scale});
}

/// Small integers look like subnormal numbers, and so have to be equal.
template <typename Real> bool mayBeCloseReals(const std::byte *one, const std::byte *other) {
  return std::memcmp(one, other, sizeof(Real)) == 0 ||
         (std::isnormal(load<Real>(one)) && std::isnormal(load<Real>(other)) &&
          areClose(load<Real>(one), load<Real>(other), sizeof(Real), 0));
}

/// Bytes of unknown type agree where they would as doubles or as floats.
bool bytesAgree(const std::byte *one, const std::byte *other, size_t bytes) {
  for (size_t at = 0; at < bytes;) {
    if (at % sizeof(double) == 0 && bytes - at >= sizeof(double) &&
        mayBeCloseReals<double>(one + at, other + at))
      at += sizeof(double);
    else if (bytes - at >= sizeof(float) && mayBeCloseReals<float>(one + at, other + at))
      at += sizeof(float);
    else
      return bytes - at < sizeof(float) && std::memcmp(one + at, other + at, bytes - at) == 0;
  }
  return true;
}

bool agree(const Part &part, const std::byte *one, const std::byte *other, double scale) {
  if (part.kind == Kind::Real)
    return areClose(loadReal(one, part.bytes), loadReal(other, part.bytes), part.bytes, scale);
  if (part.kind == Kind::Bytes)
    return bytesAgree(one, other, part.bytes);
  return part.kind == Kind::Pointer || std::memcmp(one, other, part.bytes) == 0;
}

std::string spell(const Part &part, const std::byte *at) {
  if (part.kind == Kind::Real)
    return format("%.*g", part.bytes == sizeof(float) ? 9 : 17, loadReal(at, part.bytes));
  if (part.kind == Kind::Bytes || part.bytes > sizeof(uint64_t)) {
    std::string text = "bytes";
    for (size_t i = 0; i < std::min<size_t>(part.bytes, 32); ++i)
      text += format(" %02x", static_cast<unsigned>(at[i]));
    return text;
  }
  const auto bits = load<uint64_t>(at, part.bytes);
  const size_t unused = 8 * (sizeof bits - part.bytes);
  return part.kind == Kind::Signed ? std::to_string(static_cast<int64_t>(bits << unused) >> unused)
                                   : std::to_string(bits);
}

/// Calls `visit(element, number, offset)` for each value of a part that lies within the bytes.
template <typename Visit>
void forEachValue(size_t elementBytes, const Part &part, ptrdiff_t start, size_t bytes,
                  Visit visit) {
  const auto size = static_cast<ptrdiff_t>(elementBytes);
  const ptrdiff_t end = start + static_cast<ptrdiff_t>(bytes);
  for (ptrdiff_t element = start / size - 1; element * size < end; ++element)
    for (size_t number = 0; number < part.count; ++number) {
      const ptrdiff_t at =
          element * size - start + static_cast<ptrdiff_t>(part.offset + number * part.bytes);
      if (at >= 0 && static_cast<size_t>(at) + part.bytes <= bytes)
        visit(element, number, static_cast<size_t>(at));
    }
}

/// The median size of the numbers that the host's turn has changed.
double medianSize(const Layout &layout, const Part &part, ptrdiff_t start,
                  std::span<const std::byte> before, std::span<const std::byte> host) {
  std::vector<double> sizes;
  forEachValue(layout.size, part, start, host.size(), [&](ptrdiff_t, size_t, size_t at) {
    if (const double value = loadReal(&host[at], part.bytes);
        std::isfinite(value) && std::memcmp(&host[at], &before[at], part.bytes) != 0)
      sizes.push_back(std::abs(value));
  });
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  return sizes.empty() ? 0 : *middle;
}

std::string describeValue(std::optional<ptrdiff_t> element, const Part &part, size_t number) {
  std::string text = element ? format(", element %td", *element) : "";
  if (!part.name.empty())
    text += ", member " + part.name;
  if (part.count > 1)
    text += format(", part %zu", number);
  return text.erase(0, 2);
}

} // namespace

Layout readLayout(std::istream &text) {
  Layout layout;
  std::string word;
  text >> layout.size >> word;
  while (text >> word && word != "}") {
    Part &part = layout.parts.emplace_back();
    text >> part.bytes >> part.count >> part.offset >> part.name;
    if (part.name == "-")
      part.name.clear();
    if (word == "signed" || word == "unsigned") {
      part.kind = word == "signed" ? Kind::Signed : Kind::Unsigned;
    } else if (word == "real" && part.bytes >= sizeof(float)) {
      part.kind = Kind::Real;
    } else if (word == "pointer") {
      part.kind = Kind::Pointer;
      part.target = readLayout(text);
    }
  }
  return layout;
}

std::optional<Difference> findDifference(const Layout &layout, ptrdiff_t start,
                                         std::span<const std::byte> before,
                                         std::span<const std::byte> device,
                                         std::span<const std::byte> host) {
  if (std::ranges::equal(device, host))
    return std::nullopt;
  if (layout.size == 0) {
    size_t unit = sizeof(double);
    while ((host.size() | static_cast<size_t>(start)) % unit != 0)
      unit /= 2;
    std::optional<Difference> found =
        findDifference({unit, {{.bytes = unit}}}, start, before, device, host);
    if (found)
      found->where += found->where.empty() ? "" : format(", in units of %zu bytes", unit);
    return found;
  }

  Difference first;
  size_t firstAt = SIZE_MAX;
  for (const Part &part : layout.parts) {
    const double scale =
        part.kind == Kind::Real ? medianSize(layout, part, start, before, host) : 0;
    const auto compare = [&](ptrdiff_t element, size_t number, size_t at) {
      if (agree(part, &device[at], &host[at], scale))
        return;
      ++first.count;
      if (at >= firstAt)
        return;
      firstAt = at;
      const bool isAlone = start == 0 && host.size() == layout.size;
      first.where = describeValue(isAlone ? std::nullopt : std::optional(element), part, number);
      first.onDevice = spell(part, &device[at]);
      first.onHost = spell(part, &host[at]);
      first.tolerance = part.kind == Kind::Real ? toleranceFor(part.bytes) : 0;
    };
    forEachValue(layout.size, part, start, host.size(), compare);
  }
  return first.count != 0 ? std::optional(first) : std::nullopt;
}

} // namespace acc2cuda::runtime
