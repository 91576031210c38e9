// The steps that turn some statements into a kernel, or a function's body into a routine:
//
//   scheduleNest or scheduleTeams    which loops go on which axes, and the launch
//   lowerBody                        privates, reductions, barriers and single statements
//   planKernel                       calls those, and lists the parameters

#ifndef ACC2CUDA_LIB_LOWER_SCHEDULE_SCHEDULE_H
#define ACC2CUDA_LIB_LOWER_SCHEDULE_SCHEDULE_H

#include "Schedule/ClassifyLoop.h"

namespace acc2cuda {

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
  /// The thread axes along which a team can have several threads; none in a nest, whose threads
  /// never work together.
  Axes Threads = 0;
  bool HasSeveralGangs = false;
  /// In a nest, the class of its outermost loop, parallel or not.
  std::optional<LoopClass> Top;
  LaunchPlan Launch;
  unsigned MaxWorkers = 1;
};

// Schedule/NestSchedule.cpp

/// Whether some loop of the tight nest that starts at Root can be spread over the whole grid.
bool isParallelNest(const LowerContext &C, const Stmt &Root);

/// Whether the region is one nest that is better spread over the whole grid than over the gangs
/// and workers it asks for, and that cannot tell the difference.
bool outgrowsItsGangs(const LowerContext &C);

/// Gives each loop of that nest an axis of the grid, by its strides. Returns nothing where
/// threads must work in teams.
std::optional<Schedule> scheduleNest(const LowerContext &C, const Stmt &Root);

/// Whether Body holds a loop that a team's lanes would run better than one thread of a loop
/// around it that has these strides.
bool wantsLanes(const LowerContext &C, const Stmt &Body, const Stmt &Root, const Strides &Around);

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

void checkTeamDeclaration(const LowerContext &C, const TeamDeclaration &Shared);
/// For an object whose address one thread finds for its team, which has InMemory in common.
void checkSharedAddress(const LowerContext &C, const Expr &Object, const VariableSet &InMemory);
void checkReducedSections(const LowerContext &C, const LoopSite &Site, const Stmt &Root);
/// For a routine that has team memory.
void checkRecursion(const LowerContext &C);

// Kernel/Teams.cpp

struct CacheSite {
  const Stmt *Directive = nullptr;
  Axes Team = 0;
};

struct Lowered {
  DeviceBody Body;
  std::vector<CacheSite> Caches;
  /// The variables that each loop declares again.
  std::map<const Stmt *, VariableSet> Hidden;
};

/// InMemory are the variables from outside Root that a team shares. Accumulators are the kernel's
/// reductions.
Lowered lowerBody(const LowerContext &C, const Stmt &Root, const Schedule &Plan,
                  PrivateMemory &Room, VariableSet InMemory,
                  llvm::ArrayRef<Reduction> Accumulators);

// Kernel/Outline.cpp

/// Whether a kernel reaches V, a variable from outside it, in device memory.
bool isInDeviceMemory(const LowerContext &C, const Variable &V);

/// One statement that stands for consecutive ones.
const Stmt &asOneStatement(const LowerContext &C, llvm::ArrayRef<const Stmt *> Statements);

Kernel planKernel(const LowerContext &C, std::vector<const Stmt *> Statements, Gangs Count);
DeviceBody planRoutine(const LowerContext &C);

// AliasVersions.cpp

/// Runs steps that plan the same code once more, and keeps only their errors.
void planQuietly(const LowerContext &C, llvm::function_ref<void()> Steps);

void planInOrderVersion(const LowerContext &C, const Schedule &Plan, Kernel &K);

// StageCaches.cpp

void planCaches(const LowerContext &C, const Stmt &Root, const Schedule &Plan,
                llvm::ArrayRef<CacheSite> Sites, Kernel &K);
void reportUnstaged(const LowerContext &C, const Stmt &Directive, const std::string &Why);

// PrivatiseAtomics.cpp

void planGathering(const LowerContext &C, const Stmt &Root, Kernel &K);

// RegisterTiling.cpp

void planBatching(const LowerContext &C, const Stmt &Root, const Schedule &Plan, Kernel &K);

// Restrict.cpp

void planRestrict(const LowerContext &C, const Stmt &Root, Kernel &K);

// Unroll.cpp

void planUnrolling(const LowerContext &C, const Stmt &Root, const Schedule &Plan, Kernel &K);

// Advice.cpp

void adviseOnAccesses(const LowerContext &C, const Schedule &Plan);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_LOWER_SCHEDULE_SCHEDULE_H
