// Points out what costs time and is the user's to mend.

#include "Schedule/Schedule.h"

namespace acc2cuda {
namespace {

bool movesBytes(const DataItem &Item) {
  return Item.Action <= ClauseKind::Copyout && !Item.IsResult && !Item.IsCovered &&
         Item.BaseType != nullptr && (Item.Form == DataForm::Section || !Item.BaseType->isScalar());
}

/// Whether an enter data or data directive elsewhere in the function may have mapped it.
bool isMappedElsewhere(llvm::ArrayRef<const Node *> Constructs, const Node &Own,
                       const DataItem &Item) {
  const auto IsSame = [&](const Node &Each) {
    return Each.is<op::Map>() && Each.get<op::Map>().Item.Base == Item.Base;
  };
  return llvm::any_of(Constructs, [&](const Node *Other) {
    const bool Lasts =
        isDirective(*Other->get<op::Construct>().Directive, DirectiveKind::EnterData) ||
        Other->Range.contains(Own.Range);
    return Other != &Own && Lasts && llvm::any_of(Other->Children.front().Children, IsSame);
  });
}

} // namespace

void adviseOnTransfers(const Program &P, Diagnostics &Report, const Node &Host) {
  const std::vector<const Node *> Constructs = nodesOf<op::Construct>(Host);
  for (const Node *Each : Constructs) {
    const Stmt &S = *Each->get<op::Construct>().Directive;
    const Stmt *Loop = nullptr;
    for (const Stmt *Outer = S.Parent; Outer != nullptr; Outer = Outer->Parent)
      Loop = Outer->isLoop() ? Outer : Loop;
    if (Loop == nullptr || S.Children.empty())
      continue;
    std::vector<std::string> Clauses;
    for (const Node &Step : Each->Children.front().Children)
      if (const auto *Map = Step.getIf<op::Map>(); Map != nullptr && movesBytes(Map->Item) &&
                                                   !isMappedElsewhere(Constructs, *Each, Map->Item))
        Clauses.push_back(std::string(nameOf(Map->Item.Action)) + "(" + Map->Item.Name + ")");
    if (!Clauses.empty())
      Report.remark(S.Range.Begin, "advice",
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
