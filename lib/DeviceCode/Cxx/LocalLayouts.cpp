// Keeps the layout of a local type whose text is copied into a kernel, or moved out of its
// function. An attribute after that text would not go along.

#include "LocalTypes.h"

using namespace clang;

namespace acc2cuda {

static void keepLayout(const Unit &U, const TypeDecl &D, Editor &Edits) {
  const TokenRange Text = U.Tokens.rangeOf(D.getSourceRange());
  if (Text.empty())
    return;
  std::vector<std::string> Attributes;
  for (const Attr *Each : D.attrs())
    if (const TokenRange Written = U.Tokens.rangeOf(Each->getRange());
        isa<PackedAttr, AlignedAttr>(Each) && Written.Begin >= Text.End) {
      Attributes.push_back(U.Out.Source.spell(Written));
      // Left behind by a type that moves, it would apply to nothing.
      if (isa<TagDecl>(D) && U.Out.Source.Tokens[Text.End].Text.starts_with("__attribute"))
        Edits.addEverywhere({.Range = Written, .Replacement = ""});
    }
  if (!Attributes.empty())
    Edits.addEverywhere({.Range = {Text.End - 1, Text.End},
                         .After = " __attribute__((" + llvm::join(Attributes, ", ") + "))"});
}

void keepLocalLayouts(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  if (!U.Out.IsCxx)
    return;
  LambdaIndex Lambdas(U);
  for (const TagDecl *Tag : localTypesOnDevice(U, Graph, Edits, Lambdas))
    if (!isClosure(*Tag))
      keepLayout(U, *Tag, Edits);
  for (const RegionSite &Region : U.Regions)
    forEachPart(outermostFunction(*Region.Owner).getBody(), [&](const clang::Stmt &Part) {
      if (const auto *Declaration = dyn_cast<DeclStmt>(&Part))
        for (const Decl *Each : Declaration->decls())
          if (const auto *Type = dyn_cast<TypeDecl>(Each))
            keepLayout(U, *Type, Edits);
    });
}

} // namespace acc2cuda
