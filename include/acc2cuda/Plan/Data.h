// The plan of data: what a directive maps, and what use_device stands for.

#ifndef ACC2CUDA_PLAN_DATA_H
#define ACC2CUDA_PLAN_DATA_H

#include "acc2cuda/Plan/Kernel.h"

namespace acc2cuda {

enum class DataForm : std::uint8_t {
  /// The object that Base names.
  Object,
  /// Elements of the array, pointer or container Base.
  Section,
  /// Whatever mapping the pointer Base leads into.
  Pointee,
  /// What the mapped members of the struct at the pointer Base leave out, if any are mapped.
  RestOfStruct,
  /// No data: kernels may write through the pointer Base, into what other items only copy in.
  WrittenThrough,
  /// The pointers that kernels load from the variable Base, and from what they lead to.
  StoredPointers,
  /// No data: the second of Dimensions, which kernels touch, must lie in the first, a private one.
  PrivateSection,
  /// No data: kernels keep to Dimensions from the stored pointers called Name, whose elements are
  /// as large as those of Base.
  StoredBounds,
  /// No data: none of Pointers may lead to the number Base.
  LoneScalar,
};

/// One variable of a data clause, written or implied.
struct DataItem {
  ClauseKind Action = ClauseKind::Copy;
  Modifiers Has;
  DataForm Form = DataForm::Object;
  /// As the user wrote it, for messages.
  std::string Name;
  /// An expression for the host, and its type.
  std::string Base;
  const Type *BaseType = nullptr;
  std::vector<Dimension> Dimensions;
  /// Base is a pointer that may itself be on the device.
  bool Attaches = false;
  bool IsImplicit = false;
  /// It is expected to move nothing: a clause around the construct names it, or it only attaches.
  bool IsCovered = false;
  bool IsResult = false;
  /// Its bounds are inferred, and may lie outside the array.
  bool MayOverrun = false;
  /// Its bounds are inferred, and kernels surely touch both ends.
  bool IsExact = false;
  /// Kernels store to all of it, so the copy back undoes nothing that the host may store meanwhile.
  bool IsAllWritten = false;
  /// PointerSummary::Table, for StoredPointers; LoneScalar::Pointers, with spaces between.
  std::string Pointers;
  /// How many pointers lead to the data. A struct must arrive before what it points to.
  unsigned Depth = 0;
};

/// A struct of which clauses name members, in the host's words. They keep their places in it.
struct StructOfMembers {
  std::string Address;
  std::string Bytes;

  friend bool operator==(const StructOfMembers &, const StructOfMembers &) = default;
};

/// "copyin(a[0:n])".
std::string describe(const DataItem &Item);

} // namespace acc2cuda

#endif // ACC2CUDA_PLAN_DATA_H
