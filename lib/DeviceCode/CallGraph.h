// The code that runs on a device: its regions and functions, and what each evaluates.

#ifndef ACC2CUDA_LIB_DEVICECODE_CALLGRAPH_H
#define ACC2CUDA_LIB_DEVICECODE_CALLGRAPH_H

#include "acc2cuda/DeviceCode/SpecialCalls.h"
#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

/// A piece of code that runs on the device: a compute region or a function's definition.
struct Site {
  const RegionSite *Region = nullptr;
  const clang::FunctionDecl *Function = nullptr;
  /// False in a system header, whose text cannot be edited.
  bool IsUsers = true;
  /// The first call found that leads here.
  const Site *Caller = nullptr;
  clang::SourceLocation CalledAt;
  llvm::SetVector<const Site *> Callees;
  /// The canonical declarations of the globals that it reaches other than as kernel parameters.
  llvm::SetVector<const clang::VarDecl *> Globals;

  /// The places in it that already have an error.
  mutable llvm::DenseSet<clang::SourceLocation> Refused;

  const clang::Stmt *body() const { return Region != nullptr ? Region->Body : Function->getBody(); }
};

struct CallGraph {
  std::deque<Site> Sites;
  /// Routines that device code calls and another file defines.
  llvm::SetVector<const clang::FunctionDecl *> Imported;
  /// The user's functions that a call through a pointer may reach.
  llvm::SetVector<const clang::FunctionDecl *> PointedTo;
  /// Each use of one of the sites' Globals.
  llvm::DenseMap<clang::SourceLocation, const clang::VarDecl *> GlobalAt;
  /// Those that some site does more with than load.
  llvm::DenseSet<const clang::VarDecl *> Assignable;
};

/// Follows every call, and reports what no device can run.
CallGraph buildCallGraph(const Unit &U);

// Targets.cpp

/// Finds the functions that a call through a pointer, or a virtual call, may reach.
class TargetFinder {
public:
  explicit TargetFinder(const Unit &U) : U(U) {}

  std::vector<const clang::FunctionDecl *> targetsOf(const clang::CallExpr &Call);
  /// The user's classes that derive from one, with that one itself.
  std::vector<const clang::CXXRecordDecl *> heirsOf(const clang::CXXRecordDecl &Base);

private:
  void survey();

  const Unit &U;
  bool IsSurveyed = false;
  llvm::SetVector<const clang::FunctionDecl *> PointedTo;
  llvm::SetVector<const clang::CXXRecordDecl *> Polymorphic;
};

// Traversal.cpp

/// Reports an error at the user's line nearest to Loc, with the calls that lead there.
void refuse(const Unit &U, const Site &In, clang::SourceLocation Loc, const std::string &Message);

/// For what only Clang can compile: sends the file there, or refuses it if that is ruled out.
void needClang(const Unit &U, const Site &In, clang::SourceLocation Loc,
               const std::string &Message);
void needClang(const Unit &U, TokenIndex At, const std::string &Message);
/// For what may be no obstacle once Clang has optimised it. Clang judges that for C++. The kernels'
/// file of a C file could not even declare it.
void exceedNvcc(const Unit &U, const Site &In, clang::SourceLocation Loc,
                const std::string &Message);

/// Whether the file has turned out to be beyond nvcc, so that it is to be prepared again.
inline bool isAbandoned(const Unit &U) {
  return U.Out.Device.BeyondNvcc && !U.Out.Device.IsForClang;
}

using StmtVisitor = llvm::function_ref<void(const clang::Stmt &S, const clang::Stmt *Parent)>;

/// Visits what runs when a site does, parents first: implicit code and default arguments, and not
/// directives, the operands of sizeof, discarded branches or the bodies of lambdas.
void forEachEvaluated(const Unit &U, const Site &In, StmtVisitor Visit);

/// Whether a global is a constant array of string literals that no clause names.
bool isTableOfStrings(const Unit &U, const clang::VarDecl &V);

/// Whether S runs in a region without being copied into its kernel, as a default argument does.
bool isInDefaultValue(const Unit &U, const Site &In, const clang::Stmt &S);

/// Whether the kernels' file of a C file holds its own copy of a constant global.
bool isCopiedTable(const Unit &U, const clang::VarDecl &V);

/// Whether a constexpr function makes its own copy of a table, since the compiler, which may run it
/// too, cannot read device memory.
bool isCopiedConstant(const Unit &U, const Site &In, const clang::VarDecl &Var);

/// The global that an expression names, if a site must fetch it from device memory.
const clang::VarDecl *fetchedGlobal(const Unit &U, const Site &In, const clang::Stmt &S);

/// The variable or static member that an expression names, or null.
const clang::VarDecl *namedVariable(const clang::Stmt &S);
/// The member that an expression names, or null if that has no bytes in its object.
const clang::FieldDecl *memberOf(const clang::Expr &Place);

/// Whether S is an `asm` statement that has no instruction and changes no value.
bool isOptimiserBarrier(const clang::Stmt &S);

/// The statement of an atomic directive, if S is one's marker.
const clang::Stmt *atomicStatement(const Unit &U, const clang::Stmt &S);
/// What an assignment, `++` or `--` changes, or null.
const clang::Expr *targetOf(const clang::Stmt &S);

/// From a goto to its label, or from a switch to one of its cases.
struct Jump {
  TokenIndex From;
  TokenIndex To;
};

std::vector<Jump> jumpsIn(const Unit &U, const clang::Stmt &Code);
/// C++ forbids a jump into the scope of a variable that has an initialiser.
bool isJumpedOver(const Unit &U, const clang::DeclStmt &S, const clang::Stmt *Parent,
                  llvm::ArrayRef<Jump> Jumps);

/// Whether other files may call a function's device code.
bool isExported(const Unit &U, const clang::FunctionDecl &F);

/// Whether the user wrote a CUDA keyword such as `__device__` on a declaration.
bool hasCudaKeyword(const Unit &U, const clang::FunctionDecl &F, llvm::StringRef Keyword);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DEVICECODE_CALLGRAPH_H
