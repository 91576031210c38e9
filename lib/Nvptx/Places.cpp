// Reads the line tables, and names symbols as a user would.

#include "Places.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace acc2cuda {

const std::string &Places::userFileAt(StringRef Path) {
  const auto [Entry, IsNew] = Known.try_emplace(Path);
  if (!IsNew)
    return Entry->second;
  const auto Found = find_if(
      Options.UserFiles, [&](const std::string &Each) { return sys::fs::equivalent(Each, Path); });
  // Only a #line directive of the user's names a file that does not exist.
  if (Found != Options.UserFiles.end())
    Entry->second = *Found;
  else if (Path != Options.Path && !Path.starts_with("<") && !sys::fs::exists(Path))
    Entry->second = Path;
  return Entry->second;
}

std::vector<Frame> Places::framesOf(const Instruction &I) {
  std::vector<Frame> Frames;
  for (const DILocation *At = I.getDebugLoc(); At != nullptr; At = At->getInlinedAt()) {
    const DISubprogram &Scope = *At->getScope()->getSubprogram();
    const std::string &File = userFileAt(At->getFilename());
    Frames.push_back(
        {{File, At->getLine(), At->getColumn()},
         Scope.getLinkageName().empty() ? Scope.getName().str() : shortName(Scope.getLinkageName()),
         !File.empty() && At->getLine() != 0});
  }
  return Frames;
}

std::string shortName(StringRef Symbol) {
  const std::string Mangled = Symbol.split('.').first.str();
  ItaniumPartialDemangler Parts;
  std::string Whole = demangle(Mangled);
  if (!Parts.partialDemangle(Mangled.c_str()) && Parts.isFunction()) {
    const std::unique_ptr<char, decltype(&std::free)> Name(Parts.getFunctionName(nullptr, nullptr),
                                                           std::free);
    Whole = Name.get();
  }
  std::string Short;
  int Depth = 0;
  for (const char Letter : Whole) {
    const StringRef Last = StringRef(Short).rtrim("<>=-");
    const bool IsOperator =
        Depth == 0 && Last.ends_with("operator") && Short.size() - Last.size() < 2;
    Depth += Letter == '<' && !IsOperator ? 1 : 0;
    if (Depth == 0)
      Short += Letter;
    Depth -= Letter == '>' && Depth > 0 ? 1 : 0;
  }
  for (const StringRef Noise :
       {"__cxx11::", "(anonymous namespace)::", "acc2cuda_c::", "[abi:cxx11]"})
    Short = join(split(Short, Noise), "");
  return Short;
}

} // namespace acc2cuda
