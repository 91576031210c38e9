// Joins and quotes the words of a command line.

#include "acc2cuda/Driver/Arguments.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace acc2cuda {

void append(Arguments &To, const Arguments &More) { llvm::append_range(To, More); }

bool startsWithAny(StringRef Word, llvm::ArrayRef<StringRef> Prefixes) {
  return llvm::any_of(Prefixes, [&](StringRef Prefix) { return Word.starts_with(Prefix); });
}

std::string quoteForShell(StringRef Word) {
  const auto IsPlain = [](char C) {
    return llvm::isAlnum(C) || StringRef("+,-./:=@_%").contains(C);
  };
  if (!Word.empty() && llvm::all_of(Word, IsPlain))
    return Word.str();
  return "'" + llvm::join(llvm::split(Word, '\''), R"('\'')") + "'";
}

std::string showCommand(const Arguments &Command) {
  return llvm::join(llvm::map_range(Command, quoteForShell), " ");
}

} // namespace acc2cuda
