// Writes and reads the record of an object's routines, and follows calls from object to object.

#include "acc2cuda/Driver/Routines.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"

using llvm::StringRef;

namespace acc2cuda {

static constexpr StringRef Calls = "acc2cuda.calls.";
static constexpr StringRef Offers = "acc2cuda.offers.";
static constexpr StringRef HasKernels = "acc2cuda.has_kernels";

ObjectRoutines routinesOf(const Translation &Result, StringRef Path) {
  return {Path.str(), Result.Imports, Result.Exports, !Result.Regions.empty()};
}

std::string recordOf(const ObjectRoutines &Routines) {
  std::string Text = "#ifndef __CUDA_ARCH__\n";
  const auto Set = [&](const llvm::Twine &Symbol) {
    Text += (R"(__asm__(".set \")" + Symbol + R"(\", 1");)" + "\n").str();
  };
  for (const std::string &Each : Routines.Imports)
    Set(Calls + Each);
  for (const std::string &Each : Routines.Exports)
    Set(Offers + Each);
  if (Routines.IsRoot)
    Set(HasKernels);
  return Text + "#endif\n";
}

void readRecord(StringRef Symbol, ObjectRoutines &Routines) {
  if (Symbol.consume_front(Calls))
    Routines.Imports.emplace_back(Symbol);
  else if (Symbol.consume_front(Offers))
    Routines.Exports.emplace_back(Symbol);
  else
    Routines.IsRoot |= Symbol == HasKernels;
}

llvm::Error checkRoutinesAreLinked(llvm::ArrayRef<ObjectRoutines> Objects) {
  llvm::StringMap<const ObjectRoutines *> Homes;
  llvm::SetVector<const ObjectRoutines *> Linked;
  for (const ObjectRoutines &Each : Objects) {
    for (const std::string &Name : Each.Exports)
      Homes.try_emplace(Name, &Each);
    if (Each.IsRoot)
      Linked.insert(&Each);
  }
  for (size_t Next = 0; Next < Linked.size(); ++Next)
    for (const std::string &Name : Linked[Next]->Imports) {
      if (!Homes.contains(Name))
        return llvm::createStringError(
            "device code in '" + Linked[Next]->Path + "' calls '" + llvm::demangle(Name) +
            "', which no object or static library of this link has for the device; give its "
            "definition '#pragma acc routine', and keep it out of shared libraries");
      Linked.insert(Homes.lookup(Name));
    }
  return llvm::Error::success();
}

} // namespace acc2cuda
