// Finds the elements that a loop's body surely reads, and that can be read before it starts.

#ifndef ACC2CUDA_PASSES_EARLYLOADS_H
#define ACC2CUDA_PASSES_EARLYLOADS_H

#include "Pass.h"

namespace acc2cuda {

struct EarlyLoad {
  const Expr *Element = nullptr;
  const Variable *Array = nullptr;
  /// It is an array of the program's, whose elements the alias query sees.
  bool IsOfProgram = false;
  /// For a variable that stands for it. No other load of the body has it.
  std::string Stem;
  std::vector<TokenRange> Mentions;
  /// The scalars that it needs and that the statements set once, in order, with their values.
  std::vector<std::pair<const Variable *, const Expr *>> Definitions;
  /// The other variables that those and Element name.
  VariableSet Needs;

  LoadFunction function(const std::string &Suffix, std::vector<const Variable *> Indices) const;

  /// False for a member that a packed struct may have put out of alignment.
  bool hasPlainAddress() const;

  /// Whether it needs no variable that Scope declares or changes, but for these.
  bool needsOnly(llvm::ArrayRef<const Variable *> Indices, const Stmt &Scope) const;
};

/// The statements of a body, with or without braces.
std::vector<const Stmt *> statementsIn(const Stmt &Body);

/// The numbers in memory that each run of Body reads, by expressions with no effects. They may use
/// the scalars that are set in Before, which come first in the same scope or one around it. Nothing
/// here says whether memory changes meanwhile.
std::vector<EarlyLoad> findEarlyLoads(const Node &Kernel, const Stmt &Body,
                                      llvm::ArrayRef<const Stmt *> Before, const Program &P);

/// For the host: that nothing which the load reads is written in those tokens. Nothing if it may
/// be.
std::optional<HostExpr> isUnwrittenIn(const op::Kernel &K, const EarlyLoad &Load,
                                      TokenRange Writes);

/// The same for what one run of Body may write before the load's last mention.
std::optional<HostExpr> isReadFirst(const op::Kernel &K, const EarlyLoad &Load, const Stmt &Body);

/// Whether text from Scope means the same just before it, given these of Scope's variables.
bool canMoveOutOf(const Stmt &Scope, TokenRange Text, const VariableSet &Given,
                  const SourceText &Source);

} // namespace acc2cuda

#endif // ACC2CUDA_PASSES_EARLYLOADS_H
