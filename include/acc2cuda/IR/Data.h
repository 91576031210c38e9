// The data that a directive maps, and the host's private copies.

#ifndef ACC2CUDA_IR_DATA_H
#define ACC2CUDA_IR_DATA_H

#include "acc2cuda/HostExpr/HostExpr.h"

namespace acc2cuda {

/// `[Start:Length]`.
struct Dimension {
  HostExpr Start;
  HostExpr Length;
  /// The dimension before holds pointers to the rows of this one.
  bool IsIndirect = false;
  /// Both are constants, which device code can name too.
  bool IsConstant = false;
};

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
  HostExpr Base;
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

/// A variable that host code in a region must not share with the code around it.
struct HostCopy {
  const Variable *Var = nullptr;
  bool IsInitialised = false;
  std::optional<Dimension> Section;
};

} // namespace acc2cuda

#endif // ACC2CUDA_IR_DATA_H
