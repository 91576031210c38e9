// Knows CUDA's libraries by the names of their headers.

#include "acc2cuda/DeviceCode/CudaLibraries.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;
namespace path = llvm::sys::path;

namespace acc2cuda {

static StringRef headerOf(const Decl &D) {
  const SourceManager &SM = D.getASTContext().getSourceManager();
  return SM.getFilename(SM.getFileLoc(D.getLocation()));
}

/// The header in acc2cuda/device that brings a library, or null.
static const char *deviceHeaderOf(CudaLibrary Library) {
  if (Library == CudaLibrary::Vectors)
    return "cuda_vectors.h";
  return Library == CudaLibrary::Random ? "cuda_random.h" : nullptr;
}

CudaLibrary cudaLibraryOf(const Decl &D) {
  const StringRef Path = headerOf(D);
  const StringRef Name = path::filename(Path);
  const auto *F = dyn_cast<FunctionDecl>(&D);
  if (Path.empty() || (F != nullptr && !F->isInlined()))
    return CudaLibrary::None;
  const auto IsBeside = [&](StringRef Other) {
    return llvm::sys::fs::exists(path::parent_path(Path) + "/" + Other);
  };
  if ((Name == "openacc_curand.h" && IsBeside("acc2cuda/device.h")) ||
      Path.ends_with("acc2cuda/xorwow.list"))
    return CudaLibrary::Random;
  if (!IsBeside("cuda_runtime_api.h"))
    return CudaLibrary::None;
  if (Name == "cuComplex.h" || Name.starts_with("vector_"))
    return CudaLibrary::Vectors;
  return Name.starts_with("curand") ? CudaLibrary::Random : CudaLibrary::Other;
}

void includeCudaLibrary(const Unit &U, const FunctionDecl &F) {
  const CudaLibrary Library = cudaLibraryOf(F);
  // A C++ file keeps its own includes, but cuRAND must first be told to serve the host too.
  if (Library == CudaLibrary::Random || (Library == CudaLibrary::Vectors && !U.Out.IsCxx))
    U.Out.Device.Headers.insert(deviceHeaderOf(Library));
  // The emulator's compiler does not know where CUDA is.
  if (Library == CudaLibrary::Vectors && !U.Out.IsCxx)
    U.Out.ImpliedFlags.insert(("-idirafter" + path::parent_path(headerOf(F))).str());
}

bool isIncludedRecord(const Unit &U, const RecordDecl &Record) {
  const char *Header = deviceHeaderOf(cudaLibraryOf(Record));
  return Header != nullptr && U.Out.Device.Headers.contains(Header);
}

} // namespace acc2cuda
