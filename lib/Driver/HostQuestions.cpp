// Has the host's compiler check a source, or print the type of one of its own functions.

#include "acc2cuda/Driver/HostQuestions.h"

#include "acc2cuda/Driver/Commands.h"
#include "acc2cuda/Driver/Files.h"
#include "acc2cuda/Driver/Process.h"

#include <map>

using llvm::StringRef;

namespace acc2cuda {

static std::optional<Captured> checkSyntax(Arguments Command) {
  Command.insert(Command.begin(), {"env", "LC_ALL=C"});
  append(Command, {"-fsyntax-only", "-w", "-fdiagnostics-color=never"});
  return llvm::expectedToOptional(captureProgram(Command));
}

/// GCC shows a type only in a message, here in one about a template that has no definition.
static std::string askType(Arguments Command, const std::string &Name) {
  const std::string Header = Name.starts_with("_m") ? "#include <x86intrin.h>\n" : "";
  const auto Path = llvm::expectedToOptional(
      holdInMemory(Header + "template <class> struct Is;\nIs<__typeof__(" + Name + ")> it;\n"));
  if (!Path)
    return "";
  Command.push_back(*Path);
  const std::string Messages = checkSyntax(std::move(Command)).value_or(Captured()).Text;
  return StringRef(Messages).split("aggregate 'Is<").second.split("> it'").first.str();
}

HostPreprocessor answeringFor(HostPreprocessor Host, const Options &Opts, const Toolchain &Tools,
                              const Input &Source) {
  Host.TypeOf = [Command = preprocessorCommand(Opts, Tools, Language::Cxx, FlagsTaken::All),
                 Known = std::map<std::string, std::string>()](const std::string &Name) mutable {
    const auto [Entry, IsNew] = Known.try_emplace(Name);
    if (IsNew)
      Entry->second = askType(Command, Name);
    return Entry->second;
  };
  // Only nvcc can judge CUDA, which it does when it compiles the translation.
  if (Source.language() == Language::Cxx && (Opts.Cuda || Source.Kind == InputKind::Cuda)) {
    Host.Objections = [] { return std::nullopt; };
    return Host;
  }
  Host.Objections = [Command = hostCommand(Opts, Tools, Source),
                     Verdict = std::optional<Captured>()]() mutable {
    if (!Verdict)
      Verdict = checkSyntax(Command).value_or(Captured{1, "it could not be run"});
    return Verdict->Status != 0 ? std::optional(Verdict->Text) : std::nullopt;
  };
  return Host;
}

} // namespace acc2cuda
