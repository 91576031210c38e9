// Moves a thread's work arrays from local to shared memory, where a recurrence fills them from the
// arrays that it streams through, as a tridiagonal solver's does.
//
// Local memory for all resident threads outgrows the caches, so each element would travel to DRAM
// and back. Shared memory has room for few threads, each of which must have many loads under way.

#include "EarlyLoads.h"
#include "KernelQueries.h"
#include "acc2cuda/Analysis/Loops.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda {

namespace {

constexpr unsigned BlockThreads = 32;

bool isWorkArray(const Variable &V) {
  constexpr std::uint64_t FewestBytes = 128;
  const Type *Number = V.Ty;
  while (Number->Kind == TypeKind::Array && !Number->IsClass)
    Number = Number->Element;
  return V.Ty->Size >= FewestBytes && isPlainNumber(*Number) && V.Where != Storage::Global &&
         !V.IsReference;
}

/// Whether a long loop with a short body writes one of the arrays, and reads along others.
bool fillsFromMemory(const Node &Kernel, const Stmt &Loop, const VariableSet &Arrays,
                     const Program &P) {
  constexpr std::int64_t FewestTrips = 24;
  constexpr TokenIndex MostTokens = 200;
  const std::optional<CountedLoop> Header =
      Loop.Kind == StmtKind::For ? countedLoop(Loop) : std::nullopt;
  const auto IsWritten = [&](const Variable *V) { return effectsOf(Loop).Written.contains(V); };
  if (!Header || constantTrips(*Header).value_or(FewestTrips) < FewestTrips ||
      Loop.Range.End - Loop.Range.Begin > MostTokens || llvm::none_of(Arrays, IsWritten))
    return false;
  return llvm::any_of(findEarlyLoads(Kernel, *Loop.Children.front(), {}, P),
                      [&](const EarlyLoad &Each) {
                        return !Arrays.contains(Each.Array) && Each.Needs.contains(Header->Index);
                      });
}

void share(Node &Kernel, const PassContext &C) {
  constexpr std::uint64_t FewestBytes = 256;
  constexpr std::uint64_t MostBytes = 1400;
  constexpr TokenIndex MostTokens = 800;
  const Stmt &Root = *Kernel.get<op::Kernel>().Root;
  if (Root.Range.End - Root.Range.Begin > MostTokens || !calleesOf(Root).empty() ||
      asksForTypes(C.P.Source, Root.Range))
    return;
  Node Shared = Kernel;
  VariableSet Arrays;
  std::uint64_t Bytes = 0;
  unsigned Number = 0;
  for (const op::Declare *Each : opsOf<op::Declare>(Kernel))
    Number = std::max(Number, Each->Copy.Number + 1);
  const auto Move = [&](PrivateCopy &Copy) {
    Copy.In = Memory::Shared;
    Copy.Workers = BlockThreads;
    Copy.Number = Number++;
    Arrays.insert(Copy.Var);
    Bytes += Copy.Var->Ty->Size + 8;
  };
  for (op::Declare *Each : opsOf<op::Declare>(Shared))
    if (PrivateCopy &Copy = Each->Copy;
        Copy.In == Memory::Local && !Copy.Section && !Copy.IsInitialised && isWorkArray(*Copy.Var))
      Move(Copy);
  walk(Root, [&](const Stmt &S) {
    op::ShareDeclared Declared{&S};
    for (const Declarator &Each : S.Declarators)
      if (S.Kind == StmtKind::Declaration && S.Parent->Kind == StmtKind::Block &&
          Each.Init == nullptr && isWorkArray(*Each.Var))
        Move(Declared.Copies.emplace_back(Each.Var));
    if (!Declared.Copies.empty())
      insert(Shared.Children.front(), {std::move(Declared), S.Range});
    return true;
  });
  const auto Fills = [&](const Stmt *Loop) { return fillsFromMemory(Kernel, *Loop, Arrays, C.P); };
  if (Bytes < FewestBytes || Bytes > MostBytes || llvm::none_of(sequentialLoops(Kernel), Fills))
    return;

  auto &K = Shared.get<op::Kernel>();
  K.Suffix += "_shared";
  K.Shape.MaxThreads = BlockThreads;
  K.Shape.MinBlocks = 1;
  K.Shape.Turns = 1;
  for (const Variable *V : Arrays)
    C.Report.remark(Root.Range.Begin, "data",
                    "each thread's " + quoted(*V) +
                        " is in shared memory, where the device has enough");
  addVersion(Kernel,
             {HostOp::SizeTest,
              {host::labelled("bytes", static_cast<std::int64_t>(Bytes))},
              "fits_privates"},
             std::move(Shared));
}

} // namespace

void shareWorkArrays(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) {
    // Nothing else may need the block's shared memory.
    if (!freeNestOf(Kernel).empty() &&
        !contains<op::Cache, op::PrivatiseArray, op::FlushAppender>(Kernel))
      share(Kernel, C);
  });
}

} // namespace acc2cuda
