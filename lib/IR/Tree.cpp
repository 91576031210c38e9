// Builds, walks and searches trees.

#include "acc2cuda/IR/Tree.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda {

const OpInfo &Node::info() const {
  return std::visit([](const auto &Kind) -> const OpInfo & { return Kind.Info; }, What);
}

const Stmt &MadeUp::asOneStatement(const std::vector<const Stmt *> &Parts) {
  if (Parts.size() == 1)
    return *Parts.front();
  return Statements.emplace_back(
      Stmt{.Kind = StmtKind::Block,
           .Range = {Parts.front()->Range.Begin, Parts.back()->Range.End},
           .Parent = Parts.front()->Parent,
           .Children = Parts});
}

void walk(const Node &Root, llvm::function_ref<bool(const Node &)> Visit) {
  if (Visit(Root))
    for (const Node &Child : Root.Children)
      walk(Child, Visit);
}

void walk(Node &Root, llvm::function_ref<bool(Node &)> Visit) {
  if (Visit(Root))
    for (Node &Child : Root.Children)
      walk(Child, Visit);
}

Node around(Op List, TokenRange Range, Nodes Before, Nodes After) {
  Before.push_back({op::UserCode{}, Range});
  llvm::append_range(Before, After);
  return {std::move(List), Range, std::move(Before)};
}

Node withHostCopies(Op List, TokenRange Range, const Stmt &Scope,
                    const std::vector<HostCopy> &Copies) {
  Nodes Before;
  Nodes After;
  for (const HostCopy &Copy : Copies) {
    Before.push_back({op::DeclareHostCopy{Copy}});
    if (Copy.Section)
      After.push_back({op::FreeHostCopy{Copy.Var}});
  }
  Node Result = around(std::move(List), Range, std::move(Before), std::move(After));
  // A copy hides no qualified name.
  for (const HostCopy &Copy : Copies)
    if (const size_t Colon = Copy.Var->HostName.rfind(':'); Colon != std::string::npos)
      walkExpressions(Scope, [&](const Expr &E) {
        if (E.Var == Copy.Var && !E.Range.empty())
          insert(Result, {op::Rename{E.Var->HostName.substr(Colon + 1), false}, E.Range});
        return true;
      });
  return Result;
}

/// The children that Range touches: for a list any, and otherwise a run of them.
static auto touchedBy(Node &Parent, TokenRange Range) {
  Nodes &All = Parent.Children;
  if (Parent.info().Is != Syntax::Overlay)
    return std::ranges::subrange(All.begin(), All.end());
  return std::ranges::subrange(
      llvm::partition_point(All, [&](const Node &Each) { return Each.Range.End <= Range.Begin; }),
      llvm::partition_point(All, [&](const Node &Each) { return Each.Range.Begin < Range.End; }));
}

/// Makes Inner the children of the overlay that New is, or has in place.
static void adopt(Node &New, Nodes Inner) {
  if (New.info().Is == Syntax::Overlay) {
    if (!New.is<op::Rename>())
      for (const Node &Own : std::exchange(New.Children, std::move(Inner)))
        insert(New, Own);
    return;
  }
  const auto InPlace = std::ranges::find(New.Children, New.Range, &Node::Range);
  if (InPlace != New.Children.end())
    adopt(*InPlace, std::move(Inner));
}

void insert(Node &Root, const Node &New) {
  const auto Touched = touchedBy(Root, New.Range);
  bool IsInChild = Root.info().Is != Syntax::Overlay;
  for (Node &Child : Touched) {
    // A name has nothing inside it, so what has the same tokens goes around it.
    if (!Child.Range.contains(New.Range) ||
        (Child.is<op::Rename>() && Child.Range == New.Range && !New.is<op::Rename>()))
      continue;
    IsInChild = true;
    if (!Child.is<op::Rename>())
      insert(Child, New);
  }
  if (IsInChild)
    return;
  Node Made = New;
  if (!Touched.empty())
    adopt(Made, {std::move_iterator(Touched.begin()), std::move_iterator(Touched.end())});
  Root.Children.insert(Root.Children.erase(Touched.begin(), Touched.end()), std::move(Made));
}

void enclose(Node &Root, Node List) {
  const std::vector<Node *> Path = pathTo(Root, List.Range);
  for (const auto [Parent, Child] : llvm::zip(Path, llvm::drop_begin(Path)))
    // A construct's children must stay the lists that they are.
    if (Child->Range == List.Range && !Parent->is<op::Construct>()) {
      *std::ranges::find(List.Children, List.Range, &Node::Range) = std::move(*Child);
      *Child = std::move(List);
      return;
    }
  insert(Root, List);
}

std::vector<Node *> pathTo(Node &Root, TokenRange Range) {
  std::vector<Node *> Path{&Root};
  for (Node &Child : touchedBy(Root, Range))
    if (Child.Range.contains(Range))
      llvm::append_range(Path, pathTo(Child, Range));
  return Path;
}

void addVersion(Node &Kernel, HostExpr Condition, Node Faster) {
  Kernel = {op::If{std::move(Condition)}, {}, {std::move(Faster), std::move(Kernel)}};
}

} // namespace acc2cuda
