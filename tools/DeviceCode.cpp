// Has Clang compile, or only check, device code that is more than nvcc takes.

#include "Tools.h"

#include "acc2cuda/Driver/Commands.h"
#include "acc2cuda/Nvptx/Nvptx.h"

namespace acc2cuda {

llvm::Error completeWithClang(const Options &Opts, const Toolchain &Tools, const HostDefaults &Host,
                              const Input &Source, Translation &Result) {
  if (!Result.Succeeded || !Result.IsForClang)
    return llvm::Error::success();
  // The kernels of a C file are C++ too.
  auto ForCxx = Source.Kind == InputKind::C ? askHostDefaults(Opts, Tools, Language::Cxx) : Host;
  if (!ForCxx)
    return ForCxx.takeError();
  std::optional<DeviceImage> Image = compileDeviceCode(
      nvptxOptions(withImpliedFlags(Opts, Result), Tools, *ForCxx, Source, Result),
      Result.Messages);
  Result.Succeeded = Image.has_value();
  Result.Image = std::move(Image).value_or(DeviceImage());
  return llvm::Error::success();
}

} // namespace acc2cuda
