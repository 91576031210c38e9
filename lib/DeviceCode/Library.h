// Which functions of the compiler and its libraries nvcc can give a device. Clang can give any.

#ifndef ACC2CUDA_LIB_DEVICECODE_LIBRARY_H
#define ACC2CUDA_LIB_DEVICECODE_LIBRARY_H

#include "acc2cuda/DeviceCode/LibraryNames.h"
#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

/// How the device gets a function that the user does not define.
struct Availability {
  enum class Kind : std::uint8_t {
    Missing,
    /// CUDA has it.
    Native,
    /// A call must name Name instead, which does what the body does.
    Renamed,
    /// A member of a container, to be called on acc2cuda::view of the object.
    Viewed,
    /// An operation on std::complex, to be done on acc2cuda::Complex. A function's is Name.
    Complex,
    /// Its body is compiled as it stands.
    Compiled,
  };
  Kind How = Kind::Missing;
  std::string Name;
  bool IsForClangToo = false;
  /// The header that has it, if nvcc cannot compile that.
  std::string ClangHeader;
};

/// Whether a function belongs to the compiler or its libraries, whoever declared it.
bool isLibraryFunction(const Unit &U, const clang::FunctionDecl &F);
Availability availabilityOf(const Unit &U, const clang::FunctionDecl &F);
/// C: asks for the file to be read again with the text of a Missing function, if a system header
/// defines it. The kernels' file includes no such header, and so must copy it.
void wantDefinition(const Unit &U, const clang::FunctionDecl &F);
/// Why a Missing function cannot be called, and what to do instead.
std::string explainMissing(const clang::FunctionDecl &F);

/// Whether CUDA's headers declare a function, variable or type of this name at file scope.
bool isTakenByCuda(llvm::StringRef Name);
bool isStdClass(clang::QualType T, llvm::StringRef Name);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DEVICECODE_LIBRARY_H
