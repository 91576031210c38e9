// Builds the SourceText while Clang preprocesses, and maps Clang's locations into it.

#ifndef ACC2CUDA_PARSER_TOKENRECORDER_H
#define ACC2CUDA_PARSER_TOKENRECORDER_H

#include "Clang.h"
#include "acc2cuda/Program/Program.h"

namespace acc2cuda {

class TokenRecorder {
public:
  /// Watches PP from now on; this object must outlive its use.
  TokenRecorder(clang::Preprocessor &PP, Program &Out, const std::set<std::string> &Adopted);

  /// Adds a token that the parser does not receive directly, such as one of a directive.
  void record(const clang::Token &Tok);
  /// Has a function called with each token that the parser receives.
  void watch(std::function<void(const clang::Token &)> Watcher) {
    Watchers.push_back(std::move(Watcher));
  }
  /// Completes the SourceText, once the file is parsed.
  void finish();

  /// Has every use of a macro printed as its value. Call it before finish.
  void freezeMacro(llvm::StringRef Name) { Frozen.push_back(Name); }
  /// Has `__COUNTER__` printed as its values, if a use of it is in text that may be copied.
  void freezeCounter(llvm::ArrayRef<TokenRange> Copied) const;

  /// Whether a location is in a file whose text we hold and may edit. The compiler's and the
  /// system's own headers are not; a library named with -isystem is.
  bool isUserCode(clang::SourceLocation Loc) const;
  /// Whether it is user code only because the kernels' file needs a part of that system header.
  bool isAdopted(clang::SourceLocation Loc) const;
  std::optional<TokenIndex> indexOf(clang::SourceLocation Loc) const;
  /// Empty unless both ends are user code.
  TokenRange rangeOf(clang::SourceRange Range) const;
  /// The number that the next token will get.
  TokenIndex nextIndex() const { return Out.Source.Tokens.size(); }
  /// The entry of SourceText::Files that holds a location, which is not in a macro's expansion.
  SourceFile *fileAt(clang::SourceLocation Loc) const;

private:
  class Callbacks;
  struct MacroUse {
    FileRange Place;
    unsigned Macro;
  };

  std::optional<FileRange> placeOf(clang::CharSourceRange Range) const;
  void append(Token Recorded, clang::SourceLocation Loc, unsigned Length);
  void enterFile(clang::SourceLocation Start);
  void useMacro(const clang::Token &Name, const clang::MacroInfo &Info);
  void endMacro(const clang::MacroInfo *Info);
  void noteRenumberings(clang::FileID ID, SourceFile &File) const;
  bool uses(const Expansion &Invocation, llvm::ArrayRef<llvm::StringRef> Macros) const;
  void freeze(llvm::ArrayRef<llvm::StringRef> Macros) const;

  clang::Preprocessor &PP;
  const clang::SourceManager &SM;
  Program &Out;
  const std::set<std::string> &Adopted;
  llvm::DenseMap<clang::FileID, unsigned> FileNumbers;
  llvm::DenseMap<clang::SourceLocation, TokenIndex> Indices;
  llvm::DenseMap<const clang::MacroInfo *, TokenIndex> DefinedAt;
  llvm::DenseMap<const clang::MacroInfo *, unsigned> MacroNumbers;
  std::vector<MacroUse> MacroUses;
  std::vector<std::function<void(const clang::Token &)>> Watchers;
  /// The last entry of SourceText::Files for each file on disk.
  llvm::MapVector<clang::FileEntryRef, unsigned> Entered;
  std::vector<llvm::StringRef> Frozen = {"__BASE_FILE__", "__INCLUDE_LEVEL__", "__TIMESTAMP__"};
};

} // namespace acc2cuda

#endif // ACC2CUDA_PARSER_TOKENRECORDER_H
