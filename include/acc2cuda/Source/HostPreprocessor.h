// What the host's compiler says of macros, names and the file, so that the translator can say the
// same.

#ifndef ACC2CUDA_SOURCE_HOSTPREPROCESSOR_H
#define ACC2CUDA_SOURCE_HOSTPREPROCESSOR_H

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace acc2cuda {

/// Operators that some preprocessors have, each of which answers in its own way.
inline constexpr const char *FeatureTests[] = {
    "__building_module",       "__has_attribute",
    "__has_builtin",           "__has_c_attribute",
    "__has_constexpr_builtin", "__has_cpp_attribute",
    "__has_extension",         "__has_declspec_attribute",
    "__has_feature",           "__has_include",
    "__has_warning",           "__is_identifier",
    "__is_target_arch",        "__is_target_environment",
    "__is_target_os",          "__is_target_vendor"};

struct HostPreprocessor {
  /// The predefined macros under the user's flags, each as it follows `#define `. With none, the
  /// user's files see Clang's.
  std::vector<std::string> Macros;
  /// Those of FeatureTests that it has.
  std::vector<std::string> Tests;
  /// What it makes of a text under the user's flags; empty after an error.
  std::function<std::string(const std::string &)> Expand;
  /// The type of a built-in function or an intrinsic as it prints it; empty if it has none.
  std::function<std::string(const std::string &)> TypeOf;
  /// Its messages, if it refuses the file. Without this, every error of Clang's counts.
  std::function<std::optional<std::string>()> Objections;
};

} // namespace acc2cuda

#endif // ACC2CUDA_SOURCE_HOSTPREPROCESSOR_H
