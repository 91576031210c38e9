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
  Emitter(Program &P, const PlanOptions &Options);

  /// Wanted, or something like it if the program uses that word.
  std::string name(const std::string &Wanted) const;
  /// A name in the device library: "acc::spread".
  std::string library(llvm::StringRef Name) const { return Namespace + "::" + Name.str(); }
  /// `Name<Set>`, with the axes by their names in the library.
  std::string onAxes(llvm::StringRef Name, Axes Set, const std::string &First = "") const;
  std::string region() const { return name("region"); }
  const std::string &kernelName(const FunctionScope &Place, TokenIndex Begin);
  /// The same for the same copy in every instantiation, and different for any other.
  unsigned sharedMemoryId(TokenIndex Body, unsigned Number);

  std::string spell(TokenRange Range) const { return verbatim(P.Source.spell(Range), true); }
  /// The directive, as a comment.
  std::string commentOn(const Directive &D) const;
  /// Adds the edits that turn the directives in Range into comments, where no other does more.
  void commentOutDirectives(TokenRange Range, Edits &Out) const;

  /// Text that moves to just before the token To, in the same file.
  std::string copyForHost(TokenRange Range, Edits Changes, TokenIndex To) const;
  /// The same for device code, which in C goes to a file of its own. KernelEdits apply too.
  std::string copyForDevice(TokenRange Range, Edits Changes, TokenIndex To);
  /// The `#define` lines that the device code of a C file has come to need.
  Lines macroDefinitions() const;

  Program &P;
  const PlanOptions &Options;
  /// "acc", unless the program uses that word.
  std::string Namespace;
  /// Makes a C file's launchers different from any other file's.
  std::string Fingerprint;
  std::map<TokenIndex, std::string> KernelNames;
  /// Added to kernels' names while a template's second or later form is written.
  std::string Variant;
  /// For the routines, which may lie in text that is copied.
  EditList RoutineEdits;

private:
  bool keepsInOwnFile(const Expansion &Invocation);

  llvm::StringSet<> Words;
  llvm::StringSet<> KernelNamesTaken;
  llvm::StringMap<unsigned> DefinitionCounts;
  std::map<std::pair<TokenIndex, unsigned>, unsigned> SharedMemoryIds;
  std::set<unsigned> MacrosNeeded;
  EditList KernelEdits;
};

/// The variables that statements name, from outside and inside, wherever they name them.
void forEachMention(llvm::ArrayRef<const Stmt *> Statements,
                    const std::function<void(const Expr &)> &Visit);

/// The head of an `if` that picks some instantiations of a template.
inline std::string ifAnyOf(const Lines &Selectors) {
  return "ACC2CUDA_IF_CONSTANT((" + llvm::join(Selectors, ") || (") + "))";
}

bool isSame(const Edits &Left, const Edits &Right);

/// An edit that puts lines before and after a statement, within new braces.
TextEdit surround(const Emitter &E, TokenRange Range, const Lines &Before, const Lines &After);

/// An expression from the plan, with this file's names for `acc2cuda_this_region` and its kin.
std::string withRegion(const Emitter &E, std::string Condition);

/// The host's variable for one of a region's ConstructPlan::Current.
std::string currentName(const Emitter &E, const Variable &V);

/// The indentation of a statement, which may open with directives at the margin.
std::string marginOf(const Emitter &E, TokenRange Range);

// Privates.cpp

/// The names of the kernel parameters that go with a private copy.
struct CopyNames {
  std::string Start;
  std::string Length;
  std::string Storage;
  std::string Initial;
};
CopyNames namesOf(const Emitter &E, const PrivateCopy &Copy);

/// "ACC2CUDA_PER_GANG".
std::string ownerTag(Owner For);

/// The initialiser of a reference to, or a pointer into, a copy that is not in local memory.
std::string placeOf(Emitter &E, const PrivateCopy &Copy, const std::string &Type,
                    const DeviceBody &Body, TokenIndex BodyBegin);
Lines declarePrivate(Emitter &E, const PrivateCopy &Copy, const DeviceBody &Body,
                     TokenIndex BodyBegin);
Lines declareAccumulator(Emitter &E, const Reduction &R, const DeviceBody &Body,
                         TokenIndex BodyBegin);
std::string operatorTag(const Emitter &E, ReductionOperator Operator);

/// The scalars and arrays that make up a reduction's variable, when that is called Name.
Lines partsOf(const Emitter &E, const Reduction &R, const std::string &Name);

// DeviceBody.cpp

/// The edits that carry out a body's plan. Renames already give each variable its device name.
Edits deviceBodyEdits(Emitter &E, const DeviceBody &Body, TokenIndex BodyBegin,
                      const Edits &Renames, TokenIndex To);

/// The device library's operator that combines a reduction's partial results.
std::string combinerOf(const Emitter &E, const Reduction &R);

/// A loop's iterations as a range of the device library.
std::string rangeOf(Emitter &E, const CountedLoop &Loop, const Edits &Renames, TokenIndex To);

/// From `for` to its closing parenthesis.
TokenRange headerTokens(const Emitter &E, const Stmt &Loop);

// SharedMemory.cpp

std::string boundsName(const Emitter &E, const Variable &V);
std::string gatheredName(const Emitter &E, const Variable &V);
std::string lockstepName(const Emitter &E, const Variable &Index);
Edits cacheEdits(Emitter &E, const DeviceBody &Body, TokenIndex BodyBegin, const Edits &Renames,
                 TokenIndex To);
Lines declareGathered(Emitter &E, const Kernel &K);

// Batches.cpp

/// The edits that make K's batched form. They take the place of its loops' usual headers.
Edits batchEdits(Emitter &E, const Kernel &K, const Edits &Renames, TokenIndex To);

// Signature.cpp

/// One parameter of a kernel, and how the host supplies it.
struct Argument {
  std::string Name;
  Spelling Type;
  /// An expression for the host.
  std::string Value;
  /// C: the launcher's parameters for it, as types for C and as names, and what it passes on.
  Lines LauncherTypes;
  Lines LauncherNames;
  std::string Forwarded;
  /// The kernel's first statement, where the user's variable is not the parameter itself.
  std::string Binding;
  bool IsRestrict = false;
};

/// A type that a kernel cannot spell, and so takes as a template parameter.
struct DeducedType {
  std::string Name;
  std::string OnHost;
};

struct Signature {
  std::vector<Argument> Arguments;
  std::vector<DeducedType> DeducedTypes;
  bool UsesThis = false;
  /// Global memory for private data, as expressions for the host.
  std::string BytesPerGang = "0";
  std::string BytesPerThread = "0";
};
Signature signatureOf(const Emitter &E, const Kernel &K);

/// The name under which a kernel gets the variable that receives a result.
std::string resultName(const Emitter &E, const Variable &V);
std::string temporaryName(const Emitter &E, const Variable &V);

// KernelBody.cpp

struct KernelBody {
  Lines Statements;
  /// Every word that they may hold.
  llvm::StringSet<> Words;
};
KernelBody bodyOf(Emitter &E, const FunctionScope &Place, const Kernel &K, const Signature &Given);

void addWords(llvm::StringRef Text, llvm::StringSet<> &Words);

/// Hides from -acc-check the reads of statements that have no counterpart in the user's code.
Lines unchecked(const Emitter &E, Lines Statements);

// Kernel.cpp

struct KernelText {
  /// C++: edits that add the kernel to the file. C: the launcher's prototype.
  Edits InFile;
  /// C: the kernel and its launcher.
  std::string Separate;
  /// The host's statements.
  Lines Launch;
};
KernelText emitKernel(Emitter &E, const FunctionScope &Place, const ConstructPlan &Region,
                      const Kernel &K);

// Shape.cpp

/// The statements that choose a kernel's grid and block.
Lines declareShape(const Emitter &E, const Kernel &K, const Signature &Given);

// DataCalls.cpp

/// An address for the runtime. No implicit conversion drops `restrict` from what it leads to.
std::string untyped(const std::string &Address, const Type *Target);

/// Declares and begins a directive's region, and carries out its wait clauses.
Lines beginRegion(const Emitter &E, const Directive &D);
Lines dataCalls(const Emitter &E, const ConstructPlan &Plan);

/// A scalar's value on the device if it is present, else on the host.
std::string currentValue(const Emitter &E, const Variable &V);

/// The edits for any directive that is not a compute construct.
Edits directiveEdits(const Emitter &E, const ConstructPlan &Plan);
Edits globalDeclareEdits(const Emitter &E, const ConstructPlan &Plan);

// Region.cpp

struct RegionText {
  Edits InFile;
  std::string Separate;
};
/// A compute construct in one instantiation of its function.
struct Instance {
  const FunctionScope *Place = nullptr;
  const ConstructPlan *Plan = nullptr;
};

/// Gives the loops that the host runs their private copies and their threads.
void editHostLoops(const Emitter &E, const HostVersion &Version, Edits &Result);

/// Instantiations that need different code get a launch each, chosen by their template arguments.
RegionText emitRegion(Emitter &E, llvm::ArrayRef<Instance> Instances);

// Comparison.cpp

/// For -gpu=autocompare: the calls before a region's launches, and those after them.
Lines beginComparison(const Emitter &E, const ConstructPlan &Plan);
Lines describeData(const Emitter &E, llvm::ArrayRef<Instance> Instances);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_EMIT_EMITTER_H
