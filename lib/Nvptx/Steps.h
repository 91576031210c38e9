// The steps from generated text to PTX. Nvptx.cpp takes them in order.

#ifndef ACC2CUDA_LIB_NVPTX_STEPS_H
#define ACC2CUDA_LIB_NVPTX_STEPS_H

#include "LLVM.h"
#include "acc2cuda/Nvptx/Nvptx.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace acc2cuda {

/// The attributes by which functions and variables carry what the source said of them.
namespace mark {
/// `__device__`.
constexpr llvm::StringLiteral Device = "acc2cuda.device";
/// A system header declares it, or the compiler itself.
constexpr llvm::StringLiteral Library = "acc2cuda.library";
/// A `const` static local with an initialiser that must run, its guard, or an empty object.
constexpr llvm::StringLiteral OwnCopy = "acc2cuda.own-copy";
/// Metadata: other files can name it.
constexpr llvm::StringLiteral External = "acc2cuda.external";
/// On a call that stands for one through a pointer: the number of its target.
constexpr llvm::StringLiteral Target = "acc2cuda.target";
} // namespace mark

/// acc2cuda/device/stop.h defines it.
constexpr llvm::StringLiteral StopFunction = "acc2cuda_stop";
constexpr llvm::StringLiteral PlannedStop = "acc2cuda.planned-stop";
/// The kinds of acc2cuda/device/output.h that end a kernel.
enum class StopKind : std::uint8_t { Failure = 2, UnknownFunction, UnknownClass };

/// The names of the undefined constants that stand for the host's addresses begin so.
constexpr llvm::StringLiteral HostPrefix = "acc2cuda.host.";

inline bool isKernel(const llvm::Function &F) {
  return F.getCallingConv() == llvm::CallingConv::PTX_Kernel;
}

// Clang.cpp

/// Null after an error. Both modules are for the host.
std::unique_ptr<llvm::Module> readFile(const NvptxOptions &Options, llvm::LLVMContext &Context,
                                       std::vector<Diagnostic> &Errors);
std::unique_ptr<llvm::Module> readLibrary(const NvptxOptions &Options, llvm::LLVMContext &Context,
                                          std::vector<Diagnostic> &Errors);

// Annotations.cpp

/// Sets the marks, and gives each kernel an entry that takes its arguments as CUDA passes them.
void readAnnotations(clang::CodeGenerator &Generator);

// Retarget.cpp

/// Takes from a module all that is particular to the host.
void retarget(llvm::Module &M, const llvm::DataLayout &Layout);
/// Leaves undefined the variables that are the host's, and hides all that no one outside can name.
void selectDeviceCode(llvm::Module &M, const NvptxOptions &Options);
/// Removes what nothing uses.
void prune(llvm::Module &M);

// Dispatch.cpp

/// Turns each call through a pointer, and each virtual call, into a choice among direct calls. The
/// address of a function or a table is then a constant with the HostPrefix.
std::vector<DeviceImage::Target> resolveIndirectCalls(llvm::Module &M);

// DynamicCasts.cpp

/// For an object that points to a place in its table, how far the cast moves, unless it fails.
struct DynamicCast {
  std::uint64_t Point;
  std::optional<std::int64_t> Distance;
};

/// Source and Target are the classes' type information.
std::vector<DynamicCast> dynamicCastsWith(llvm::GlobalVariable &Table, const llvm::Value &Source,
                                          const llvm::Value &Target);

// Variadics.cpp

/// Gives each function with `...` one more parameter in its place. The module is still the host's.
void lowerVariadics(llvm::Module &M);

// HostAddresses.cpp

/// Has device code load the host's addresses, and lists all that the runtime must register.
void listSymbols(llvm::Module &M, DeviceImage &Image);

// HostInstructions.cpp

/// Replaces the x86's vector instructions, and assembly language that does nothing.
void lowerHostInstructions(llvm::Module &M, const NvptxOptions &Options);

// LongDouble.cpp

/// Replaces the library's functions of constants by their values. Returns whether it found any.
bool foldLongDoubleCalls(llvm::Module &M);
/// Turns operations into calls of the device's library.
void softenLongDouble(llvm::Module &M);
/// Gives the same module with integers for long double, a type that no GPU can even store.
std::unique_ptr<llvm::Module> withoutLongDouble(std::unique_ptr<llvm::Module> M);
/// The back end writes such integers in a table without their padding.
void padWideConstants(llvm::Module &M);

// LibraryCalls.cpp

/// Calls the function of <math.h>, with a suffix for its type, that an intrinsic stands for.
llvm::Value *callLibraryFor(llvm::IntrinsicInst &Call, llvm::StringRef Suffix);
/// Whether CUDA's own libraries define a function.
bool isProvidedByCuda(const llvm::Function &F);
/// Names those functions as CUDA does.
void callCudaLibraries(llvm::Module &M, const NvptxOptions &Options);
/// Adds what M needs of Library, for its own use. Returns whether that was anything.
bool linkNeeded(llvm::Module &M, const llvm::Module &Library);

// LocalAtomics.cpp

void guardLocalAtomics(llvm::Module &M);

// PtxasFaults.cpp

void hideDistances(llvm::Module &M);
void lowerPointerMasks(llvm::Module &M);
std::string withIntegerStores(llvm::StringRef Ptx);

// Stack.cpp

/// The bytes for each thread, or 0 if nothing is recursive.
std::uint64_t stackForRecursion(llvm::Module &M);

// Fitness.cpp

/// Where what no device can run lies on a path that ends the program anyway, or in a target, puts a
/// stop in its place. Reports it anywhere else.
void enforceFitness(llvm::Module &M, const NvptxOptions &Options,
                    std::vector<DeviceImage::Target> &Targets, std::vector<Diagnostic> &Errors);

// Stops.cpp

/// Ends Where's block there, with a call that has no place yet.
void stopAt(llvm::Instruction &Where, StopKind Kind, llvm::Value *Detail, llvm::StringRef What);
/// A call that is to become a stop. Till then it gives a pointer and goes on, so that the code
/// after it is judged too.
llvm::Value *planStop(llvm::Instruction &Where, StopKind Kind, llvm::Value *Detail);
void makePlannedStops(llvm::Module &M);
/// What the path from an instruction does in the end, such as "threw std::bad_cast".
std::string describeEnding(const llvm::Instruction &From);
void placeStops(llvm::Module &M, const NvptxOptions &Options);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_NVPTX_STEPS_H
