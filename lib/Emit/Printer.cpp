// Walks a tree, and prints the nodes that host and device code have in common.

#include "Printer.h"

namespace acc2cuda {

static void edit(const Printer &, const op::UserCode &, const Node &, Edits &) {}
static void edit(const Printer &, const op::Bind &, const Node &, Edits &) {}

static void edit(const Printer &W, const op::Rename &Op, const Node &N, Edits &Out) {
  const std::string Subscript = Op.IsPerOutput ? "[" + W.E.name("output") + "]" : "";
  Out.push_back(
      {.Range = N.Range, .Replacement = (Op.IsMadeUp ? W.E.name(Op.Name) : Op.Name) + Subscript});
}

static void edit(const Printer &W, const op::Block &, const Node &N, Edits &Out) {
  W.editBraced(N, "", {}, {}, Out);
}

static Lines print(const Printer &W, const op::Block &, const Node &N) {
  return {block("", W.linesOfChildren(N))};
}

static void edit(const Printer &W, const op::Sequence &, const Node &N, Edits &Out) {
  const auto [Before, InPlace, After] = W.split(N);
  const std::string Margin = marginOf(W.E, N.Range);
  TextEdit Own{.Range = N.Range, .After = continued(lines(After), Margin)};
  if (!Before.empty())
    Own.Before = Realign + Margin + continued(llvm::join(Before, "\n") + "\n", Margin);
  if (InPlace == nullptr && !W.IsShallow)
    Own.Replacement = "";
  if (Own.Replacement || !Before.empty() || !After.empty())
    Out.push_back(std::move(Own));
  if (InPlace != nullptr)
    W.edit(*InPlace, Out);
}

static Lines print(const Printer &W, const op::Sequence &, const Node &N) {
  return W.linesOfChildren(N);
}

static Edits renamesOfGlobals(const SourceText &Source, const Stmt &Root) {
  Edits Renames;
  walkExpressions(Root, [&](const Expr &Mention) {
    const Variable *V = Mention.Var;
    if (V != nullptr && V->Where == Storage::Global && !V->IsDeviceConstant &&
        !Mention.Range.empty() &&
        llvm::StringRef(Source.spell(Mention.Range)).trim("() ") != V->Name &&
        !(Mention.Range.End == Mention.Range.Begin + 1 &&
          Source.Tokens[Mention.Range.Begin].Text == V->Name))
      Renames.push_back({.Range = Mention.Range, .Replacement = V->Name});
    return true;
  });
  return Renames;
}

Printer Printer::within(const Node &N) const {
  Printer Inner = *this;
  if (const auto *Begun = N.getIf<op::Construct>()) {
    Inner.Construct = Begun->Directive;
    Inner.To = N.Range.Begin;
  } else if (const auto *K = N.getIf<op::Kernel>()) {
    Inner.To = K->Place->Top;
    Inner.DeviceBody = K->Root->Range.Begin;
    Inner.Renames = renamesOfGlobals(E.P.Source, *K->Root);
  }
  return Inner;
}

void Printer::edit(const Node &N, Edits &Out) const {
  std::visit(
      [&]<class Kind>(const Kind &Op) {
        if constexpr (Kind::Info.Is != Syntax::Statement)
          acc2cuda::edit(*this, Op, N, Out);
      },
      N.What);
  if (N.info().Is == Syntax::Overlay && !IsShallow)
    for (const Node &Child : N.Children)
      edit(Child, Out);
}

static std::string copy(const Printer &W, TokenRange Range, Edits Changes) {
  if (!W.DeviceBody)
    return W.E.copyForHost(Range, std::move(Changes), W.To);
  llvm::append_range(Changes, W.Renames);
  if (W.Words != nullptr)
    for (const TextEdit &Each : Changes)
      addWords(Each.Before + " " + Each.Replacement.value_or(""), *W.Words);
  return W.E.copyForDevice(Range, std::move(Changes), W.To);
}

Lines Printer::lines(const Node &N) const {
  return std::visit(
      [&]<class Kind>(const Kind &Op) -> Lines {
        if constexpr (Kind::Info.Is == Syntax::Statement || requires { print(*this, Op, N); }) {
          Lines Made = print(*this, Op, N);
          if (Words != nullptr && N.Children.empty())
            addWords(llvm::join(Made, " "), *Words);
          return Made;
        } else {
          Edits Changes;
          edit(N, Changes);
          return {copy(*this, N.Range, std::move(Changes))};
        }
      },
      N.What);
}

Lines Printer::linesOfChildren(const Node &Parent) const {
  if (IsShallow)
    return {"..."};
  Lines Result;
  for (const Node &Child : Parent.Children)
    llvm::append_range(Result, lines(Child));
  return Result;
}

std::string Printer::text(const Node &Parent, TokenRange Part) const {
  Edits Changes;
  for (const Node &Child : Parent.Children)
    if (!Child.Range.empty() && Part.contains(Child.Range))
      edit(Child, Changes);
  return copy(*this, Part, std::move(Changes));
}

Printer::Parts Printer::split(const Node &List) const {
  Parts Result;
  if (IsShallow)
    return Result;
  for (const Node &Child : List.Children)
    if (!Child.Range.empty() && Child.Range == List.Range)
      Result.InPlace = &Child;
    else
      llvm::append_range(Result.InPlace != nullptr ? Result.After : Result.Before, lines(Child));
  return Result;
}

void Printer::editBraced(const Node &List, const std::string &Head, Lines First, const Lines &Last,
                         Edits &Out) const {
  auto [Before, InPlace, After] = split(List);
  llvm::append_range(First, Before);
  llvm::append_range(InPlace != nullptr ? After : First, Last);
  if (InPlace == nullptr) {
    const std::string Margin = marginOf(E, List.Range);
    Out.push_back({.Range = List.Range,
                   .Replacement = Realign + Margin + continued(block(Head, First), Margin)});
    return;
  }
  Out.push_back(surround(E, List.Range, First, After, Head));
  edit(*InPlace, Out);
}

void addWords(llvm::StringRef Text, llvm::StringSet<> &Words) {
  const auto IsLetter = [](char C) { return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C); };
  while (!(Text = Text.drop_until(IsLetter)).empty()) {
    Words.insert(Text.take_while(IsLetter));
    Text = Text.drop_while(IsLetter);
  }
}

Lines unchecked(const Emitter &E, Lines Statements) {
  if (E.Options.Checks) {
    Statements.insert(Statements.begin(), "acc2cuda_check_ignore(1);");
    Statements.emplace_back("acc2cuda_check_ignore(0);");
  }
  return Statements;
}

} // namespace acc2cuda
