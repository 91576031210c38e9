// The function beside a kernel that checks its arguments, chooses its version and shape, and
// launches it.
//
// The user's function passes the variables that the kernel needs. Whatever else the launcher asks
// for, such as a bound that is a member, becomes one more argument.

#ifndef ACC2CUDA_LIB_EMIT_LAUNCHER_H
#define ACC2CUDA_LIB_EMIT_LAUNCHER_H

#include "Printer.h"

namespace acc2cuda {

/// A template's list of parameters, and of arguments.
std::string templateHeader(llvm::ArrayRef<TemplateParameter> Parameters);
std::string templateArguments(llvm::ArrayRef<TemplateParameter> Parameters);

Spelling pointerTo(const Spelling &Target);

/// How many dimensions of a pointer or array lead down to an element of constant size.
unsigned variableRank(const Type &T);

/// What a launcher's parameter is in C, and in C++. In a C++ file an empty one is deduced.
struct LauncherType {
  std::string InC;
  Spelling InCxx;
};

class Launcher {
public:
  Launcher(Emitter &E, const Node &Launch);

  // These give text for the launcher's body, and add the parameters that it needs.

  /// The value of a kernel's parameter, or the host's address of what it leads to.
  std::string given(const Parameter &Each);
  /// The value of code in the user's function.
  std::string pass(const std::string &Stem, const LauncherType &Type, const std::string &Code);
  /// The same for a type, which becomes an argument of the template.
  std::string passType(const std::string &Stem, const std::string &Code);
  /// The launcher needs these parameters of the function around it.
  void inherit(llvm::ArrayRef<TemplateParameter> List);
  std::string spell(const HostExpr &Value);
  /// Each test that it joins is made once, at the launcher's start.
  std::string test(const HostExpr &Condition);

  /// Adds the launcher to Defined, and returns its call.
  std::string define(const Lines &Body, Definitions &Defined) const;

private:
  struct Passed {
    std::string Name;
    LauncherType Type;
    std::string Code;
    /// A deduced type is the argument's own, and not a constant's.
    bool IsMutable = false;
  };

  std::string freshName(const std::string &Stem);
  LauncherType typeOf(const Parameter &Each) const;
  const Parameter *find(const Variable *V, std::initializer_list<Passing> Ways) const;
  const Parameter *parameterFor(const HostExpr &Value) const;
  bool canName(const HostExpr &Text) const;
  bool canEvaluate(const HostExpr &Value) const;
  std::string substitute(const HostExpr &Value);

  Emitter &E;
  const op::Kernel &First;
  /// Those of all versions.
  std::vector<const Parameter *> OfKernels;
  std::vector<Passed> Parameters;
  std::vector<TemplateParameter> Types;
  std::vector<TemplateParameter> Inherited;
  std::map<HostExpr, std::string> TestNames;
  Lines Tests;
  llvm::StringSet<> Names;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_EMIT_LAUNCHER_H
