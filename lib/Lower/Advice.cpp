// Points out what costs time and is the user's to mend.

#include "Schedule/Schedule.h"

namespace acc2cuda {
namespace {

bool movesBytes(const DataItem &Item) {
  return Item.Action <= ClauseKind::Copyout && !Item.IsResult && !Item.IsCovered &&
         Item.BaseType != nullptr && (Item.Form == DataForm::Section || !Item.BaseType->isScalar());
}

/// Whether an enter data or data directive elsewhere in the function may have mapped it.
bool isMappedElsewhere(const FunctionPlan &F, const ConstructPlan &Own, const DataItem &Item) {
  return llvm::any_of(F.Constructs, [&](const ConstructPlan &Other) {
    const bool Lasts = Other.Construct->Pragma->Kind == DirectiveKind::EnterData ||
                       Other.Construct->Range.contains(Own.Construct->Range);
    return &Other != &Own && Lasts &&
           llvm::any_of(Other.Data, [&](const DataItem &Each) { return Each.Base == Item.Base; });
  });
}

} // namespace

void adviseOnTransfers(const Program &P, Diagnostics &Report, const FunctionPlan &F) {
  for (const ConstructPlan &Each : F.Constructs) {
    const Stmt *Loop = nullptr;
    for (const Stmt *Outer = Each.Construct->Parent; Outer != nullptr; Outer = Outer->Parent)
      Loop = Outer->isLoop() ? Outer : Loop;
    if (Loop == nullptr || Each.Construct->Children.empty())
      continue;
    std::vector<std::string> Clauses;
    for (const DataItem &Item : Each.Data)
      if (movesBytes(Item) && !isMappedElsewhere(F, Each, Item))
        Clauses.push_back(std::string(nameOf(Item.Action)) + "(" + Item.Name + ")");
    if (Clauses.empty())
      continue;
    Report.remark(Each.Construct->Range.Begin, "advice",
                  "unless it is present, this data moves on every pass of the loop at line " +
                      std::to_string(P.Source.position(Loop->Range.Begin).Line) +
                      "; if the host does not use it there, put '#pragma acc data " +
                      llvm::join(Clauses, " ") + "' before that loop");
  }
}

void adviseOnAccesses(const LowerContext &C, const Schedule &Plan) {
  for (const auto &[Loop, Spread] : Plan.Loops) {
    const LoopClass &Innermost = Spread.Classes.back();
    const unsigned Strided = stridesOf(*Innermost.Site->Loop).Strided;
    if ((Spread.Along & axis::Vector) == 0 || Strided == 0)
      continue;
    C.Report.remark(
        Innermost.Site->Loop->Range.Begin, "advice",
        "uncoalesced: neighbouring threads take neighbouring values of " +
            quoted(*Innermost.Header.Index) + ", which " +
            (Strided == 1 ? "1 access does" : std::to_string(Strided) + " accesses do") +
            " not keep next to each other in memory; where you can, make it the last subscript");
  }
}

} // namespace acc2cuda
