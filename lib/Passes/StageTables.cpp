// Copies a small array of constant size to shared memory, where each iteration reads much of it.
// Its alignment is then known, so that one load brings several elements.

#include "KernelQueries.h"
#include "acc2cuda/Analysis/AliasQuery.h"
#include "acc2cuda/Analysis/Extents.h"
#include "acc2cuda/Analysis/Loops.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda {

namespace {

struct Table {
  op::StageTable Staged;
  std::vector<TokenRange> Mentions;
  HostExpr Condition;
};

/// The one value other than 0 that a size can have.
std::optional<std::int64_t> valueUnlessZero(const HostExpr &Size) {
  return Size.Op == HostOp::Conditional && Size.Operands[2] == 0 ? valueUnlessZero(Size.Operands[1])
                                                                 : Size.number();
}

bool holdsNumbers(const Type &T) {
  return T.Kind == TypeKind::Array ? !T.IsClass && T.Size != 0 && holdsNumbers(*T.Element)
                                   : isPlainNumber(T) && !T.IsVolatile;
}

/// Notes where V is subscripted, and returns how often an iteration does so.
std::int64_t findReads(Node &Kernel, const Variable &V, const Program &P,
                       std::vector<TokenRange> &Mentions) {
  const std::vector<const Stmt *> Loops = sequentialLoops(Kernel);
  std::int64_t Reads = 0;
  for (const Expr *Each : subscriptsOf(Kernel, V, P)) {
    Mentions.push_back(Each->Range);
    std::int64_t Times = 1;
    for (const Stmt *Loop : Loops)
      if (Loop->Range.contains(Each->Range))
        Times = std::min<std::int64_t>(
            Times * std::min<std::int64_t>(constantTrips(*Loop).value_or(1), 1024), 1024);
    Reads += Times;
  }
  return Reads;
}

std::optional<Table> consider(Node &Kernel, const Parameter &Given, const Program &P) {
  constexpr std::int64_t FewestReads = 24;
  constexpr std::int64_t MostBytes = 4096;
  const auto &K = Kernel.get<op::Kernel>();
  const Variable &V = *Given.Var;
  const Type *Element = V.Ty->IsClass || V.Ty->IsVariableLength ? nullptr : V.Ty->Element;
  Table Result;
  if (Element == nullptr || V.Ty->Kind == TypeKind::Complex || !holdsNumbers(*Element) ||
      Given.IsResult || Given.MayBeAbsent ||
      findReads(Kernel, V, P, Result.Mentions) < FewestReads || mayWriteThrough(*K.Root, V) ||
      effectsOf(*K.Root).Written.contains(&V))
    return std::nullopt;
  const std::optional<Extent> Read = extentOf(*K.Root, V, K.Known);
  const std::optional<std::int64_t> Length = Read ? valueUnlessZero(Read->Length) : std::nullopt;
  if (!Length || !Read->Start.number() || Read->MayOverrun || *Length < 1 ||
      *Length > MostBytes / static_cast<std::int64_t>(Element->Size))
    return std::nullopt;
  LaunchContext Known = K.Known;
  Known.MayAskDevice = false;
  const AliasResult Found = mayConflictWithOthers(*K.Root, V, Known);
  Result.Staged = {&V, V.Name + "_table", *Read->Start.number(), *Length, Read->Length};
  Result.Condition = conjunction(Found.Conditions);
  return Found.Kind != AliasResult::Maybe ? std::optional(std::move(Result)) : std::nullopt;
}

/// Returns the condition under which the kernel is still right, or nothing if it is unchanged.
std::optional<HostExpr> stage(Node &Kernel, const PassContext &C) {
  // They take what the windows of cache directives would. See SharedForPrivates.
  constexpr size_t MostTables = 3;
  const auto &K = Kernel.get<op::Kernel>();
  if (K.IsFallback || K.Shape.MaxThreads < 64 ||
      contains<op::Cache, op::ForEachOutput, op::ForEachInStrip, op::FlushAppender, op::TeamCall>(
          Kernel))
    return std::nullopt;
  std::vector<Table> Tables;
  for (const Parameter &Given : K.Parameters)
    if (std::optional<Table> Found =
            Tables.size() < MostTables ? consider(Kernel, Given, C.P) : std::nullopt)
      Tables.push_back(std::move(*Found));
  std::optional<HostExpr> Condition;
  for (const auto &[Staged, Mentions, IsSafe] : Tables) {
    wrapBody(Kernel, {{Staged}});
    for (const TokenRange Mention : Mentions)
      insert(Kernel.Children.front(), {op::Rename{Staged.Name}, Mention});
    Condition = host::both(Condition.value_or(HostExpr()), IsSafe);
    C.Report.remark(Mentions.front().Begin, "schedule",
                    "the table " + quoted(*Staged.Var) + " is copied to shared memory");
  }
  return Condition;
}

/// Only the version that is tried first is worth it, and it can take on a condition of ours.
void stageFirstVersion(Node &Choice, const PassContext &C) {
  if (auto *If = Choice.getIf<op::If>(); If != nullptr && Choice.Children[0].is<op::Kernel>()) {
    // Beside the usual version there is only a fallback, which may be far slower.
    if (Choice.Children[0].get<op::Kernel>().Suffix.empty())
      stageFirstVersion(Choice.Children[0], C);
    else if (const std::optional<HostExpr> Condition = stage(Choice.Children[0], C))
      If->Condition = host::both(If->Condition, *Condition);
    return;
  }
  if (!Choice.is<op::Kernel>())
    return;
  Node Staged = Choice;
  const std::optional<HostExpr> Condition = stage(Staged, C);
  if (Condition && Condition->empty()) {
    Choice = std::move(Staged);
  } else if (Condition) {
    Staged.get<op::Kernel>().Suffix += "_staged";
    Choice.get<op::Kernel>().IsFallback = true;
    addVersion(Choice, *Condition, std::move(Staged));
  }
}

} // namespace

void stageTables(Module &M, const PassContext &C) {
  for (FunctionTree &F : M.Functions)
    for (Node *Launch : nodesOf<op::Launch>(F.Host))
      stageFirstVersion(Launch->Children.front(), C);
}

} // namespace acc2cuda
