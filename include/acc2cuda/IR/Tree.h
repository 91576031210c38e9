// The tree that lowering makes, the passes change and Emit prints.
//
// One tree spans a function: its host code, its launches and their kernels. The user's text is the
// leaf. A node stands only where the output differs from that text, and a pass asks the analyses
// about the Stmt that the tokens belong to.

#ifndef ACC2CUDA_IR_TREE_H
#define ACC2CUDA_IR_TREE_H

#include "acc2cuda/IR/DeviceOps.h"
#include "acc2cuda/IR/HostOps.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace acc2cuda {

using Op = std::variant<
    op::UserCode, op::Block, op::Sequence, op::Rename,
    // DeviceOps.h
    op::Loop, op::Unroll, op::BatchedLoop, op::SkipIdle, op::DeclareConstants, op::StageTable,
    op::ForEachInStrip, op::ForEachOutput, op::DeclareTile, op::DeclarePanels, op::ForEachStep,
    op::DeclareWindow, op::Slide, op::LoadTransposed, op::StoreTransposed, op::LoadElement,
    op::StoreElement, op::Declare, op::ShareDeclared, op::Save, op::ShareParameter, op::Merge,
    op::Barrier, op::Single, op::SingleExpression, op::TeamCall, op::Bind, op::Atomic,
    op::PrivatiseArray, op::UpdatePrivatised, op::FlushArray, op::DeclareAppender, op::Append,
    op::FlushAppender, op::DeclareSegments, op::BeginSegment, op::EndSegment, op::LeadSegment,
    op::Cache, op::DeclareAccumulator, op::ReduceGangs, op::BeginReduction, op::EndReduction,
    op::LoadResult, op::StoreResult, op::LastIteration, op::LoadFuture, op::SkipIfCancelled,
    op::RoundStore,
    // HostOps.h
    op::Construct, op::MembersOf, op::Map, op::UseDevice, op::AtDeviceAddress, op::If,
    op::IfInstantiation, op::Launch, op::Kernel, op::ReadCurrent, op::Fetch, op::DeclareTemporary,
    op::FetchPointer, op::BorrowScalar, op::ReturnScalar, op::DeclareHostCopy, op::FreeHostCopy,
    op::ParallelFor, op::BeginDeferring, op::EndDeferring, op::SuspendDeferring, op::BeginKeeping,
    op::EndKeeping, op::TakeResult, op::Compute, op::Await, op::Settle, op::Guess, op::FollowTest,
    op::Fusion>;

struct Node {
  Op What;
  /// The tokens that it stands for, if any.
  TokenRange Range;
  std::vector<Node> Children;

  const OpInfo &info() const;
  template <class... Kinds> bool is() const { return (std::holds_alternative<Kinds>(What) || ...); }
  template <class Kind> const Kind *getIf() const { return std::get_if<Kind>(&What); }
  template <class Kind> Kind *getIf() { return std::get_if<Kind>(&What); }
  template <class Kind> const Kind &get() const { return std::get<Kind>(What); }
  template <class Kind> Kind &get() { return std::get<Kind>(What); }
};

using Nodes = std::vector<Node>;

struct FunctionTree {
  const AnnotatedFunction *Source = nullptr;
  /// Its body as the host runs it.
  Node Host;
  /// And as device code does, if any calls it.
  std::optional<Node> Routine;
  /// Some function of this file calls it while deferring.
  bool IsCalledDeferring = false;
  /// Other files may do so.
  bool IsMarkedDeferrable = false;
};

/// Statements and variables that are not in the program.
struct MadeUp {
  std::deque<Stmt> Statements;
  std::deque<Variable> Variables;

  /// One statement that stands for consecutive ones, so that an analysis can be asked about them.
  const Stmt &asOneStatement(const std::vector<const Stmt *> &Parts);
};

struct Module {
  /// One for each instantiation, until a pass merges them.
  std::vector<FunctionTree> Functions;
  /// The declare directives outside functions.
  Nodes GlobalDeclares;
  Nodes Fusions;
  MadeUp Made;
};

/// Calls Visit on Root and all below, parents first, skipping what lies under a node for which it
/// returns false.
void walk(const Node &Root, llvm::function_ref<bool(const Node &)> Visit);
void walk(Node &Root, llvm::function_ref<bool(Node &)> Visit);

/// The nodes of some kinds, Root included, parents first. They are good until the tree changes.
template <class... Kinds, class Tree> std::vector<Tree *> nodesOf(Tree &Root) {
  std::vector<Tree *> Found;
  walk(Root, [&](Tree &Each) {
    if (Each.template is<Kinds...>())
      Found.push_back(&Each);
    return true;
  });
  return Found;
}

/// The same, for what they hold.
template <class Kind, class Tree> auto opsOf(Tree &Root) {
  std::vector<decltype(Root.template getIf<Kind>())> Found;
  for (Tree *Each : nodesOf<Kind>(Root))
    Found.push_back(Each->template getIf<Kind>());
  return Found;
}

template <class... Kinds> bool contains(const Node &Root) {
  return !nodesOf<Kinds...>(Root).empty();
}

/// Of a Launch's versions, the one that all others are made from.
template <class Tree> Tree &plainestOf(Tree &Launch) {
  return *std::ranges::min(nodesOf<op::Kernel>(Launch), {},
                           [](const Node *Each) { return Each->get<op::Kernel>().Suffix.size(); });
}

/// A list that puts statements before and after some tokens.
Node around(Op List, TokenRange Range, Nodes Before, Nodes After = {});

/// The same, with the host's copies of variables that Scope names.
Node withHostCopies(Op List, TokenRange Range, const Stmt &Scope,
                    const std::vector<HostCopy> &Copies);

/// Puts New where its tokens are: around the nodes within them, and inside any that has just those
/// tokens. It is dropped under a Rename, and goes into each copy of tokens that a list has several
/// times. It never enters a Statement, so Root is a kernel's body or the host's code.
void insert(Node &Root, const Node &New);

/// The same for a list that `around` has made, which goes outside any node with just its tokens.
void enclose(Node &Root, Node List);

/// The nodes whose tokens include Range, outermost first, as insert goes through them.
std::vector<Node *> pathTo(Node &Root, TokenRange Range);

/// Turns a Kernel into an If, which runs Faster where Condition holds and else the kernel as it is.
void addVersion(Node &Kernel, HostExpr Condition, Node Faster);

/// What is wrong with a tree's form, or else nothing.
std::optional<std::string> verify(const FunctionTree &F);

} // namespace acc2cuda

#endif // ACC2CUDA_IR_TREE_H
