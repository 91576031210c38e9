// Makes the operands of a host_data construct stand for the device's data.

#include "Context.h"
#include "acc2cuda/Analysis/HostData.h"

namespace acc2cuda {

static bool isQualified(const SourceText &Source, const Expr &Mention) {
  for (TokenIndex At = Mention.Range.Begin; At < Mention.Range.End; ++At)
    if (llvm::is_contained({"->", ".", "::"}, Source.Tokens[At].Text))
      return true;
  return false;
}

Nodes declareDeviceAddresses(const SourceText &Source, const Stmt &HostData) {
  Nodes Result;
  forEachOperand(
      clausesOf(HostData), ClauseKind::UseDevice, [&](const ClauseUse &, const Operand &Item) {
        Result.push_back(
            {op::UseDevice{&Item, "device_address" + std::to_string(Result.size() + 1),
                           redirectionOf(Source, HostData, Item) == Redirection::Hidden}});
      });
  return Result;
}

void redirectMentions(const SourceText &Source, const Stmt &HostData, Node &Host) {
  for (const Node &Each : declareDeviceAddresses(Source, HostData)) {
    const auto &Use = Each.get<op::UseDevice>();
    const bool IsWholeArray =
        redirectionOf(Source, HostData, *Use.Item) == Redirection::EditedAsArray;
    const Expr &Base = *HostData.Arguments.at(Use.Item->Base);
    walkExpressions(*HostData.Children.front(), [&](const Expr &Mention) {
      if (Mention.Range.empty() || !isSameExpression(Mention, Base))
        return true;
      // A declaration hides the plain name, but not `this->p` or `space::p`.
      if (!Use.Hides || isQualified(Source, Mention))
        insert(Host, {op::AtDeviceAddress{&Base, Use.Name, IsWholeArray}, Mention.Range});
      return false;
    });
  }
}

} // namespace acc2cuda
