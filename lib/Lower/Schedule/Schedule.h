// The steps that turn some statements into a kernel, or a function's body into a routine:
//
//   scheduleNest or scheduleTeams    which loops go on which axes, and the launch
//   lowerBody                        privates, reductions, barriers and single statements
//   lowerKernel                      calls those, and lists the parameters

#ifndef ACC2CUDA_LIB_LOWER_SCHEDULE_SCHEDULE_H
#define ACC2CUDA_LIB_LOWER_SCHEDULE_SCHEDULE_H

#include "Schedule/ClassifyLoop.h"
#include "acc2cuda/Analysis/Locality.h"

namespace acc2cuda {

/// How many gangs may run a kernel.
enum class Gangs : std::uint8_t {
  One,
  /// The kernel is one loop, whose iterations any number of gangs may share.
  Any,
  /// The specification's model to the letter: every gang runs the code outside gang loops.
  Redundant,
};

/// A loop that is spread, together with those collapsed into it.
struct SpreadLoop {
  /// Outermost first.
  std::vector<LoopClass> Classes;
  Axes Along = 0;

  const LoopSite &site() const { return *Classes.front().Site; }
  const Stmt &body() const { return Classes.back().Site->body(); }
};

struct Schedule {
  /// By the outermost of their loops.
  std::map<const Stmt *, SpreadLoop> Loops;
  bool HasSeveralGangs = false;
  /// In a nest, the class of its outermost loop, parallel or not.
  std::optional<LoopClass> Top;
  LaunchShape Launch;
  unsigned MaxWorkers = 1;
};

// Schedule/NestSchedule.cpp

/// The loops of the nest that starts at Root, down to its last parallel one.
std::vector<LoopClass> nestOf(const LowerContext &C, const Stmt &Root);

/// Whether V is a variable of which each iteration of that nest has its own.
bool isOfIteration(const Variable &V, const Stmt &Root, const LoopClass &Top);

/// Whether code changes only such scalars, so that several threads can each run it.
bool isRepeatable(const Effects &Does, const Stmt &Root, const LoopClass &Top);

/// Whether a loop is better unrolled in one thread than spread over a warp.
bool isShort(const LoopClass &Class);

/// Gives each parallel loop of a nest an axis of the grid, by its strides.
Schedule spreadNest(const LowerContext &C, const Stmt &Root, llvm::ArrayRef<LoopClass> Links);

/// Whether some loop of the tight nest that starts at Root can be spread over the whole grid.
bool isParallelNest(const LowerContext &C, const Stmt &Root);

/// Whether the region is one nest that is better spread over the whole grid than over the gangs
/// and workers it asks for, and that cannot tell the difference.
bool outgrowsItsGangs(const LowerContext &C);

/// The spreadNest of Root, or nothing where threads must work in teams.
std::optional<Schedule> scheduleNest(const LowerContext &C, const Stmt &Root);

/// Whether Body holds a loop that a team's lanes would run better than one thread of a loop
/// around it that has these strides.
bool wantsLanes(const LowerContext &C, const Stmt &Body, const Stmt &Root, const Strides &Around);

// Schedule/SegmentedSchedule.cpp

/// A nest whose iterations each reduce over inner loops.
struct Segmented {
  Schedule Plan;
  /// What it adds to the kernel's code.
  Nodes Marks;
  /// For the host: that it is safe.
  HostExpr Condition;
  /// And that it is faster than Otherwise. Empty if it always is.
  HostExpr Pays;
  /// If there is none, the usual schedule.
  std::optional<Schedule> Otherwise;
};

std::optional<Segmented> scheduleSegments(const LowerContext &C, const Stmt &Root);

/// Completes the Kernel that is made from its Plan.
void markSegments(const Segmented &How, Node &Kernel);

// Schedule/TeamSchedule.cpp

Schedule scheduleTeams(const LowerContext &C, const Stmt &Root, Gangs Count);
Schedule scheduleRoutine(const LowerContext &C);

// Schedule/RaggedRows.cpp

/// Whether the one loop in Rows takes its bounds from a table.
bool hasRaggedRows(const LowerContext &C, const Stmt &Root, const SpreadLoop &Rows);

/// If Within is such a loop, gives each row as many lanes as the average row can keep busy,
/// whatever the program asked for.
void fitLanesToRows(const LowerContext &C, const Stmt &Root, const SpreadLoop &Rows,
                    const SpreadLoop &Within, Schedule &Plan);

// Kernel/Reductions.cpp

/// Nothing if the operand is in error, or Scope never names it.
std::optional<Reduction> readReduction(const LowerContext &C, const ClauseUse &Use,
                                       const Operand &Item, const Stmt &Scope);

/// The reductions of a loop: those of its clauses, and those inferred.
std::vector<Reduction> reductionsOf(const LowerContext &C, const LoopSite &Site,
                                    const LoopClass *Class);

/// Whether Scope may reach an array or a struct that it reduces into by another name.
bool hasOtherNames(const Reduction &R, const Stmt &Scope);

/// Those that combine across the gangs of a kernel.
std::vector<Reduction> kernelReductions(const LowerContext &C, const Stmt &Root,
                                        const Schedule &Plan);

// Kernel/PrivateMemory.cpp

/// Whether V is a struct or a closure whose own bytes S leaves alone, whatever it does to the data
/// that they point to. Any number of threads can then use one copy, or each its own.
bool isUnchangedObject(const Stmt &S, const Variable &V);

/// Finds room for the private copies of one kernel or routine.
class PrivateMemory {
public:
  PrivateMemory(const LowerContext &C, const Stmt &Root, const Schedule &Plan)
      : C(C), Root(Root), Plan(Plan) {}

  /// Whether the threads of Team must see one V, declared around Scope, and not a copy each.
  bool mustBeShared(const Variable &V, const Stmt &Scope, Axes Team) const;

  /// Whether a variable of a kernel's declaration S is too large for the stack, and is only bytes
  /// that start as they are or as zeros.
  bool isWorkArray(const Declarator &Declared, const Stmt &S) const;

  /// Chooses memory for Copy: for each thread, or if Team is given, for the team.
  PrivateCopy place(PrivateCopy Copy, Axes Team, TokenIndex At);

  /// The copy that an operand of a private or firstprivate clause asks for, not yet placed.
  std::optional<PrivateCopy> read(const ClauseUse &Use, const Operand &Item) const;

  bool hasTeamMemory() const { return HasTeamMemory; }

private:
  const LowerContext &C;
  const Stmt &Root;
  const Schedule &Plan;
  std::uint64_t SharedBytes = 0;
  unsigned Count = 0;
  bool HasTeamMemory = false;
};

// Kernel/TeamRules.cpp

void checkTeamDeclaration(const LowerContext &C, const op::ShareDeclared &Shared);
/// For an object whose address one thread finds for its team, which has InMemory in common.
void checkSharedAddress(const LowerContext &C, const Expr &Object, const VariableSet &InMemory);
void checkReducedSections(const LowerContext &C, const LoopSite &Site, const Stmt &Root);
/// For a routine that has team memory.
void checkRecursion(const LowerContext &C);

// Kernel/Teams.cpp

/// Adds to Code, which stands for Root, what its teams must do, and returns the variables that each
/// loop declares again. InMemory are the variables from outside Root that a team shares.
/// Accumulators are the kernel's reductions.
std::map<const Stmt *, VariableSet> lowerBody(const LowerContext &C, const Stmt &Root,
                                              const Schedule &Plan, PrivateMemory &Room,
                                              VariableSet InMemory,
                                              llvm::ArrayRef<Reduction> Accumulators, Node &Code);

// Kernel/Outline.cpp

/// Whether a kernel reaches V, a variable from outside it, in device memory.
bool isInDeviceMemory(const LowerContext &C, const Variable &V);

/// A Kernel, or an If between two.
Node lowerKernel(const LowerContext &C, const Stmt &Root, Gangs Count);
/// A routine's body.
Node lowerForDevice(const LowerContext &C);

// AliasVersions.cpp

/// For steps that lower the same code once more.
void keepOnlyErrors(const LowerContext &C, llvm::function_ref<void()> Steps);

/// Where a loop may change its own bound, adds a version that runs it in order.
Node withInOrderVersion(const LowerContext &C, const Schedule &Plan, Gangs Count, Node Kernel);

// Advice.cpp

void adviseOnAccesses(const LowerContext &C, const Schedule &Plan);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_LOWER_SCHEDULE_SCHEDULE_H
