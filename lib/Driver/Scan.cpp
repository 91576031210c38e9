// Looks for `#pragma acc`, `_Pragma("acc`, `if target`, `restrict` and calls of the runtime.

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

bool callsRuntime(StringRef Source) {
  const llvm::Regex Call("^[^[:alnum:]_]acc_[a-z_2]+[ \t]*\\(");
  for (std::size_t At = 0; (At = Source.find("acc_", At + 1)) != StringRef::npos;)
    if (Call.match(Source.substr(At - 1, 64)))
      return true;
  return false;
}

static bool holdsIfTarget(StringRef Line) {
  static const llvm::Regex Statement("(^|[^[:alnum:]_])if[ \t]+target[ \t]*\\(");
  return Line.contains("target") && Statement.match(Line);
}

static bool holdsIfOnDevice(StringRef Line) {
  static const llvm::Regex Statement("if[ \t]+constexpr[ \t]*\\([ \t!]*acc_on_device");
  return Line.contains("acc_on_device") && Statement.match(Line);
}

std::vector<ScannedDirective> scanPreprocessed(StringRef Text) {
  const bool KnowsTargets = Text.contains("nv/target\"");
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
    } else if ((KnowsTargets && holdsIfTarget(Line)) || holdsIfOnDevice(Line)) {
      Found.push_back({{Path.str(), Number, 1}, "if target"});
    }
    ++Number;
  }
  return Found;
}

static bool isInName(char C) { return llvm::isAlnum(C) || C == '_'; }

/// Whether what follows the start of a line is in a directive or a string.
static bool isOutsideCode(StringRef Start) {
  return Start.starts_with("#") ||
         (Start.count('"') - Start.count("\\\"") - Start.count("'\"'")) % 2 != 0;
}

bool usesRestrictKeyword(StringRef Text) {
  constexpr StringRef Word = "restrict";
  bool MayQualify = false;
  bool IsName = false;
  for (std::size_t At = 0; (At = Text.find(Word, At + 1)) != StringRef::npos;) {
    StringRef Before = Text.take_front(At);
    StringRef After = Text.substr(At + Word.size());
    if (After.empty() || isInName(Before.back()) || isInName(After.front()) ||
        isOutsideCode(Before.substr(Before.rfind('\n') + 1)))
      continue;
    Before = Before.rtrim();
    After = After.ltrim();
    // From a macro of a system header, the word stands between line markers.
    while (After.starts_with("#"))
      After = After.split('\n').second.ltrim();
    const bool FollowsPointer =
        Before.ends_with("*") || Before.ends_with("&") || Before.ends_with("const");
    const bool PrecedesName = !After.empty() && isInName(After.front());
    // No expression has this form, and no declaration but of a restricted pointer.
    if (FollowsPointer && PrecedesName && !Before.ends_with("const") && !Before.ends_with("&&"))
      return true;
    const bool EndsType = FollowsPointer && After.find_first_of(",)>*&") == 0;
    (PrecedesName || EndsType ? MayQualify : IsName) = true;
  }
  return MayQualify && !IsName;
}

} // namespace acc2cuda
