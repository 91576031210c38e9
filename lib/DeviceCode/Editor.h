// Collects the edits that make the user's code compile for a device.

#ifndef ACC2CUDA_LIB_DEVICECODE_EDITOR_H
#define ACC2CUDA_LIB_DEVICECODE_EDITOR_H

#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

/// Collects edits, once each however many instantiations ask, and files each under the copy of the
/// text that the device runs: the kernel's for a region and for C, else the file's own.
class Editor {
public:
  explicit Editor(const Unit &U);

  /// Whether a place is in the text of a compute region.
  bool isInRegion(clang::SourceLocation Loc) const;

  /// These do nothing outside the user's files.
  void wrap(clang::SourceRange Range, std::string Before, std::string After = "");
  void wrap(TokenRange Range, std::string Before, std::string After = "");
  void replace(clang::SourceRange Range, std::string Text);
  void replace(TokenRange Range, std::string Text);
  /// Writes a C cast in front of an expression.
  void cast(const clang::Expr &E, const std::string &Type);
  /// Keeps only Kept of Whole, between Before and After.
  void keepOnly(clang::SourceRange Whole, clang::SourceRange Kept, std::string Before,
                std::string After);
  /// For the host's text too.
  void addEverywhere(const TextEdit &Edit);
  void addToKernels(const TextEdit &Edit);

  /// The tokens on one line, with the edits made so far.
  std::string render(clang::SourceRange Range) const;

  /// Hands the edits to the program.
  void finish();

private:
  bool isForKernels(TokenIndex Index) const;
  void add(const TextEdit &Edit);
  void add(const TextEdit &Edit, std::vector<TextEdit> &List);

  const Unit &U;
  std::set<TokenRange> Regions;
  std::vector<TextEdit> Kernel;
  std::vector<TextEdit> File;
  std::set<std::tuple<bool, TokenRange, std::string, std::string, std::optional<std::string>>> Seen;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DEVICECODE_EDITOR_H
