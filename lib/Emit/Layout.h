// Generated text is built from strings that carry marks: where a line came from, and where to
// indent. One last pass turns the marks into `#line` directives and spaces.

#ifndef ACC2CUDA_LIB_EMIT_LAYOUT_H
#define ACC2CUDA_LIB_EMIT_LAYOUT_H

#include "acc2cuda/Source/SourceText.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace acc2cuda {

/// Lines that begin after this are indented one step more, or less.
inline const std::string Indent = "\x05";
inline const std::string Outdent = "\x06";
/// Opens generated text: at the start of a line the blanks after it replace those before it, and
/// elsewhere they are dropped.
inline const std::string Realign = "\x0e";

/// Says that the line which begins here is that of a token.
std::string origin(const SourceText &Source, TokenIndex Index);
std::string origin(const SourceText &Source, unsigned File, unsigned Offset);

std::string withoutOrigins(llvm::StringRef Text);

/// Whole lines, with only the one origin at their start that makes the first of theirs come true.
std::string withOneMarker(llvm::StringRef Text);

/// The user's text, made safe to mix with marks. Lines inside a token are never indented.
std::string verbatim(llvm::StringRef Text, bool IsToken = false);

/// The blanks that open a token's line.
std::string indentationOf(const SourceText &Source, TokenIndex Index);

/// Puts Prefix after every line break.
std::string continued(llvm::StringRef Text, llvm::StringRef Prefix);

/// Takes up to Width blanks off the start of every line.
std::string withoutMargin(llvm::StringRef Text, size_t Width);

/// Each line, after a line break.
std::string lines(llvm::ArrayRef<std::string> Lines);

/// `Head {`, the lines one step in, and `}`.
std::string block(const std::string &Head, llvm::ArrayRef<std::string> Lines);

/// `Callee(Arguments)`, broken into lines if it is long.
std::string call(const std::string &Callee, llvm::ArrayRef<std::string> Arguments);

std::string stringLiteral(llvm::StringRef Text);
std::string comment(llvm::StringRef Text);

/// Resolves the marks. A line with no origin counts as the last of the Anchors above it. If there
/// is none it counts on from the line before, and so may pass for an unrelated one of the user's.
std::string layOut(llvm::StringRef Marked, const SourceText &Source,
                   llvm::ArrayRef<TokenIndex> Anchors = {});

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_EMIT_LAYOUT_H
