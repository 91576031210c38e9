// Walks a tree, and has each node say what it adds to the user's text.
//
// A Statement has a `print` that gives its lines. Any other node has an `edit` that adds its own
// changes to the tokens. Nodes are visited parents first, so their edits nest as the nodes do.

#ifndef ACC2CUDA_LIB_EMIT_PRINTER_H
#define ACC2CUDA_LIB_EMIT_PRINTER_H

#include "Emitter.h"

namespace acc2cuda {

class Launcher;

/// What kernels add outside their functions.
struct Definitions {
  Edits InFile;
  /// C: for the kernels' file.
  std::string Separate;
};

struct Printer {
  Emitter &E;
  Definitions &Defined;
  /// Where copies of the user's text go.
  TokenIndex To = 0;
  /// The construct around the host's code at hand.
  const Stmt *Construct = nullptr;
  /// Set under a Launch.
  Launcher *Launch = nullptr;
  /// The first token of the kernel or routine at hand.
  std::optional<TokenIndex> DeviceBody;
  /// The kernel's names for the globals that the user's code qualifies.
  Edits Renames;
  /// If set, it gains the words of all text that is made up.
  llvm::StringSet<> *Words = nullptr;
  /// For a dump: the statements under a node are left out.
  bool IsShallow = false;

  /// The printer for N's children.
  Printer within(const Node &N) const;

  /// Adds the edits that turn N's tokens into N.
  void edit(const Node &N, Edits &Out) const;
  /// N as statements that stand apart from the user's text.
  Lines lines(const Node &N) const;
  Lines linesOfChildren(const Node &Parent) const;
  /// A copy of some tokens, with the children of Parent that lie among them.
  std::string text(const Node &Parent, TokenRange Part) const;

  /// The statements of a list that go before and after its child in place.
  struct Parts {
    Lines Before;
    const Node *InPlace = nullptr;
    Lines After;
  };
  Parts split(const Node &List) const;
  /// Prints a list in braces, after Head, and with more statements at its start and end.
  void editBraced(const Node &List, const std::string &Head, Lines First, const Lines &Last,
                  Edits &Out) const;
};

void addWords(llvm::StringRef Text, llvm::StringSet<> &Words);

/// Hides from -acc-check the reads of statements that have no counterpart in the user's code.
Lines unchecked(const Emitter &E, Lines Statements);

inline bool decays(const Type &T) { return T.Kind == TypeKind::Array && !T.IsClass; }

/// The name under which a kernel gets the variable that receives a result.
inline std::string resultName(const Emitter &E, const Variable &V) {
  return E.name(V.Name + "_result");
}
inline std::string futureName(const Emitter &E, const Variable &V) {
  return E.name(V.Name + "_future");
}
inline std::string temporaryName(const Emitter &E, const Variable &V) {
  return E.name(V.Name + "_on_device");
}
inline std::string lockstepName(const Emitter &E, const Variable &Index) {
  return E.name(Index.Name + "_steps");
}
inline std::string copiesName(const Emitter &E, const Variable &V) {
  return E.name(V.Name + "_copies");
}

inline std::string roomName(const Emitter &E, const Variable &V) {
  return E.name(V.Name + "_room");
}

inline std::string countName(const Emitter &E, const Variable &V) {
  return E.name(V.Name + "_count");
}

inline std::string boundsName(const Emitter &E, const Variable &V) {
  return E.name(V.Name + "_bounds");
}

// PrintLoops.cpp

void edit(const Printer &W, const op::Loop &Op, const Node &N, Edits &Out);
void edit(const Printer &W, const op::Unroll &Op, const Node &N, Edits &Out);
void edit(const Printer &W, const op::BatchedLoop &Op, const Node &N, Edits &Out);
Lines print(const Printer &W, const op::SkipIdle &Op, const Node &N);
Lines print(const Printer &W, const op::LastIteration &Op, const Node &N);
Lines print(const Printer &W, const op::LoadResult &Op, const Node &N);
Lines print(const Printer &W, const op::StoreResult &Op, const Node &N);
/// From `for` to its closing parenthesis.
TokenRange headerTokens(const Emitter &E, const Stmt &Loop);
/// A loop's iterations as a range of the device library. If Dealer is given, it takes them.
std::string rangeOf(const Printer &W, const CountedLoop &Loop, const Node &N,
                    const std::string &Dealer = "");
/// "int i".
std::string declarationOf(const Variable &V);

// PrintTiles.cpp

void edit(const Printer &W, const op::ForEachInStrip &Op, const Node &N, Edits &Out);
void edit(const Printer &W, const op::ForEachOutput &Op, const Node &N, Edits &Out);
Lines print(const Printer &W, const op::ForEachOutput &Op, const Node &N);
Lines print(const Printer &W, const op::DeclareTile &Op, const Node &N);
Lines print(const Printer &W, const op::DeclarePanels &Op, const Node &N);
void edit(const Printer &W, const op::ForEachStep &Op, const Node &N, Edits &Out);
Lines print(const Printer &W, const op::DeclareWindow &Op, const Node &N);
void edit(const Printer &W, const op::Slide &Op, const Node &N, Edits &Out);
Lines print(const Printer &W, const op::LoadTransposed &Op, const Node &N);
Lines print(const Printer &W, const op::StoreTransposed &Op, const Node &N);
Lines print(const Printer &W, const op::LoadElement &Op, const Node &N);
Lines print(const Printer &W, const op::StoreElement &Op, const Node &N);

/// A lambda that gives the element, with Prefix before it.
std::string lambdaFor(const Printer &W, const LoadFunction &Load, const std::string &Prefix = "");

inline std::string tileName(const Emitter &E, const Variable &Index) {
  return E.name(Index.Name + "_tile");
}

inline std::string stripName(const Emitter &E, const Variable &Index) {
  return E.name(Index.Name + "_strip");
}

// PrintTeams.cpp

Lines print(const Printer &W, const op::Barrier &Op, const Node &N);
void edit(const Printer &W, const op::Single &Op, const Node &N, Edits &Out);
void edit(const Printer &W, const op::SingleExpression &Op, const Node &N, Edits &Out);
void edit(const Printer &W, const op::TeamCall &Op, const Node &N, Edits &Out);
Lines print(const Printer &W, const op::Save &Op, const Node &N);
Lines print(const Printer &W, const op::Merge &Op, const Node &N);
Lines print(const Printer &W, const op::Bind &Op, const Node &N);

// PrintPrivates.cpp

Lines print(const Printer &W, const op::Declare &Op, const Node &N);
void edit(const Printer &W, const op::ShareDeclared &Op, const Node &N, Edits &Out);
Lines print(const Printer &W, const op::ShareParameter &Op, const Node &N);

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

// PrintReductions.cpp

Lines print(const Printer &W, const op::DeclareAccumulator &Op, const Node &N);
Lines print(const Printer &W, const op::ReduceGangs &Op, const Node &N);
Lines print(const Printer &W, const op::BeginReduction &Op, const Node &N);
Lines print(const Printer &W, const op::EndReduction &Op, const Node &N);

Lines print(const Printer &W, const op::DeclareSegments &Op, const Node &N);
Lines print(const Printer &W, const op::BeginSegment &Op, const Node &N);
Lines print(const Printer &W, const op::EndSegment &Op, const Node &N);
void edit(const Printer &W, const op::LeadSegment &Op, const Node &N, Edits &Out);
/// The device library's operator that combines a reduction's partial results.
std::string combinerOf(const Emitter &E, const Reduction &R);
/// The scalars and arrays that make up a reduction's variable, when that is called Name.
Lines partsOf(const Emitter &E, const Reduction &R, const std::string &Name);

// PrintMemory.cpp

void edit(const Printer &W, const op::Atomic &Op, const Node &N, Edits &Out);
Lines print(const Printer &W, const op::PrivatiseArray &Op, const Node &N);
void edit(const Printer &W, const op::UpdatePrivatised &Op, const Node &N, Edits &Out);
Lines print(const Printer &W, const op::FlushArray &Op, const Node &N);
Lines print(const Printer &W, const op::DeclareAppender &Op, const Node &N);
void edit(const Printer &W, const op::Append &Op, const Node &N, Edits &Out);
Lines print(const Printer &W, const op::FlushAppender &Op, const Node &N);
Lines print(const Printer &W, const op::DeclareConstants &Op, const Node &N);
Lines print(const Printer &W, const op::StageTable &Op, const Node &N);
void edit(const Printer &W, const op::Cache &Op, const Node &N, Edits &Out);

// PrintConstructs.cpp

void edit(const Printer &Outer, const op::Construct &Op, const Node &N, Edits &Out);
Lines print(const Printer &W, const op::If &Op, const Node &N);
Lines print(const Printer &W, const op::IfInstantiation &Op, const Node &N);

Edits globalDeclareEdits(const Emitter &E, const Node &Declare);

// PrintDeferring.cpp

Lines print(const Printer &W, const op::BeginDeferring &Op, const Node &N);
Lines print(const Printer &W, const op::EndDeferring &Op, const Node &N);
Lines print(const Printer &W, const op::SuspendDeferring &Op, const Node &N);

/// The declarations by which files tell each other of their deferrable functions.
Lines deferrableMarks(const Module &M);

// PrintFutures.cpp

Lines print(const Printer &W, const op::BeginKeeping &Op, const Node &N);
Lines print(const Printer &W, const op::EndKeeping &Op, const Node &N);
Lines print(const Printer &W, const op::TakeResult &Op, const Node &N);
Lines print(const Printer &W, const op::Settle &Op, const Node &N);
void edit(const Printer &W, const op::Compute &Op, const Node &N, Edits &Out);
void edit(const Printer &W, const op::Await &Op, const Node &N, Edits &Out);
void edit(const Printer &W, const op::Guess &Op, const Node &N, Edits &Out);
void edit(const Printer &W, const op::FollowTest &Op, const Node &N, Edits &Out);
Lines print(const Printer &W, const op::LoadFuture &Op, const Node &N);
Lines print(const Printer &W, const op::SkipIfCancelled &Op, const Node &N);

// PrintFusion.cpp

Lines print(const Printer &W, const op::Fusion &Op, const Node &N);
void edit(const Printer &W, const op::RoundStore &Op, const Node &N, Edits &Out);

// PrintData.cpp

Lines print(const Printer &W, const op::MembersOf &Op, const Node &N);
Lines print(const Printer &W, const op::Map &Op, const Node &N);
Lines print(const Printer &W, const op::UseDevice &Op, const Node &N);
void edit(const Printer &W, const op::AtDeviceAddress &Op, const Node &N, Edits &Out);

/// An address for the runtime. No implicit conversion drops `restrict` from what it leads to.
HostExpr untyped(const HostExpr &Address, const Type *Target);

/// The variable for a directive's region.
std::string regionOf(const Emitter &E, const Directive &D);

// PrintHostCode.cpp

Lines print(const Printer &W, const op::ReadCurrent &Op, const Node &N);
void edit(const Printer &W, const op::Fetch &Op, const Node &N, Edits &Out);
Lines print(const Printer &W, const op::DeclareTemporary &Op, const Node &N);
Lines print(const Printer &W, const op::FetchPointer &Op, const Node &N);
Lines print(const Printer &W, const op::BorrowScalar &Op, const Node &N);
Lines print(const Printer &W, const op::ReturnScalar &Op, const Node &N);
Lines print(const Printer &W, const op::DeclareHostCopy &Op, const Node &N);
Lines print(const Printer &W, const op::FreeHostCopy &Op, const Node &N);
void edit(const Printer &W, const op::ParallelFor &Op, const Node &N, Edits &Out);

// PrintKernels.cpp

Lines print(const Printer &Outer, const op::Launch &Op, const Node &N);
Lines print(const Printer &W, const op::Kernel &Op, const Node &N);

/// The lines of a `__global__` function that has these statements.
Lines kernelBody(const Emitter &E, Lines Body);
/// A comment with the place and the text of a kernel's directive.
std::string directiveLine(const Emitter &E, const op::Kernel &K);
/// A function that holds the user's text of some kernels. For a reader it has one `#line`, unless
/// it may name its own line.
std::string defineFunction(const Emitter &E, llvm::ArrayRef<const op::Kernel *> Kernels,
                           const std::string &Head, const Lines &Body);

// PrintComparison.cpp

/// For -gpu=autocompare: the calls before a region's launches, and those after them.
Lines beginComparison(const Emitter &E, const op::Construct &Op);
Lines describeData(const Emitter &E, const op::Construct &Op);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_EMIT_PRINTER_H
