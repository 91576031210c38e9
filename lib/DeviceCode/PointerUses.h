// What device code does with the pointers that variables, members and elements hold.
//
// A member stands for that member of every object, and an element for all elements of its type.
// Uses flow back along copies, arguments and results to where the pointer was loaded.

#ifndef ACC2CUDA_LIB_DEVICECODE_POINTERUSES_H
#define ACC2CUDA_LIB_DEVICECODE_POINTERUSES_H

#include "DevicePasses.h"

namespace acc2cuda {

/// A set of the flags below.
using PointerUse = unsigned;

namespace pointer_use {
constexpr PointerUse Loaded = 1U << 0;
constexpr PointerUse Followed = 1U << 1;
/// It is followed to where it points, or further on.
constexpr PointerUse InPlace = 1U << 2;
constexpr PointerUse Forwards = 1U << 3;
/// It leads to more than one object of its type.
constexpr PointerUse Indexed = 1U << 4;
constexpr PointerUse WrittenThrough = 1U << 5;
constexpr PointerUse Compared = 1U << 6;
constexpr PointerUse Assigned = 1U << 7;
} // namespace pointer_use

/// Where pointers are held: a declaration, a function's result, or the elements of a type.
using Holder = const void *;

inline Holder holderOf(const clang::Decl &D) { return D.getCanonicalDecl(); }
/// For a pointer or a vector that has no name of its own.
Holder holderOf(const clang::ASTContext &AST, clang::QualType Element);

/// What one site does by itself.
struct PointerFacts {
  struct Flow {
    Holder From;
    Holder To;
    /// The uses of To that are uses of From.
    PointerUse Mask;
  };
  std::vector<std::pair<Holder, PointerUse>> Uses;
  std::vector<Flow> Flows;
  /// The holders of the operands of each comparison or difference.
  llvm::DenseMap<const clang::Expr *, llvm::SmallVector<Holder, 2>> Comparisons;
  /// The types that `void` pointers are cast to point to.
  std::vector<std::pair<Holder, clang::QualType>> Casts;
  /// The classes whose objects it takes for ones of a derived class, by a cast or a virtual call.
  std::vector<const clang::CXXRecordDecl *> Bases;
};

PointerFacts pointerFactsOf(const Unit &U, const Site &In);

/// The uses by some sites together.
class PointerUses {
public:
  PointerUses(std::vector<const PointerFacts *> All, TargetFinder &Targets);

  TargetFinder &targets() const { return Targets; }
  PointerUse of(Holder Held) const { return Uses.lookup(Held); }
  /// What a `void` pointer is cast to point to. Null unless that is always one type.
  clang::QualType targetOf(Holder Held) const;
  /// Whether an object of this type may be used as one of a derived class, which is larger.
  bool isTakenForHeir(clang::QualType T) const;
  /// Whether a pointer from one may be compared with one from the other.
  bool areCompared(Holder One, Holder Other) const;

private:
  llvm::SetVector<Holder> reachedFrom(Holder Start) const;

  std::vector<const PointerFacts *> Sites;
  TargetFinder &Targets;
  llvm::DenseMap<Holder, PointerUse> Uses;
  llvm::SetVector<const clang::CXXRecordDecl *> Bases;
  llvm::DenseMap<Holder, llvm::SmallVector<Holder, 2>> Successors;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DEVICECODE_POINTERUSES_H
