// Turns Clang's errors into our own.

#include "ParseErrors.h"

using namespace clang;

namespace acc2cuda {

static void locate(Diagnostic &Result, const SourceManager &SM, SourceLocation Loc) {
  Loc = SM.getFileLoc(Loc);
  const PresumedLoc Place = SM.getPresumedLoc(Loc);
  if (Place.isInvalid())
    return;
  Result.Where = {Place.getFilename(), Place.getLine(), Place.getColumn()};
  const auto [File, Offset] = SM.getDecomposedLoc(Loc);
  Result.SourceLine =
      SM.getBufferData(File).substr(Offset + 1 - Place.getColumn()).take_until([](char C) {
        return C == '\n' || C == '\r';
      });
}

void ErrorCollector::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                      const clang::Diagnostic &Info) {
  const bool IsNote = Level == DiagnosticsEngine::Note;
  if (!IsNote)
    TakesNotes = Level >= DiagnosticsEngine::Error;
  if (!TakesNotes)
    return;
  llvm::SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  Diagnostic Result{.Level = IsNote ? Severity::Note : Severity::Error,
                    .Message = Message.str().str()};
  if (Info.hasSourceManager() && Info.getLocation().isValid())
    locate(Result, Info.getSourceManager(), Info.getLocation());
  if (const Directive *D =
          Pragmas != nullptr ? Pragmas->Directives.lookup(Info.getLocation()) : nullptr;
      D != nullptr && !IsNote && Message.starts_with("expected"))
    Result.Message = "the " + std::string(nameOf(D->Kind)) +
                     " directive must stand in a function, where a statement can";
  if (const StringRef Line = Result.SourceLine;
      !IsNote && ((Message == "expected expression" && Line.contains("<<<")) ||
                  Message == "unknown type name '__global__'"))
    Result.Message = "a file that has CUDA kernels or launches beside its directives must be C++, "
                     "and needs -cuda";
  if (IsNote)
    Errors.back().Message.Notes.push_back(std::move(Result));
  else
    Errors.push_back({std::move(Result), Info.getLocation(), Info.getID()});
}

std::vector<Diagnostic> ErrorCollector::take() {
  // Most errors beyond these follow from the earlier ones.
  constexpr size_t MostShown = 20;
  std::erase_if(Errors, [](const ParseError &Each) { return Each.IsExcused; });
  std::vector<Diagnostic> Shown;
  for (const ParseError &Each : ArrayRef(Errors).take_front(MostShown))
    Shown.push_back(Each.Message);
  Errors.clear();
  return Shown;
}

} // namespace acc2cuda
