// Compares two copies of some data, number by number, as the data's type says.

#ifndef ACC2CUDA_RUNTIME_CORE_LAYOUT_H
#define ACC2CUDA_RUNTIME_CORE_LAYOUT_H

#include <cstddef>
#include <cstdint>
#include <istream>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace acc2cuda::runtime {

struct Part;

/// One element of an array. A size of 0 means that the type is unknown.
struct Layout {
  size_t size = 0;
  std::vector<Part> parts;
};

/// `count` values in a row, of `bytes` each.
struct Part {
  enum class Kind : uint8_t { Signed, Unsigned, Real, Pointer, Bytes };

  Kind kind = Kind::Bytes;
  size_t bytes = 0;
  size_t count = 1;
  size_t offset = 0;
  /// Such as ".x", or nothing.
  std::string name;
  /// What a pointer leads to.
  Layout target;
};

/// The text has the form that acc2cuda_compare_as describes.
Layout readLayout(std::istream &text);

struct Difference {
  /// The first value that differs, such as "element 17, member .x".
  std::string where;
  std::string onDevice;
  std::string onHost;
  /// 0 for integers.
  double tolerance = 0;
  /// How many values differ.
  size_t count = 0;
};

/// Compares what each side made of `before`, which begins `start` bytes after element 0 of its
/// array. Pointers are not compared.
std::optional<Difference> findDifference(const Layout &layout, ptrdiff_t start,
                                         std::span<const std::byte> before,
                                         std::span<const std::byte> device,
                                         std::span<const std::byte> host);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_LAYOUT_H
