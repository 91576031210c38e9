// Rewrites the error paths of device code for acc2cuda/device/stop.h and print.h.

#include "DevicePasses.h"

using namespace clang;

namespace acc2cuda {

static std::string literalOf(StringRef Text) {
  std::string Result = "\"";
  llvm::raw_string_ostream(Result).write_escaped(Text);
  // Two question marks could begin a trigraph.
  return llvm::join(llvm::split(Result, "??"), "?\\?") + '"';
}

std::string placeLiteral(const Unit &U, SourceLocation Loc) {
  const Position Where = U.Out.Source.position(U.Tokens.indexOf(Loc).value_or(0));
  return literalOf(Where.Path + ":" + std::to_string(Where.Line));
}

static std::string at(const Unit &U, const clang::Expr &E) {
  U.Out.Device.Headers.insert("stop.h");
  return "acc2cuda::lib::At{" + placeLiteral(U, E.getExprLoc()) + "}.";
}

/// Its words are those of the text, which serves every instantiation.
static void redirectThrow(const Unit &U, const CXXThrowExpr &Throw, Editor &Edits) {
  const TokenRange Whole = U.Tokens.rangeOf(Throw.getSourceRange());
  if (Throw.getSubExpr() == nullptr || Whole.empty())
    return;
  const clang::Expr *Message = messageOf(Throw);
  const TokenRange Words =
      Message != nullptr ? U.Tokens.rangeOf(Message->getSourceRange()) : TokenRange();
  std::string Arguments = literalOf("threw " + U.Out.Source.spell({Whole.Begin + 1, Whole.End}));
  if (!Words.empty() && Whole.contains(Words)) {
    const std::string Type = U.Out.Source.spell({Whole.Begin + 1, Words.Begin});
    const StringRef Name =
        StringRef(Type).take_until([](char C) { return C == '(' || C == '{'; }).trim();
    Arguments = literalOf("threw " + Name.str() + (Name.empty() ? "" : ": ")) + ", " +
                U.Out.Source.spell(Words);
  }
  Edits.wrap(Whole, "", ")");
  Edits.replace(TokenRange{Whole.Begin, Whole.Begin + 1},
                "ACC2CUDA_THROW((" + at(U, Throw) + "throwing(" + Arguments + ")),");
}

static void redirectCall(const Unit &U, const CallExpr &Call, Editor &Edits) {
  const SourceRange Callee = Call.getCallee()->getSourceRange();
  if (const DeclRefExpr *Stream = streamOf(U, Call)) {
    const bool TakesList = Call.getDirectCallee()->getName() == "vfprintf";
    if (TakesList)
      needClang(U, U.Tokens.indexOf(Call.getExprLoc()).value_or(0),
                "nvcc cannot read the host's kind of 'va_list'");
    U.Out.Device.Headers.insert(TakesList ? "variadic.h" : "print.h");
    Edits.replace(Callee, "acc2cuda::lib::" + Call.getDirectCallee()->getNameAsString());
    Edits.replace(Stream->getSourceRange(), Stream->getDecl()->getName() == "stderr"
                                                ? "acc2cuda::output::ToStderr"
                                                : "acc2cuda::output::ToStdout");
  } else if (endsProgram(U, Call)) {
    Edits.replace(Callee, at(U, Call) + (Call.getNumArgs() != 0 ? "exit" : "abort"));
  }
}

void redirectStops(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  if (U.Out.Device.IsForClang)
    U.Out.Device.Headers.insert("stop.h");
  for (const Site &Each : Graph.Sites)
    if (Each.IsUsers)
      forEachEvaluated(U, Each, [&](const clang::Stmt &S, const clang::Stmt *) {
        if (const auto *Throw = dyn_cast<CXXThrowExpr>(&S))
          redirectThrow(U, *Throw, Edits);
        else if (const auto *Call = dyn_cast<CallExpr>(&S))
          redirectCall(U, *Call, Edits);
      });
}

} // namespace acc2cuda
