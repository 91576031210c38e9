// Repeats a small constant array's initialiser in the kernel, as for a lattice's directions, so
// that its elements become immediate operands once loops are unrolled.

#include "KernelQueries.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda {

namespace {

/// Whether a token of an initialiser means the same to C and C++, for elements of that type.
bool isPlainLiteral(const Token &Next, const Type &Element) {
  if (Next.Kind != TokenKind::Number)
    return llvm::is_contained({"{", "}", ",", "+", "-", "/", "(", ")"}, Next.Text);
  const llvm::StringRef Text = Next.Text;
  constexpr size_t MostDigits = 3;
  if (Text.find_first_not_of("0123456789") == llvm::StringRef::npos)
    return Text.size() <= MostDigits;
  return Element.Kind == TypeKind::Floating &&
         Text.find_first_not_of("0123456789.fF") == llvm::StringRef::npos;
}

/// Empty unless V is a constant array of numbers whose declaration lists them.
TokenRange initialiserOf(const Variable &V, const SourceText &Source) {
  constexpr std::uint64_t MostBytes = 1024;
  const Type *Element = V.Ty;
  while (Element->Length && !Element->IsClass)
    Element = Element->Element;
  const bool IsNumber =
      Element->Kind == TypeKind::Floating ||
      (Element->Kind == TypeKind::Integer && Element->Size == 4 && Element->IsSigned);
  if (Element == V.Ty || !V.Declared || V.IsReference || V.Ty->Size > MostBytes || !IsNumber ||
      !isPlainNumber(*Element) || !Element->IsConst || Element->IsVolatile ||
      (V.Where != Storage::Global && V.Where != Storage::Local))
    return {};
  TokenIndex At = *V.Declared + 1;
  while (Source.Tokens[At].Text == "[")
    At = Source.skip(At);
  if (Source.Tokens[At].Text != "=" || Source.Tokens[++At].Text != "{")
    return {};
  const TokenIndex Begin = At;
  for (int Depth = 0; At == Begin || Depth > 0; ++At) {
    const Token &Next = Source.Tokens[At];
    if (!isPlainLiteral(Next, *Element))
      return {};
    Depth += (Next.Text == "{" ? 1 : 0) - (Next.Text == "}" ? 1 : 0);
  }
  return {Begin, At};
}

void fold(Node &Kernel, const PassContext &C) {
  for (const Parameter &Given : Kernel.get<op::Kernel>().Parameters) {
    const Variable &V = *Given.Var;
    const TokenRange Values = initialiserOf(V, C.P.Source);
    const std::vector<const Expr *> Mentions =
        Values.empty() ? std::vector<const Expr *>() : subscriptsOf(Kernel, V, C.P);
    if (Mentions.empty())
      continue;
    const std::string Name = V.Name + "_values";
    wrapBody(Kernel, {{op::DeclareConstants{&V, Name, Values}}});
    for (const Expr *Each : Mentions)
      insert(Kernel.Children.front(), {op::Rename{Name}, Each->Range});
    C.Report.remark(Mentions.front()->Range.Begin, "schedule",
                    "the values of " + quoted(V) + " are compiled into the kernel");
  }
}

} // namespace

void foldTables(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) { fold(Kernel, C); });
}

} // namespace acc2cuda
