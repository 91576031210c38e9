// The flags that change what code means, and that a device or the runtime cannot follow.

#include "acc2cuda/Driver/Commands.h"

#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace acc2cuda {

namespace {

/// Who cannot follow a flag. Each also stands for those after it.
enum class Misfit : std::uint8_t { Runtime, Device, Gpu, None };

} // namespace

static Misfit misfitOf(const Options &Opts, StringRef Flag) {
  const auto [Name, Value] = Flag.split('=');
  const bool IsInForce = Flag.starts_with("-f") && Value.empty() ? Opts.isOn(Flag.drop_front(2))
                                                                 : Opts.lastFlag(Name) == Flag;
  if (!IsInForce)
    return Misfit::None;
  const bool IsUnicode = Value.starts_with_insensitive("UTF-8") ||
                         Value.equals_insensitive("UTF8") ||
                         Value.starts_with_insensitive("UTF-32") || Value.contains("ASCII");
  return llvm::StringSwitch<Misfit>(Name)
      .Case("-fpack-struct", Misfit::Runtime)
      .Case("-fsso-struct", Value == "big-endian" ? Misfit::Runtime : Misfit::None)
      .Case("-mabi", Value == "ms" ? Misfit::Runtime : Misfit::None)
      .Cases({"-fsingle-precision-constant", "-funsigned-bitfields", "-fplan9-extensions",
              "-mlong-double-64", "-mlong-double-128", "-mpc32", "-mpc64"},
             Misfit::Device)
      .Case("-mfpmath", Value != "sse" ? Misfit::Device : Misfit::None)
      .Cases({"-fexec-charset", "-fwide-exec-charset", "-finput-charset"},
             IsUnicode ? Misfit::None : Misfit::Device)
      .Cases({"-fshort-enums", "-fshort-wchar", "-m16", "-m32", "-mx32", "-mms-bitfields"},
             Misfit::Gpu)
      .Default(Flag == "-fno-signed-bitfields" ? Misfit::Device : Misfit::None);
}

llvm::Error checkFlagsReachDevice(const Options &Opts, const Input &Source,
                                  const Translation *Result) {
  const bool HasDeviceCode = Result == nullptr || Result->HasDeviceCode;
  Misfit Worst = Misfit::Runtime;
  if (HasDeviceCode)
    Worst = Opts.target() == Target::Gpu ? Misfit::Gpu : Misfit::Device;
  for (const std::string &Flag : Opts.Flags)
    if (misfitOf(Opts, Flag) <= Worst)
      return llvm::createStringError("'" + Source.Text + "' has " +
                                     (HasDeviceCode ? "code for the device" : "directives") +
                                     ", which cannot follow " + Flag + "; leave that flag out");
  return llvm::Error::success();
}

} // namespace acc2cuda
