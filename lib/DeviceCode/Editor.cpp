// Collects the edits of the user's text that the passes over device code ask for.

#include "Editor.h"

using namespace clang;

namespace acc2cuda {

Editor::Editor(const Unit &U) : U(U) {
  for (const RegionSite &Region : U.Regions)
    Regions.insert(U.Tokens.rangeOf(Region.Body->getSourceRange()));
}

/// The ranges do not overlap.
static bool holds(const std::set<TokenRange> &Ranges, TokenIndex Index) {
  const auto Next = Ranges.lower_bound({Index + 1, 0});
  return Next != Ranges.begin() && std::prev(Next)->contains(Index);
}

bool Editor::isInRegion(SourceLocation Loc) const {
  const std::optional<TokenIndex> Index = U.Tokens.indexOf(Loc);
  return Index && holds(Regions, *Index);
}

bool Editor::isForKernels(TokenIndex Index) const { return !U.Out.IsCxx || holds(Regions, Index); }

void Editor::add(const TextEdit &Edit, std::vector<TextEdit> &List) {
  if (!Edit.Range.empty() &&
      Seen.emplace(&List == &Kernel, Edit.Range, Edit.Before, Edit.After, Edit.Replacement).second)
    List.push_back(Edit);
}

void Editor::add(const TextEdit &Edit) {
  add(Edit, isForKernels(Edit.Range.Begin) ? Kernel : File);
}

void Editor::addToKernels(const TextEdit &Edit) { add(Edit, Kernel); }

void Editor::addEverywhere(const TextEdit &Edit) {
  add(Edit, Kernel);
  add(Edit, File);
}

void Editor::wrap(TokenRange Range, std::string Before, std::string After) {
  add({.Range = Range, .Before = std::move(Before), .After = std::move(After)});
}

void Editor::wrap(SourceRange Range, std::string Before, std::string After) {
  wrap(U.Tokens.rangeOf(Range), std::move(Before), std::move(After));
}

void Editor::replace(TokenRange Range, std::string Text) {
  add({.Range = Range, .Replacement = std::move(Text)});
}

void Editor::replace(SourceRange Range, std::string Text) {
  replace(U.Tokens.rangeOf(Range), std::move(Text));
}

void Editor::cast(const clang::Expr &E, const std::string &Type) {
  const bool IsTight = isa<DeclRefExpr, CallExpr, ParenExpr, ArraySubscriptExpr, MemberExpr,
                           IntegerLiteral, FloatingLiteral, StringLiteral>(E.IgnoreImpCasts());
  wrap(E.getSourceRange(), "(" + Type + (IsTight ? ")" : ")("), IsTight ? "" : ")");
}

void Editor::keepOnly(SourceRange Whole, SourceRange Kept, std::string Before, std::string After) {
  const TokenRange Outer = U.Tokens.rangeOf(Whole);
  const TokenRange Inner = U.Tokens.rangeOf(Kept);
  if (Outer.empty() || Inner.empty())
    return;
  wrap(Outer, std::move(Before), std::move(After));
  replace(TokenRange{Outer.Begin, Inner.Begin}, "");
  replace(TokenRange{Inner.End, Outer.End}, "");
}

/// Outermost first. A replacement would hide a wrapper that came after it.
static bool isOutside(const TextEdit &A, const TextEdit &B) {
  return std::tuple(A.Range.Begin, B.Range.End, A.Replacement.has_value()) <
         std::tuple(B.Range.Begin, A.Range.End, B.Replacement.has_value());
}

static std::string renderWith(const SourceText &Source, TokenRange Range,
                              llvm::ArrayRef<TextEdit> Edits) {
  std::string Text;
  const auto Append = [&](TokenIndex First, const std::string &Piece) {
    const bool Apart = Source.Tokens[First].SpaceBefore || Source.Tokens[First].Expansion;
    Text += !Text.empty() && Apart ? " " + Piece : Piece;
  };
  for (TokenIndex Index = Range.Begin; Index < Range.End;) {
    Edits = Edits.drop_while([&](const TextEdit &Edit) { return Edit.Range.Begin < Index; });
    if (Edits.empty() || Edits.front().Range.Begin > Index) {
      Append(Index, Source.Tokens[Index].Text);
      ++Index;
      continue;
    }
    const TextEdit &Edit = Edits.front();
    Append(Index, Edit.Before +
                      (Edit.Replacement ? *Edit.Replacement
                                        : renderWith(Source, Edit.Range, Edits.drop_front())) +
                      Edit.After);
    Index = Edit.Range.End;
  }
  return Text;
}

std::string Editor::render(SourceRange Range) const {
  const TokenRange Tokens = U.Tokens.rangeOf(Range);
  std::vector<TextEdit> Inside;
  llvm::copy_if(isForKernels(Tokens.Begin) ? Kernel : File, std::back_inserter(Inside),
                [&](const TextEdit &Edit) { return Tokens.contains(Edit.Range); });
  llvm::stable_sort(Inside, isOutside);
  return renderWith(U.Out.Source, Tokens, Inside);
}

void Editor::finish() {
  llvm::stable_sort(Kernel, isOutside);
  llvm::stable_sort(File, isOutside);
  llvm::append_range(U.Out.Device.KernelEdits, Kernel);
  llvm::append_range(U.Out.Device.FileEdits, File);
}

} // namespace acc2cuda
