// Writes a module's tables in assembly language, with the host compiler's names for Clang's.

#include "acc2cuda/Driver/Registration.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace acc2cuda {
namespace {

/// The symbols that the host's assembly defines. Compilers mangle some signatures differently, such
/// as those with expressions in them, but agree on a kernel's name and a template's arguments.
class HostSymbols {
public:
  explicit HostSymbols(StringRef Assembly) {
    for (StringRef Line : llvm::split(Assembly, '\n')) {
      Line = Line.ltrim();
      if (Line.consume_front(".type") || Line.consume_front(".comm") || Line.consume_front(".set"))
        Defined.insert(Line.split(',').first.trim());
    }
  }

  /// Empty if there is none.
  StringRef find(StringRef Symbol, bool IsKernel) {
    if (Defined.contains(Symbol))
      return Symbol;
    if (ByName.empty())
      for (const StringRef Each : Defined.keys())
        if (Each.starts_with("_Z") && !Each.contains('.'))
          for (const std::string &Name : {llvm::demangle(Each), nameOf(Each)})
            if (const auto [Entry, IsNew] = ByName.try_emplace(Name, Each);
                !IsNew && Entry->second != Each)
              Entry->second = "";
    const StringRef Alike = ByName.lookup(llvm::demangle(Symbol));
    return Alike.empty() && IsKernel ? ByName.lookup(nameOf(Symbol)) : Alike;
  }

private:
  /// Only an instantiation goes without its parameters. An overload makes its name ambiguous.
  static std::string nameOf(StringRef Symbol) {
    std::string Mangled = Symbol.str();
    llvm::ItaniumPartialDemangler Parts;
    if (Parts.partialDemangle(Mangled.c_str()) || !Parts.isFunction())
      return Mangled;
    const std::unique_ptr<char, decltype(&std::free)> Name(Parts.getFunctionName(nullptr, nullptr),
                                                           std::free);
    return StringRef(Name.get()).ends_with(">") ? Name.get() : Mangled;
  }

  llvm::StringSet<> Defined;
  llvm::StringMap<StringRef> ByName;
};

class Writer {
public:
  explicit Writer(StringRef Assembly) : Assembly(Assembly), Host(Assembly) {}

  std::string write(const DeviceImage &Image, StringRef FatBinary) {
    const bool IsRelocatable = !Image.Id.empty();
    Text = "\n.section .data.rel.ro,\"aw\"\n.balign 8\nacc2cuda_this_module:\n";
    row({FatBinary.empty() ? "0" : ".Lacc2cuda_wrapper",
         IsRelocatable ? "__cudaRegisterLinkedBinary" + Image.Id : "0",
         IsRelocatable ? ".Lacc2cuda_id" : "0", ".Lacc2cuda_symbols",
         llvm::utostr(Image.Symbols.size()), ".Lacc2cuda_relocations",
         llvm::utostr(Image.Relocations.size()), ".Lacc2cuda_targets",
         llvm::utostr(FatBinary.empty() ? Image.Targets.size() : 0), llvm::utostr(Image.StackBytes),
         Image.UsesHeap ? "1" : "0"});
    Text += ".Lacc2cuda_symbols:\n";
    for (const DeviceImage::Symbol &Each : Image.Symbols)
      row({addressOf({Each.OnHost}, Each.Bytes == 0), string(Each.OnDevice),
           llvm::utostr(Each.Bytes)});
    Text += ".Lacc2cuda_relocations:\n";
    for (const DeviceImage::Relocation &Each : Image.Relocations)
      row({llvm::utostr(Each.Symbol), llvm::utostr(Each.Offset), addressOf(Each.Value),
           standIn(Each.Value), llvm::utostr(Each.Value.Offset)});
    Text += ".Lacc2cuda_targets:\n";
    for (const DeviceImage::Target &Each : Image.Targets)
      if (FatBinary.empty())
        row({addressOf(Each.Address) + "+" + llvm::utostr(Each.Address.Offset), string(Each.Member),
             string(Each.Obstacle)});
    Text += ".section .rodata\n" + Strings;
    if (!FatBinary.empty())
      embed(FatBinary, Image.Id);
    return Text;
  }

private:
  static std::string quoted(StringRef Value) {
    std::string Result = "\"";
    llvm::raw_string_ostream(Result).write_escaped(Value);
    return Result + '"';
  }

  void row(std::initializer_list<std::string> Words) {
    Text += ".quad " + llvm::join(Words, ", ") + "\n";
  }

  /// Null for an empty one.
  std::string string(StringRef Value) {
    if (Value.empty())
      return "0";
    std::string Label = ".Lacc2cuda_string" + llvm::utostr(Strings.size());
    Strings += Label + ": .asciz " + quoted(Value) + "\n";
    return Label;
  }

  /// Null, if need be only once the program is linked, where the host has no such thing.
  std::string addressOf(const HostAddress &Wanted, bool IsKernel = false) {
    if (const StringRef Own = Wanted.Symbol.empty() ? "" : Host.find(Wanted.Symbol, IsKernel);
        !Own.empty())
      return Own.str();
    if (!Wanted.IsExternal)
      return "0";
    // One weak mention would make the file's own ones weak.
    if (isMentioned(Wanted.Symbol))
      return Wanted.Symbol;
    Strings += ".weak " + Wanted.Symbol + "\n";
    return Wanted.Symbol;
  }

  bool isMentioned(StringRef Symbol) const {
    const auto IsInName = [](char Letter) {
      return llvm::isAlnum(Letter) || Letter == '_' || Letter == '"';
    };
    for (size_t At = 0; (At = Assembly.find(Symbol, At + 1)) != StringRef::npos;)
      if (!IsInName(Assembly[At - 1]) && !IsInName(Assembly[At + Symbol.size()]) &&
          !Assembly.take_front(At).rsplit('\n').second.contains('"'))
        return true;
    return false;
  }

  /// No process has addresses with the highest bit. A pointer to a member function needs the lowest
  /// to be clear.
  static std::string standIn(const HostAddress &Absent) {
    return "0x" + llvm::utohexstr((llvm::xxh3_64bits(Absent.Symbol) | 1ULL << 63) & ~0xFFFFULL);
  }

  /// In the sections, and with the names, that CUDA's runtime and its device linker look for.
  void embed(StringRef FatBinary, StringRef Id) {
    Text += llvm::formatv(".section {0},\"a\"\n.balign 8\n.Lacc2cuda_binary: .incbin {1}\n"
                          ".section .nvFatBinSegment,\"aw\"\n.balign 8\n.Lacc2cuda_wrapper:\n"
                          ".long 0x466243b1, 1\n.quad .Lacc2cuda_binary, 0\n",
                          Id.empty() ? ".nv_fatbin" : "__nv_relfatbin", quoted(FatBinary));
    if (!Id.empty())
      Text += llvm::formatv(
          ".globl __fatbinwrap{0}\n.set __fatbinwrap{0}, .Lacc2cuda_wrapper\n"
          ".section __nv_module_id,\"a\"\n.balign 32\n.Lacc2cuda_id: .asciz \"{0}\"\n",
          Id);
  }

  StringRef Assembly;
  HostSymbols Host;
  std::string Text;
  std::string Strings;
};

} // namespace

std::string registrationOf(const DeviceImage &Image, StringRef HostAssembly, StringRef FatBinary) {
  return Writer(HostAssembly).write(Image, FatBinary);
}

} // namespace acc2cuda
