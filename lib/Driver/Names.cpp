// Reads a program's role from its name, and from the links that lead from it to the executable.

#include "acc2cuda/Driver/Names.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <filesystem>

namespace fs = llvm::sys::fs;
using llvm::StringRef;

namespace acc2cuda {

/// The file's name, less a version such as that of nvc++-25.9.
static StringRef plainName(StringRef Path) {
  return llvm::sys::path::filename(Path).rtrim("-_.0123456789");
}

static std::optional<Role> knownRole(StringRef Name) {
  return llvm::StringSwitch<std::optional<Role>>(Name)
      .Case("acc2cuda-info", Role{Tool::Info})
      .Case("acc2cuda-cc", Role{Tool::Compiler, Language::C})
      .Case("acc2cuda-c++", Role{Tool::Compiler, Language::Cxx})
      .Cases({"nvc", "pgcc"}, Role{Tool::Compiler, Language::C, Persona::Nvidia})
      .Cases({"nvc++", "pgc++", "pgCC", "pgcpp"},
             Role{Tool::Compiler, Language::Cxx, Persona::Nvidia})
      .Default(std::nullopt);
}

static std::string locate(StringRef Command) {
  const auto Path = llvm::sys::findProgramByName(Command);
  return Path ? *Path : "";
}

static std::optional<Role> roleAlongLinks(std::filesystem::path Path) {
  // The bound is for a cycle of links.
  for (unsigned Step = 0; Step < 40; ++Step) {
    std::error_code NoLink;
    Path = Path.parent_path() / std::filesystem::read_symlink(Path, NoLink);
    if (NoLink)
      break;
    if (const auto Known = knownRole(plainName(Path.native())))
      return Known;
  }
  return std::nullopt;
}

Role roleOf(StringRef Command) {
  const StringRef Name = plainName(Command);
  if (Name == "acc2cuda" || Command.empty())
    return {Tool::Translator};
  if (const auto Known = knownRole(Name))
    return *Known;
  Role Found = roleAlongLinks(locate(Command)).value_or(Role());
  if (Name.contains("++") || Name.ends_with("cxx") || Name.ends_with("CC"))
    Found.Lang = Language::Cxx;
  return Found;
}

bool isThisProgram(StringRef Command) {
  return !Command.empty() &&
         fs::equivalent(locate(Command), fs::getMainExecutable("acc2cuda", nullptr));
}

} // namespace acc2cuda
