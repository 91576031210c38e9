// The values of a function's scalars, in terms of results that are kept on the device.

#ifndef ACC2CUDA_LIB_PASSES_KEPTVALUES_H
#define ACC2CUDA_LIB_PASSES_KEPTVALUES_H

#include "Pass.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

namespace acc2cuda {

/// Runs assignments on symbols. A variable that gets such a value is *pending*: the host's copy
/// keeps its old one. The symbols are made-up variables: a kept result, or the host's copy of one.
class KeptValues {
public:
  /// No symbol is named by one of Words. IsPrivate says that nothing but the function's own
  /// statements can reach a variable.
  KeptValues(const SourceText &Source, const llvm::StringSet<> &Words, MadeUp &Made,
             std::function<bool(const Variable &)> IsPrivate)
      : Source(&Source), Words(&Words), Made(&Made), IsPrivate(std::move(IsPrivate)) {}

  const llvm::MapVector<const Variable *, HostExpr> &pending() const { return Pending; }
  /// Whether V is pending, or some pending value needs the host's copy of it.
  bool involves(const Variable &V) const { return Pending.contains(&V) || OnHost.contains(&V); }
  bool needsHostCopy(const Variable &V) const { return OnHost.contains(&V); }
  bool involvesName(const std::string &Name) const;
  bool canHold(const Variable &V) const;

  HostExpr valueOf(const Variable &V);
  /// `Target Operator Value`, as in `=` or `/=`. False if a device might compute another value.
  bool assign(const Variable &Target, llvm::StringRef Operator, const Expr &Value);
  /// The next result goes to V. Returns its number.
  unsigned keep(const Variable &V);
  unsigned keptCount() const { return Results.size(); }

  /// The symbols in some values, as the parameters that give a kernel them.
  std::vector<Parameter> symbolsIn(llvm::ArrayRef<HostExpr> Values) const;

private:
  const Variable &makeSymbol(const Variable &V, const std::string &Suffix);
  std::optional<HostExpr> evaluate(const Expr &E);
  std::optional<HostExpr> evaluateAs(const Type &T, const Expr &E);

  const SourceText *Source;
  const llvm::StringSet<> *Words;
  MadeUp *Made;
  std::function<bool(const Variable &)> IsPrivate;
  llvm::MapVector<const Variable *, HostExpr> Pending;
  llvm::MapVector<const Variable *, const Variable *> OnHost;
  std::vector<const Variable *> Results;
};

/// Whether a compiler could contract it with a sum.
bool isProduct(const HostExpr &Value);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PASSES_KEPTVALUES_H
