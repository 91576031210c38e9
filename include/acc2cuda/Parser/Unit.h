// One parsed translation unit: Clang's AST, and where the directives are in it.

#ifndef ACC2CUDA_PARSER_UNIT_H
#define ACC2CUDA_PARSER_UNIT_H

#include "TokenRecorder.h"
#include "acc2cuda/Source/DeviceCompiler.h"
#include "llvm/ADT/SetVector.h"

namespace acc2cuda {

/// A compute construct in one instantiation of its function.
struct RegionSite {
  const Directive *Pragma = nullptr;
  const clang::Stmt *Body = nullptr;
  /// The function or lambda that holds it.
  const clang::FunctionDecl *Owner = nullptr;
  /// The marker's condition, which names the clauses' data.
  const clang::Expr *Arguments = nullptr;
};

/// Host code that the host's compiler accepts and Clang could not read. It may do anything, and the
/// AST may lack any part of it.
struct UnreadCode {
  clang::SourceRange Text;
  /// Empty in a system header.
  TokenRange Tokens;
  /// Its words, each with whether it may do more than load a variable of that name.
  llvm::StringMap<bool> Words;
  clang::SourceLocation ErrorAt;
  std::string Error;
};

inline bool overlaps(TokenRange One, TokenRange Other) {
  return One.Begin < Other.End && Other.Begin < One.End;
}

struct Unit {
  Unit(clang::ASTContext &AST, const TokenRecorder &Tokens, Program &Out)
      : AST(AST), Tokens(Tokens), Out(Out) {}

  clang::ASTContext &AST;
  const TokenRecorder &Tokens;
  Program &Out;
  /// -fno-strict-aliasing: an object may be read and written as any type.
  bool RelaxedAliasing = false;
  bool HostIsGcc = false;
  DeviceCompiler Compiler = DeviceCompiler::Either;
  /// C: whether `scalar_storage_order` asks for big-endian numbers, by the token after each pragma
  /// and by the name of each attribute.
  std::map<TokenIndex, bool> OrderPragmas;
  std::map<TokenIndex, bool> OrderAttributes;
  /// Where a lambda in a region names a static local, or the region's own copy of a global.
  llvm::DenseSet<clang::SourceLocation> CapturedGlobals;
  /// None of it is in a directive or a compute region.
  std::vector<UnreadCode> Unread;

  /// By the location of the word `acc`.
  llvm::DenseMap<clang::SourceLocation, const Directive *> Directives;
  /// The routine directives, by the first declaration of the function or template pattern.
  llvm::MapVector<const clang::FunctionDecl *, const Directive *> Routines;
  /// The canonical declarations of the globals that a declare directive names.
  llvm::DenseMap<const clang::VarDecl *, ClauseKind> DeclaredGlobals;
  std::vector<RegionSite> Regions;
  /// The functions that hold directives, or that several threads enter together, and their callers.
  llvm::SetVector<const clang::FunctionDecl *> Annotated;
  /// The declare directives outside functions, each with its marker's condition.
  std::vector<std::pair<const Directive *, const clang::Expr *>> GlobalDeclares;
  /// The function that the bind clause of a routine directive names.
  llvm::DenseMap<const Directive *, const clang::FunctionDecl *> Bindings;

  /// Answers that every function of a class, or every instantiation of a template, asks for.
  mutable std::map<std::pair<const clang::FunctionDecl *, bool (*)(clang::QualType)>, bool>
      ArgumentTests;
  mutable std::map<const clang::CXXRecordDecl *, std::shared_ptr<std::set<std::string>>>
      MemberNames;
  /// The closures that lie in other objects, whose tables of pointers count on Clang's layout.
  mutable llvm::DenseSet<const clang::TagDecl *> EmbeddedClosures;

  /// A directive inside a function reaches Clang as `if (its expressions) ; else body`, and the
  /// body of one that has none is an empty statement. Returns null for any other statement.
  const Directive *directiveOf(const clang::Stmt *S) const {
    const auto *Marker = llvm::dyn_cast_or_null<clang::IfStmt>(S);
    return Marker != nullptr ? Directives.lookup(Marker->getIfLoc()) : nullptr;
  }

  /// Whether device code is C++ that goes to Clang as the user wrote it.
  bool isCxxForClang() const { return Out.IsCxx && Out.Device.IsForClang; }

  /// Some of Unread that lies in or around a range, or null.
  const UnreadCode *unreadIn(clang::SourceRange Range) const;

  /// The routine directive of a function, or of the template it was made from.
  const Directive *routineOf(const clang::FunctionDecl &F) const;
  /// The function that a routine's bind clause names, if this file declares it.
  const clang::FunctionDecl *boundTo(const clang::FunctionDecl &F) const;
  /// The level that a function's device code is built for. One with no routine directive that is
  /// named only by a bind clause takes the level of that clause's directive.
  std::optional<Level> levelOf(const clang::FunctionDecl &F) const;
};

/// Visits the declarations in the user's files, and no others.
class UserCodeVisitor : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit UserCodeVisitor(const TokenRecorder &Tokens) : Tokens(Tokens) {}

  bool TraverseDecl(const clang::Decl *D) override {
    if (D != nullptr && !llvm::isa<clang::TranslationUnitDecl>(D) &&
        !Tokens.isUserCode(D->getLocation()))
      return true;
    return clang::ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

private:
  const TokenRecorder &Tokens;
};

/// Whether S, or any statement or expression in it, passes a test. Parents are tested first.
inline bool anyPart(const clang::Stmt *S, llvm::function_ref<bool(const clang::Stmt &)> Test) {
  return S != nullptr &&
         (Test(*S) || llvm::any_of(S->children(), [&](auto *Part) { return anyPart(Part, Test); }));
}

inline void forEachPart(const clang::Stmt *S, llvm::function_ref<void(const clang::Stmt &)> Visit) {
  anyPart(S, [&](const clang::Stmt &Part) {
    Visit(Part);
    return false;
  });
}

/// The declaration as the user wrote it: F itself, or the template that F instantiates.
const clang::FunctionDecl &patternOf(const clang::FunctionDecl &F);

/// Whether V is an arithmetic constant whose initialiser needs no other variable but such
/// constants. A kernel declares a local one again; device code names a global one as it stands.
bool isPlainConstant(const clang::VarDecl &V);

/// Reports calls of nohost routines in code that the host runs. OnDevice, if it is known, has the
/// functions that device code reaches.
void checkHostCalls(Unit &U, const llvm::DenseSet<const clang::FunctionDecl *> *OnDevice);

/// The expressions of a marker's condition, in the order of Directive::expressions.
std::vector<const clang::Expr *> markerOperands(const clang::Expr &Condition);
/// Those among them that are the bases of the operands of one kind of clause.
std::vector<const clang::Expr *> markerOperands(const clang::Expr &Condition, const Directive &D,
                                                ClauseKind Kind);

} // namespace acc2cuda

#endif // ACC2CUDA_PARSER_UNIT_H
