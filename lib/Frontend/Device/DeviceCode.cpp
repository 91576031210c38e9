// Runs the passes over device code, collects their edits, and numbers the globals it reaches.

#include "Device.h"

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

std::string boundName(const Unit &U, const FunctionDecl &F) {
  const Directive *Routine = U.routineOf(F);
  const Clause *Bind = Routine != nullptr ? Routine->find(ClauseKind::Bind) : nullptr;
  if (Bind == nullptr || Bind->Names.empty() || Bind->Names.front() == F.getNameAsString())
    return "";
  return Bind->Names.front();
}

std::string hostName(const Unit &U, const VarDecl &V) {
  if (!U.Out.IsCxx)
    return V.getNameAsString();
  const std::string Name = deviceName(U, V.getName());
  if (const auto *Class = dyn_cast<CXXRecordDecl>(V.getDeclContext()))
    return typeName(U, U.AST.getCanonicalTagType(Class)) + "::" + Name;
  PrintingPolicy Policy = U.AST.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  V.printNestedNameSpecifier(Stream, Policy);
  Text += Name;
  if (const auto *Instance = dyn_cast<VarTemplateSpecializationDecl>(&V))
    printTemplateArgumentList(Stream, Instance->getTemplateArgs().asArray(), Policy);
  return Text;
}

std::string symbolOf(const Unit &U, const VarDecl &V) {
  std::string Symbol;
  for (const char Letter : hostName(U, V) + "_device")
    if (llvm::isAlnum(Letter) || !Symbol.ends_with('_'))
      Symbol += llvm::isAlnum(Letter) ? Letter : '_';
  // Two underscores in a row are kept apart from one, so that no two globals share a symbol.
  if (V.getName().contains("__") || V.getName().ends_with("_"))
    Symbol += std::to_string(V.getName().size());
  while (U.AST.Idents.find(Symbol) != U.AST.Idents.end())
    Symbol += "_address";
  return Symbol;
}

static DeviceGlobal describe(const Unit &U, const VarDecl &V) {
  const QualType Element = U.AST.getBaseElementType(V.getType().getNonReferenceType());
  const bool IsVector = isStdClass(V.getType().getNonReferenceType(), "vector");
  return {.HostName = hostName(U, V),
          .Symbol = symbolOf(U, V),
          .Declared = U.Tokens.indexOf(V.getLocation()),
          .IsConstant = Element.isConstQualified() && !Element->isPointerType() && !IsVector,
          .IsInDeclare = U.DeclaredGlobals.contains(&V),
          .IsPointer = V.getType()->isPointerType(),
          .IsVector = IsVector,
          .IsReadOnly = Element.isConstQualified()};
}

static void numberGlobals(const Unit &U, const CallGraph &Graph) {
  DeviceSupport &Device = U.Out.Device;
  llvm::DenseMap<const VarDecl *, unsigned> Numbers;
  for (const Site &Each : Graph.Sites)
    for (const VarDecl *Global : Each.Globals)
      if (Numbers.try_emplace(Global, Device.Globals.size()).second)
        Device.Globals.push_back(describe(U, *Global));

  for (const Site &Root : Graph.Sites) {
    if (Root.Region == nullptr)
      continue;
    llvm::SetVector<const Site *> Reached;
    Reached.insert(&Root);
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      const Site &Each = *Reached[Next];
      Reached.insert_range(Each.Callees);
      for (const VarDecl *Global : Each.Globals)
        Device.GlobalsOfRegion[Root.Region->Pragma].insert(Numbers.lookup(Global));
    }
  }
}

llvm::DenseSet<const FunctionDecl *> prepareDeviceCode(Unit &U) {
  Editor Edits(U);
  const CallGraph Graph = buildCallGraph(U);
  numberGlobals(U, Graph);
  // Where two passes wrap the same tokens, the earlier one's text goes outside.
  lowerNumbers(U, Graph, Edits);
  redirectUses(U, Graph, Edits);
  if (U.Out.IsCxx)
    prepareCxx(U, Graph, Edits);
  else
    prepareC(U, Graph, Edits);
  Edits.finish();

  DeviceSupport &Device = U.Out.Device;
  Device.NeedsDeviceLink = !Graph.Imported.empty();
  llvm::DenseSet<const FunctionDecl *> Reached;
  for (const Site &Each : Graph.Sites) {
    if (Each.Function == nullptr || !Each.IsUsers)
      continue;
    Reached.insert(Each.Function);
    Device.HasRoutines = true;
    Device.NeedsDeviceLink |= isExported(U, *Each.Function);
  }
  return Reached;
}

} // namespace acc2cuda
