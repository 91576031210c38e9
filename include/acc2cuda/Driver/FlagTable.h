// What becomes of each flag of NVIDIA's and PGI's compilers.

#ifndef ACC2CUDA_DRIVER_FLAGTABLE_H
#define ACC2CUDA_DRIVER_FLAGTABLE_H

#include "acc2cuda/Driver/Options.h"

#include "llvm/Support/raw_ostream.h"

namespace acc2cuda {

enum class Treatment : std::uint8_t {
  /// Apply does what Text says. With no Apply, that is so already.
  Honoured,
  /// It stands for the flags in Text, NVIDIA's or GCC's, where `*` is the marked part.
  Replaced,
  /// Text says why it cannot change a result.
  Ignored,
  /// Text says why, and what to do.
  Refused
};

struct FlagRule {
  Treatment Kind;
  /// Patterns between blanks. `[a]` is optional, `{a,b}` is a choice, `<n>` is a number and `*` is
  /// any text. Parentheses mark a part, as those two do. An item of a list is spelt as if it stood
  /// alone: -gpu=managed.
  llvm::StringRef Spellings;
  llvm::StringRef Text;
  /// Takes the marked part.
  void (*Apply)(Options &, llvm::StringRef) = nullptr;
  /// Unset if it holds under every name. GCC or acc2cuda gives some spellings another meaning.
  std::optional<Persona> OnlyAs;
};

/// The first that matches holds.
llvm::ArrayRef<FlagRule> flagRules();

/// The rule's patterns, with each option and choice written out.
Arguments spellingsOf(const FlagRule &Rule);

/// The rules as the manual has them, in Markdown.
void printFlagRules(llvm::raw_ostream &Out);

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_FLAGTABLE_H
