// Prints the calls of -gpu=autocompare, which tell the runtime what to compare and as which types.
// acc2cuda/host.h gives the form of a layout.

#include "Printer.h"

#include "llvm/Support/MathExtras.h"

#include <bit>

namespace acc2cuda {
namespace {

/// How many pointers deep a layout follows, which also ends a type that refers to itself.
constexpr unsigned MaxDepth = 2;
/// An array of more structs than this, within a struct, is left undescribed.
constexpr std::uint64_t MaxRepeats = 16;

const Type *innermost(const Type *T) {
  return T->Kind == TypeKind::Array && T->Element != nullptr ? innermost(T->Element) : T;
}

std::uint64_t alignmentOf(const Type &T) {
  if ((T.Kind == TypeKind::Array || T.Kind == TypeKind::Complex) && T.Element != nullptr)
    return alignmentOf(*T.Element);
  if (T.Fields.empty())
    return T.Size == 0 ? 1
                       : std::min<std::uint64_t>(std::uint64_t{1} << std::countr_zero(T.Size),
                                                 T.isScalar() ? 16 : 8);
  std::uint64_t Largest = 1;
  for (const Field &Each : T.Fields)
    Largest = std::max(Largest, alignmentOf(*Each.Ty));
  return Largest;
}

/// Empty unless the members lie one after another, each aligned as its type asks.
std::vector<std::uint64_t> offsetsOf(const Type &Record) {
  std::vector<std::uint64_t> Offsets;
  std::uint64_t End = 0;
  for (const Field &Each : Record.Fields) {
    Offsets.push_back(llvm::alignTo(End, alignmentOf(*Each.Ty)));
    End = Offsets.back() + Each.Ty->Size;
  }
  if (Record.IsUnion || llvm::alignTo(End, alignmentOf(Record)) != Record.Size)
    Offsets.clear();
  return Offsets;
}

std::string layoutOf(const Type &Whole, unsigned Depth);

std::string partsOf(const Type &Whole, std::uint64_t Offset, const std::string &Name,
                    unsigned Depth) {
  const Type &T = *innermost(&Whole);
  if (T.Size == 0)
    return "";
  const std::uint64_t Count = std::max<std::uint64_t>(Whole.Size / T.Size, 1);
  const auto Part = [&](const std::string &Kind, std::uint64_t Bytes) {
    return " " + Kind + " " + std::to_string(Bytes) + " " + std::to_string(Count * T.Size / Bytes) +
           " " + std::to_string(Offset) + " " + (Name.empty() ? "-" : Name);
  };
  if (T.Kind == TypeKind::Pointer || (T.Kind == TypeKind::Container && !T.IsView))
    return Part("pointer", sizeof(void *)) + " " +
           (Depth < MaxDepth && T.Element != nullptr ? layoutOf(*T.Element, Depth + 1) : "0 { }");
  if (T.Kind <= TypeKind::Integer)
    return Part(T.IsSigned ? "signed" : "unsigned", T.Size);
  if (T.Kind == TypeKind::Floating)
    return Part("real", T.Size);
  if (T.Kind == TypeKind::Complex && T.Element != nullptr && T.Element->Kind == TypeKind::Floating)
    return Part("real", T.Size / 2);
  const std::vector<std::uint64_t> Offsets = offsetsOf(T);
  if (Offsets.empty() || Count > MaxRepeats)
    return Part("bytes", T.Size);
  std::string Text;
  for (std::uint64_t Index = 0; Index < Count; ++Index)
    for (const auto [Each, Within] : llvm::zip(T.Fields, Offsets))
      Text += partsOf(*Each.Ty, Offset + Index * T.Size + Within,
                      Name + (&T != &Whole ? "[" + std::to_string(Index) + "]." : ".") + Each.Name,
                      Depth);
  return Text;
}

std::string layoutOf(const Type &Whole, unsigned Depth) {
  const Type &T = *innermost(&Whole);
  return std::to_string(T.Size) + " {" + partsOf(T, 0, "", Depth) + " }";
}

} // namespace

Lines beginComparison(const Emitter &E, const op::Construct &Op) {
  const std::string Region = "&" + E.region();
  Lines Calls{"acc2cuda_compare(" + Region + ");"};
  for (const Variable *V : Op.HostScalars) {
    const std::string &Name = V->HostName;
    Calls.push_back(call("acc2cuda_compare_scalar",
                         {Region, stringLiteral(Name), "&" + Name, "sizeof " + Name}) +
                    ";");
  }
  return Calls;
}

Lines describeData(const Emitter &E, const op::Construct &Op) {
  // For each address, the instantiations that have each layout.
  std::map<std::string, std::map<std::string, Lines>> Layouts;
  for (const auto &[Address, Elements, Selector] : Op.Compared)
    if (Lines &Selectors = Layouts[E.spell(Address)][layoutOf(*Elements, 0)];
        !llvm::is_contained(Selectors, Selector))
      Selectors.push_back(Selector);
  Lines Calls;
  for (const auto &[Address, Choices] : Layouts)
    for (const auto &[Layout, Selectors] : Choices) {
      const std::string Call =
          call("acc2cuda_compare_as", {"&" + E.region(), Address, stringLiteral(Layout)}) + ";";
      if (Choices.size() == 1)
        Calls.push_back(Call);
      else if (!llvm::is_contained(Selectors, ""))
        Calls.push_back(block(ifAnyOf(Selectors), {Call}));
    }
  return Calls;
}

} // namespace acc2cuda
