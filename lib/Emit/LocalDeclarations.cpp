// Works back from a kernel's text through the declarations that are in scope there.

#include "LocalDeclarations.h"

namespace acc2cuda {

static llvm::StringSet<> wordsOf(const SourceText &Source, const LocalDeclaration &Local) {
  llvm::StringSet<> Words;
  addWords(Local.Prefix, Words);
  // A constant's own name does not ask for an outer one.
  for (const std::string &Name : Local.Names)
    Words.erase(Name);
  for (TokenIndex Index = Local.Range.Begin; Index < Local.Range.End; ++Index)
    if (Source.Tokens[Index].Kind == TokenKind::Word)
      Words.insert(Source.Tokens[Index].Text);
  return Words;
}

Lines withLocalDeclarations(Emitter &E, const op::Kernel &K, const Signature &Given,
                            llvm::StringSet<> &Words, Lines Body) {
  llvm::StringSet<> Parameters;
  for (const Argument &Each : Given.Arguments)
    Parameters.insert(Each.Name);
  llvm::StringSet<> Wanted = Words;
  for (const llvm::StringRef Name : Parameters.keys())
    Wanted.erase(Name);
  // For each name that is declared so far, where its scope ends.
  llvm::StringMap<TokenIndex> Declared;
  // The lines are gathered from the last to the first.
  std::ranges::reverse(Body);
  for (const LocalDeclaration &Local : llvm::reverse(K.Place->Locals)) {
    // Overloads share a name and a scope.
    const auto IsWanted = [&](const std::string &Name) {
      return Wanted.contains(Name) || Declared.lookup(Name) == Local.Scope.End;
    };
    const auto IsHidden = [&](const std::string &Name) {
      return Declared.contains(Name) && Declared.lookup(Name) != Local.Scope.End;
    };
    if (!Local.Scope.contains(K.Root->Range.Begin) ||
        (!Local.Names.empty() && llvm::none_of(Local.Names, IsWanted)))
      continue;
    if (llvm::any_of(Local.Names, IsHidden)) {
      std::ranges::reverse(Body);
      Body = {block("", Body)};
      Declared.clear();
    }
    for (const std::string &Name : Local.Names)
      if (!Name.empty()) {
        Declared[Name] = Local.Scope.End;
        Wanted.erase(Name);
      }
    for (const llvm::StringSet<> Own = wordsOf(E.P.Source, Local);
         const llvm::StringRef Word : Own.keys()) {
      Words.insert(Word);
      if (!Parameters.contains(Word))
        Wanted.insert(Word);
    }
    const std::string Text = Local.Prefix + E.copyForDevice(Local.Range, {}, K.Place->Top) + ";";
    Body.push_back(Local.Packing != 0 ? underPacking(Local.Packing, Text) : Text);
  }
  std::ranges::reverse(Body);
  return Body;
}

} // namespace acc2cuda
