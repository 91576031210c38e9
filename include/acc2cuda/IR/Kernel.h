// What a kernel is given, how it is launched, and the private data of its threads.

#ifndef ACC2CUDA_IR_KERNEL_H
#define ACC2CUDA_IR_KERNEL_H

#include "acc2cuda/Analysis/Scalars.h"
#include "acc2cuda/IR/Axes.h"
#include "acc2cuda/IR/Data.h"

namespace acc2cuda {

enum class Passing : std::uint8_t {
  Value,
  /// By value, but the device's value if the variable is present.
  CurrentValue,
  /// A pointer, turned into its device address.
  Address,
  /// A pointer that is a device address already.
  DeviceAddress,
  /// A reference to the present copy.
  Reference,
  /// A reference to the region's Temporary.
  Temporary,
  /// A std::vector, a std::span or a closure, whose pointers are turned into device addresses.
  Object,
  /// A number that an earlier kernel may have left on the device.
  Future,
  /// The guesses on which the launch rests. Its variable is made up.
  Guard,
};

struct Parameter {
  const Variable *Var = nullptr;
  Passing How = Passing::Value;
  /// no_create: the data need not be present.
  bool MayBeAbsent = false;
  /// The Address only bounds other pointers, and may be one past the end of its array.
  bool IsLimit = false;
  /// The kernel works on a private variable of the same name, and stores its result here.
  bool IsResult = false;
  /// It MayBeAbsent, but a kernel that then follows it must fault.
  bool IsPoisonedIfAbsent = false;
  /// The Address is followed only backwards, from what may be one past the end of its array.
  bool IsEnd = false;
  /// The Address only bounds what starts from these pointers or arrays, as the host names them.
  std::vector<std::string> Bounds;
  /// PointerSummary::Table, if it goes by value and holds pointers.
  std::string Pointers;
  /// A function object that kernels change, and so share in device memory.
  bool KeepsChanges = false;
  /// One that is too large for a parameter, and that they only read.
  bool IsInMemory = false;
  bool IsRestrict = false;
};

/// One axis of a launch. What is empty is left to the runtime.
struct AxisRequest {
  HostExpr Trips;
  HostExpr Blocks;
  HostExpr Threads;
  /// If this fails, the axis gets one thread.
  HostExpr Condition;
};

/// The launches of a segmented reduction. runtime/include/acc2cuda/device/segmented.h has the
/// model.
struct Segmentation {
  /// Vector or Worker.
  Axes Lanes = 0;
  unsigned Loops = 0;
  unsigned Variables = 0;
  /// Some code follows the last loop.
  bool HasTail = false;
};

struct LaunchShape {
  /// Each loop has one axis of the whole grid; otherwise Grid is the gangs.
  bool IsNest = false;
  std::vector<AxisRequest> Grid;
  /// The thread axes along which a team can have several threads; none in a nest.
  Axes Team = 0;
  HostExpr Workers = 1;
  HostExpr Lanes = 1;
  /// If set, its value is what HostOp::Lanes stands for in the other sizes.
  HostExpr RowLanes;
  /// If this fails, a gang gets one thread.
  HostExpr ThreadCondition;
  unsigned MaxThreads = 1;
  /// How many blocks a multiprocessor must have the registers for, or 0.
  unsigned MinBlocks = 0;
  bool Synchronises = false;
  /// How many iterations a thread should take if there are plenty, or 0.
  unsigned Turns = 0;
  /// Dynamic shared memory.
  HostExpr SharedBytes;
  /// If set, Grid has the trips of the outputs and of their terms.
  std::optional<Segmentation> Segments;
};

enum class Owner : std::uint8_t { Gang, Worker, Thread };
enum class Memory : std::uint8_t { Local, Shared, Global };

/// What private copies may take of a block's 48 KiB of static shared memory. Passes have 14 KiB
/// more, or 46 KiB in a nest, whose threads share no copies. The rest is the device library's.
constexpr std::uint64_t SharedForPrivates = 32ULL * 1024;

/// A private copy of a variable, or of a section of it.
struct PrivateCopy {
  const Variable *Var = nullptr;
  std::optional<Dimension> Section;
  Owner For = Owner::Thread;
  Memory In = Memory::Local;
  /// firstprivate: it starts with the host's value.
  bool IsInitialised = false;
  /// Its declaration fills it with zeros.
  bool IsZeroed = false;
  /// In shared memory: the most workers, or threads, that a gang can have.
  unsigned Workers = 1;
  /// Tells apart the copies of one kernel.
  unsigned Number = 0;
  /// PointerSummary::Table, if the host's value holds pointers.
  std::string Pointers;
};

struct Reduction {
  ReductionOperator Operator = ReductionOperator::Sum;
  /// The accumulator. For an element or a member, Copy.Var is made up and Mentions are where the
  /// loop names the target.
  PrivateCopy Copy;
  std::vector<TokenRange> Mentions;
  /// The element or member as the clause has it.
  TokenRange Target;
  /// The variable is private already, and every thread accumulates in its own copy.
  bool IsInPlace = false;
  /// For a kernel's reduction: the threads of a gang end with one value, not a share each.
  bool IsGangWide = false;
  NaNRule NaNs = NaNRule::Skips;
};

} // namespace acc2cuda

#endif // ACC2CUDA_IR_KERNEL_H
