// Looks for `#pragma acc` and `_Pragma("acc`.

#include "acc2cuda/Driver/Scan.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace acc2cuda {

bool mentionsDirective(StringRef Source) {
  // Text pasted from a page may have other blanks than ASCII's, which Clang takes.
  const llvm::Regex Directive("^(pragma[^!-~\n]+|Pragma[ \t]*\\([ \t]*\")acc([^[:alnum:]_]|$)");
  // The regular expression is slow, so it sees only the likely places.
  for (std::size_t At = 0; (At = Source.find("ragma", At + 1)) != StringRef::npos;)
    if (Directive.match(Source.substr(At - 1, 64)))
      return true;
  return false;
}

std::vector<ScannedDirective> scanPreprocessed(StringRef Text) {
  std::vector<ScannedDirective> Found;
  StringRef Path;
  unsigned Number = 1;
  for (StringRef Line : llvm::split(Text, '\n')) {
    if (Line.consume_front("# ") && !Line.consumeInteger(10, Number)) {
      Path = Line.split('"').second.rsplit('"').first;
      continue;
    }
    if (Line = Line.ltrim(); Line.starts_with("#pragma") && mentionsDirective(Line)) {
      const StringRef Name = Line.split("acc").second.drop_until(llvm::isAlpha);
      Found.push_back({{Path.str(), Number, 1}, Name.take_while(llvm::isAlpha).str()});
    }
    ++Number;
  }
  return Found;
}

} // namespace acc2cuda
