// Tells how an operand of use_device can come to stand for the device's data.

#include "acc2cuda/Analysis/HostData.h"

namespace acc2cuda {

/// Whether S takes the size of a whole array of this name, for which no pointer can stand.
static bool measures(const SourceText &Source, const Stmt &S, const std::string &Array) {
  const auto &Tokens = Source.Tokens;
  bool FollowsSizeof = false;
  for (TokenIndex At = S.Range.Begin; At + 1 < S.Range.End; ++At) {
    if (FollowsSizeof && Tokens[At].Text == Array && Tokens[At + 1].Text != "[")
      return true;
    FollowsSizeof = Tokens[At].Text == "sizeof" || (FollowsSizeof && Tokens[At].Text == "(");
  }
  return false;
}

Redirection redirectionOf(const SourceText &Source, const Stmt &HostData, const Operand &Item) {
  const Type &T = *HostData.Arguments.at(Item.Base)->Ty;
  const bool Decays = T.Kind == TypeKind::Array && !T.IsClass;
  if (Decays && measures(Source, *HostData.Children.front(), Source.spell(Item.Base)))
    return Redirection::EditedAsArray;
  const Token &First = Source.Tokens[Item.Base.Begin];
  const bool IsPlainName =
      Item.Base.End == Item.Base.Begin + 1 && First.Text != "this" && !First.Expansion;
  return IsPlainName && (Decays || T.Kind == TypeKind::Pointer) ? Redirection::Hidden
                                                                : Redirection::Edited;
}

} // namespace acc2cuda
