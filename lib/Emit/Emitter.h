// What the parts of Emit share: names that cannot clash, and the rules for copying text.

#ifndef ACC2CUDA_LIB_EMIT_EMITTER_H
#define ACC2CUDA_LIB_EMIT_EMITTER_H

#include "Rewriter.h"
#include "acc2cuda/Analysis/Dependence.h"
#include "acc2cuda/Emit/Emit.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace acc2cuda {

using Lines = std::vector<std::string>;
using Edits = std::vector<TextEdit>;

class Emitter {
public:
  Emitter(const Program &P, const CodegenOptions &Options);

  /// Wanted, or something like it if the program uses that word.
  std::string name(const std::string &Wanted) const;
  /// A name in the device library: "acc::spread".
  std::string library(llvm::StringRef Name) const { return Namespace + "::" + Name.str(); }
  /// `Name<Set>`, with the axes by their names in the library.
  std::string onAxes(llvm::StringRef Name, Axes Set, const std::string &First = "") const;
  std::string region() const { return name("region"); }
  const std::string &kernelName(const FunctionScope &Place, TokenIndex Begin);
  /// The same for the same copy in every instantiation, and different for any other.
  unsigned sharedMemoryId(TokenIndex Body, const std::string &Label);

  std::string spell(TokenRange Range) const { return verbatim(P.Source.spell(Range), true); }
  /// In the user's function, within a region.
  std::string spell(const HostExpr &Value) const;
  /// The directive, as a comment.
  std::string commentOn(const Directive &D) const;
  /// Adds the edits that turn the directives in Range into comments, where no other does more.
  void commentOutDirectives(TokenRange Range, Edits &Out) const;

  /// Text that moves to just before the token To, in the same file.
  std::string copyForHost(TokenRange Range, Edits Changes, TokenIndex To) const;
  /// The same for text that goes with the kernels, which in C have a file of their own.
  std::string copyBesideKernels(TokenRange Range, Edits Changes, TokenIndex To);
  /// And for device code, to which KernelEdits apply too.
  std::string copyForDevice(TokenRange Range, Edits Changes, TokenIndex To);
  /// The `#define` lines that the device code of a C file has come to need.
  Lines macroDefinitions() const;

  const Program &P;
  const CodegenOptions &Options;
  /// "acc", unless the program uses that word.
  std::string Namespace;
  /// Makes a C file's launchers different from any other file's.
  std::string Fingerprint;
  std::map<TokenIndex, std::string> KernelNames;
  /// For the routines, which may lie in text that is copied.
  EditList RoutineEdits;

private:
  bool keepsInOwnFile(const Expansion &Invocation);

  llvm::StringSet<> Words;
  llvm::StringSet<> KernelNamesTaken;
  llvm::StringMap<unsigned> DefinitionCounts;
  std::map<std::pair<TokenIndex, std::string>, unsigned> SharedMemoryIds;
  std::set<unsigned> MacrosNeeded;
  EditList KernelEdits;
};

/// The head of an `if` that picks some instantiations of a template.
inline std::string ifAnyOf(const Lines &Selectors) {
  return "ACC2CUDA_IF_CONSTANT((" + llvm::join(Selectors, ") || (") + "))";
}

bool isSame(const Edits &Left, const Edits &Right);

/// An edit that puts lines before and after a statement, within new braces.
TextEdit surround(const Emitter &E, TokenRange Range, const Lines &Before, const Lines &After,
                  const std::string &Head = "");

/// The host's variable for what a ReadCurrent reads.
std::string currentName(const Emitter &E, const Variable &V);

/// The indentation of a statement, which may open with directives at the margin.
std::string marginOf(const Emitter &E, TokenRange Range);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_EMIT_EMITTER_H
