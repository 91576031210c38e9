// Works out a dynamic_cast for one class of object, from the Itanium ABI's type information.

#include "Steps.h"

#include "llvm/Analysis/ConstantFolding.h"

#include <deque>
#include <set>

using namespace llvm;

namespace acc2cuda {
namespace {

constexpr std::int64_t WordBytes = 8;

/// An object, or one of its bases.
struct Subobject {
  const Value *Class;
  std::int64_t Offset;
  /// Every way that leads here from the whole object is listed apart.
  const Subobject *Heir;
  bool IsPublic;
};

class Hierarchy {
public:
  Hierarchy(GlobalVariable &Table, const Value &Source) : Table(Table), Source(Source) {}

  /// Fails if another file has the type information of a class that matters.
  bool add(const Subobject &Part) {
    const Subobject &Added = Parts.emplace_back(Part);
    const auto *Info = dyn_cast<GlobalVariable>(Part.Class);
    if (Info == nullptr || !Info->hasInitializer())
      return Part.Class == &Source;
    // After a table and a name come nothing, one base, or flags, a count and pairs.
    const Constant &Fields = *Info->getInitializer();
    if (Fields.getNumOperands() == 3)
      return add({Fields.getOperand(2), Part.Offset, &Added, true});
    for (unsigned At = 4; At < Fields.getNumOperands(); At += 2) {
      const std::int64_t Bits = cast<ConstantInt>(Fields.getOperand(At + 1))->getSExtValue();
      const std::int64_t Offset =
          (Bits & 1) != 0 ? numberAt(pointOf(Part.Offset) + (Bits >> 8)) : Bits >> 8;
      if (!add({Fields.getOperand(At), Part.Offset + Offset, &Added, (Bits & 2) != 0}))
        return false;
    }
    return true;
  }

  /// The offset in the whole object of what the cast of the base at From gives, or -1.
  std::int64_t find(std::int64_t From, const Value &Target) const {
    std::set<std::int64_t> Around;
    std::set<std::int64_t> All;
    bool SeesSource = false;
    bool SeesTarget = false;
    for (const Subobject &Each : Parts) {
      const bool IsSource = Each.Class == &Source && Each.Offset == From;
      const Subobject *Outer = &Each;
      for (; Outer->IsPublic; Outer = Outer->Heir)
        if (IsSource && Outer->Heir->Class == &Target)
          Around.insert(Outer->Heir->Offset);
      if (Each.Class == &Target)
        All.insert(Each.Offset);
      SeesSource |= IsSource && Outer->Heir == nullptr;
      SeesTarget |= Each.Class == &Target && Outer->Heir == nullptr;
    }
    if (Around.size() == 1)
      return *Around.begin();
    return SeesSource && SeesTarget && All.size() == 1 ? *All.begin() : -1;
  }

  Constant *wordAt(std::int64_t Offset) const {
    return ConstantFoldLoadFromConst(Table.getInitializer(), Table.getType(), APInt(64, Offset),
                                     Table.getDataLayout());
  }

  std::int64_t numberAt(std::int64_t Offset) const {
    const Constant *Word = wordAt(Offset);
    return Word->isNullValue() ? 0 : cast<ConstantInt>(Word->getOperand(0))->getSExtValue();
  }

private:
  /// Where in the table the base at an offset points.
  std::int64_t pointOf(std::int64_t Offset) const {
    std::int64_t Point = 2 * WordBytes;
    while (wordAt(Point - WordBytes) != Parts.front().Class ||
           numberAt(Point - (2 * WordBytes)) != -Offset)
      Point += WordBytes;
    return Point;
  }

  GlobalVariable &Table;
  const Value &Source;
  std::deque<Subobject> Parts;
};

} // namespace

std::vector<DynamicCast> dynamicCastsWith(GlobalVariable &Table, const Value &Source,
                                          const Value &Target) {
  std::vector<DynamicCast> Found;
  const auto Bytes =
      static_cast<std::int64_t>(Table.getDataLayout().getTypeAllocSize(Table.getValueType()));
  for (std::int64_t Point = 2 * WordBytes; Point <= Bytes; Point += WordBytes) {
    Hierarchy Classes(Table, Source);
    const Constant *Whole = Classes.wordAt(Point - WordBytes);
    if (!Whole->getName().starts_with("_ZTI") || !Classes.add({Whole, 0, nullptr, false}))
      continue;
    const std::int64_t From = -Classes.numberAt(Point - (2 * WordBytes));
    const std::int64_t To = Classes.find(From, Target);
    Found.push_back(
        {static_cast<std::uint64_t>(Point), To >= 0 ? std::optional(To - From) : std::nullopt});
  }
  return Found;
}

} // namespace acc2cuda
