// Writes and reads the symbols that say how an object was built.

#include "acc2cuda/Driver/Objects.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"

namespace object = llvm::object;
using llvm::StringRef;

namespace acc2cuda {

static constexpr StringRef MarkerPrefix = "acc2cuda.built_for.";

static Arguments flagsToRecord(const Arguments &Words) {
  return {"-DACC2CUDA_BUILT_FOR=\"" + llvm::join(Words, ".") + "\"",
          "-includeacc2cuda/built_for.h"};
}

static Arguments requestFlags(const Options &Opts) {
  Arguments Requests;
  if (Opts.Gpu.Unified)
    Requests.emplace_back("ACC2CUDA_REQUEST_UNIFIED");
  if (Opts.Synchronous || Opts.Gpu.Unified)
    Requests.emplace_back("ACC2CUDA_REQUEST_SYNCHRONOUS");
  if (Opts.Gpu.ZeroesNewData)
    Requests.emplace_back("ACC2CUDA_REQUEST_ZEROS");
  if (Requests.empty())
    return {};
  return {"-DACC2CUDA_REQUESTS=" + llvm::join(Requests, "+"), "-includeacc2cuda/requests.h"};
}

Arguments markerFlags(const Options &Opts, bool HoldsUsersCuda) {
  Arguments Words = {targetName(Opts.target()).str()};
  if (Opts.target() != Target::Multicore && Opts.usesHostThreads())
    Words.emplace_back(targetName(Target::Multicore));
  if (HoldsUsersCuda)
    Words.emplace_back("cuda");
  if (Opts.target() == Target::Gpu)
    for (const unsigned Architecture : Opts.Gpu.Architectures)
      Words.push_back("sm_" + std::to_string(Architecture));
  if (!Opts.heap().empty())
    Words.emplace_back(Opts.heap());
  if (Opts.Check)
    Words.emplace_back("checked");
  Arguments Flags = flagsToRecord(Words);
  append(Flags, requestFlags(Opts));
  return Flags;
}

Arguments plainMarkerFlags(const Options &Opts) {
  if (Opts.Check)
    return markerFlags(Opts);
  return Opts.OpenACC && !Opts.heap().empty() ? flagsToRecord({Opts.heap().str()}) : Arguments();
}

static void readMarker(StringRef Word, const std::string &Path, LinkNeeds &Needs) {
  if (const auto Where = parseTarget(Word))
    Needs.Targets.emplace(*Where, Path);
  Needs.Managed |= Word == "managed";
  Needs.Pinned |= Word == "pinned";
  Needs.Checked |= Word == "checked";
  if (unsigned Number = 0; Word.consume_front("sm_") && llvm::to_integer(Word, Number))
    Needs.Architectures.insert(Number);
}

template <typename Named> static StringRef nameOf(const Named &Thing) {
  return llvm::expectedToOptional(Thing.getName()).value_or("");
}

static void inspectObject(const object::ObjectFile &Object, const std::string &Path,
                          LinkNeeds &Needs) {
  const bool IsShared = !Object.isRelocatableObject();
  ObjectRoutines Routines{Path};
  bool IsTranslated = false;
  for (const object::SymbolRef &Symbol : Object.symbols()) {
    StringRef Name = nameOf(Symbol);
    readRecord(Name, Routines);
    const bool IsMarker = Name.consume_front(MarkerPrefix);
    if (IsMarker)
      for (const StringRef Word : llvm::split(Name, '.'))
        readMarker(Word, Path, Needs);
    IsTranslated |= IsMarker && !Name.contains(".cuda");
    Needs.UsesRuntime |= !IsShared && (IsMarker || Name == "acc2cuda_begin");
  }
  Routines.IsRoot &= Object.getFileName() == Path;
  if (!IsShared)
    Needs.Routines.push_back(std::move(Routines));
  for (const object::SectionRef &Section : Object.sections()) {
    const StringRef Name = nameOf(Section);
    if (IsShared) {
      // Stripping leaves only the names of the dynamic symbols.
      if (Name == ".dynstr")
        Needs.SharesRuntime |=
            llvm::expectedToOptional(Section.getContents()).value_or("").contains("acc2cuda_");
    } else if (Name == "__nv_relfatbin") {
      Needs.HasUsersCuda |= !IsTranslated;
      if (!llvm::is_contained(Needs.DeviceLinked, Path))
        Needs.DeviceLinked.push_back(Path);
    } else if (Name == ".nvFatBinSegment") {
      Needs.UsesCuda = true;
    }
  }
}

static void inspect(const object::Binary &Binary, const std::string &Path, LinkNeeds &Needs) {
  if (const auto *Object = llvm::dyn_cast<object::ObjectFile>(&Binary)) {
    inspectObject(*Object, Path, Needs);
  } else if (const auto *Archive = llvm::dyn_cast<object::Archive>(&Binary)) {
    llvm::Error Unreadable = llvm::Error::success();
    for (const object::Archive::Child &Child : Archive->children(Unreadable))
      if (const auto Member = llvm::expectedToOptional(Child.getAsBinary()))
        inspect(**Member, Path, Needs);
    llvm::consumeError(std::move(Unreadable));
  }
}

/// The file that -lName leads to, if it is in one of the user's own -L folders.
static std::string findLibrary(const Options &Opts, StringRef Name) {
  Arguments Files = {("lib" + Name + ".so").str(), ("lib" + Name + ".a").str()};
  if (Name.consume_front(":"))
    Files = {Name.str()};
  else if (Opts.hasLinkerFlag("-static"))
    Files.erase(Files.begin());
  for (const Input &In : Opts.Inputs)
    if (StringRef Folder = In.Text; In.Kind == InputKind::LinkerFlag && Folder.consume_front("-L"))
      for (const std::string &File : Files)
        if (llvm::sys::fs::exists(Folder + "/" + File))
          return (Folder + "/" + File).str();
  return {};
}

static Arguments linkedFiles(const Options &Opts) {
  Arguments Files;
  for (const Input &In : Opts.Inputs) {
    StringRef Text = In.Text;
    if (In.Kind == InputKind::Linked)
      Files.push_back(In.Text);
    else if (In.Kind == InputKind::LinkerFlag && Text.consume_front("-l"))
      Files.push_back(findLibrary(Opts, Text));
    else if (In.Kind == InputKind::LinkerFlag)
      for (const StringRef Word : llvm::split(Text, ','))
        if (Word.ends_with(".a") || Word.ends_with(".o"))
          Files.emplace_back(Word);
  }
  return Files;
}

LinkNeeds inspectLinkInputs(const Options &Opts) {
  LinkNeeds Needs;
  for (const std::string &Path : linkedFiles(Opts))
    if (llvm::sys::fs::is_regular_file(Path))
      if (const auto File = llvm::expectedToOptional(object::createBinary(Path)))
        inspect(*File->getBinary(), Path, Needs);
  return Needs;
}

} // namespace acc2cuda
