// Finds the lambdas and local classes that reach a device, and what they take from their functions.

#ifndef ACC2CUDA_LIB_DEVICECODE_CXX_LOCALTYPES_H
#define ACC2CUDA_LIB_DEVICECODE_CXX_LOCALTYPES_H

#include "../DevicePasses.h"

namespace acc2cuda {

bool isClosure(const clang::TagDecl &Tag);

/// The name of the class that takes a local type's place. Others on its line get a suffix.
std::string hoistedStem(const Unit &U, const clang::TagDecl &Tag);

/// Finds the expression that makes a closure, searching each function or namespace once.
class LambdaIndex {
public:
  explicit LambdaIndex(const Unit &U) : U(U) {}

  const clang::LambdaExpr *find(const clang::TagDecl &Closure);
  /// The tokens of a lambda, or of any other type's definition.
  TokenRange textOf(const clang::TagDecl &Tag);

private:
  void search(const clang::Stmt *S);

  const Unit &U;
  llvm::DenseSet<const clang::DeclContext *> Searched;
  llvm::DenseMap<const clang::TagDecl *, const clang::LambdaExpr *> Lambdas;
};

/// What the text of a lambda or local class takes from the function around it.
struct Borrowings {
  /// By place, so that each comes after what it needs.
  std::map<TokenIndex, const clang::NamedDecl *> Locals;
  std::vector<const clang::MemberExpr *> ImplicitMembers;
  std::vector<const clang::CXXThisExpr *> Selves;
  /// The names used for more than their values, and those that an inner lambda's list captures.
  llvm::StringSet<> Written;
  llvm::StringSet<> Recaptured;
};

/// Over all instantiations of one text.
Borrowings borrowingsOf(const Unit &U, llvm::ArrayRef<const clang::TagDecl *> Instances,
                        LambdaIndex &Lambdas);

/// The packs of the functions around a lambda that its text names. An empty one leaves no capture.
std::vector<std::string> packsNamedBy(const Unit &U, const clang::LambdaExpr &Lambda);
bool capturesPackByReference(const Unit &U, const clang::LambdaExpr &Lambda, llvm::StringRef Name);

/// The user's types that are local to host functions and that kernels need, with those they name.
std::vector<const clang::TagDecl *> localTypesOnDevice(const Unit &U, const CallGraph &Graph,
                                                       const Editor &Edits, LambdaIndex &Lambdas);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DEVICECODE_CXX_LOCALTYPES_H
