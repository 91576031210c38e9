// Copies Clang's functions into the Program's own syntax trees.

#ifndef ACC2CUDA_LIB_FRONTEND_READER_H
#define ACC2CUDA_LIB_FRONTEND_READER_H

#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

/// The value of an integer expression, if it is known when compiling and has no side effects.
std::optional<std::int64_t> valueOf(const clang::Expr &E, const clang::ASTContext &AST);

/// What all functions of a unit share: types, callees and the functions already read.
class UnitReader {
public:
  UnitReader(Unit &U, llvm::DenseSet<const clang::FunctionDecl *> OnDevice);

  const Function &function(const clang::FunctionDecl &F);
  const Type *type(clang::QualType T);
  const Callee *callee(const clang::FunctionDecl &F);
  bool runsOnDevice(const clang::FunctionDecl *F) const { return OnDevice.contains(F); }
  bool isPointedTo(const clang::Decl &First) const {
    return PointedTo.contains(First.getLocation());
  }
  bool isExposed(const clang::Decl &First) const { return Exposed.contains(First.getLocation()); }

  /// Remembers the branches that F's `if constexpr` statements kept. One kernel serves every
  /// instantiation, so each needs to see the branches that it discarded itself.
  void noteConstexprBranches(const clang::FunctionDecl &F);
  const clang::Stmt *constexprBranch(clang::SourceLocation If, unsigned Which) const;

  /// Lets calls of a host function with directives lead to its body.
  void linkCalls(const clang::FunctionDecl &F);

  Unit &U;
  /// Whether regions become kernels, which lack the branches that only the host takes.
  bool HasKernels = false;

private:
  void describeClass(const clang::RecordDecl &Record, Type &Result);

  llvm::DenseSet<const clang::FunctionDecl *> OnDevice;
  /// By where they are first declared, which a template shares with its instantiations.
  llvm::DenseSet<clang::SourceLocation> PointedTo;
  llvm::DenseSet<clang::SourceLocation> Exposed;
  llvm::DenseMap<const clang::FunctionDecl *, Function *> Functions;
  llvm::DenseMap<clang::QualType, Type *> Types;
  llvm::DenseMap<const clang::FunctionDecl *, Callee *> Callees;
  llvm::DenseMap<std::pair<clang::SourceLocation, unsigned>, const clang::Stmt *> Branches;
};

/// Reads one function, or with no Owner one directive outside functions.
class FunctionReader {
public:
  FunctionReader(UnitReader &Shared, const clang::FunctionDecl *Owner)
      : Shared(Shared), U(Shared.U), Owner(Owner) {}

  void read(Function &Result);
  Stmt *directive(const Directive &D, const clang::Expr &Marker, const clang::Stmt *Body);

private:
  Stmt *statement(const clang::Stmt *S);
  /// Reads the body of a statement expression that holds a directive, for the statement at hand.
  void noteNested(const clang::StmtExpr &E);
  void fillControl(const clang::Stmt &S, Stmt &Result);
  void fillIf(const clang::IfStmt &If, Stmt &Result);
  void addCondition(const clang::Expr *Test, const clang::VarDecl *Declared, Stmt &Result);
  void fillDeclaration(const clang::DeclStmt &S, Stmt &Result);
  void addDeclarators(const clang::VarDecl &V, TokenIndex Begin, Stmt &Result);
  void noteOpenMP(Stmt &S) const;
  void addChild(Stmt &Parent, const clang::Stmt *Child);
  void addInit(Stmt &Parent, const clang::Stmt *Init);

  Expr *expression(const clang::Expr *E);
  Expr *convert(const clang::Expr &E);
  /// Stands for an expression with UnreadCode in it.
  Expr *unread(const clang::Expr &E);
  /// Adds the lengths in T that are not constants.
  void addLengths(clang::QualType T, std::vector<const Expr *> &Lengths);
  /// A pointer made into one to variable-length rows, which reads their lengths.
  Expr *withRowLengths(const Expr *Pointer, clang::QualType T);
  Expr *conversion(const clang::CastExpr &Cast);
  Expr *unary(const clang::UnaryOperator &Op);
  Expr *member(const clang::MemberExpr &Access);
  /// Null for any other expression.
  Expr *atomicOperation(const clang::Expr &E);
  Expr *subscript(const clang::ArraySubscriptExpr &Element);
  Expr *memberByPointer(const clang::BinaryOperator &Op);
  Expr *name(const clang::Expr &E, const clang::ValueDecl &D);
  Expr *call(const clang::CallExpr &Call);
  Expr *libraryOperator(const clang::CXXOperatorCallExpr &Call);
  Expr *construction(const clang::CXXConstructExpr &Construct);
  Expr *lambda(const clang::LambdaExpr &Lambda);
  Expr *make(ExprKind Kind, const clang::Expr &E, std::vector<const Expr *> Operands = {},
             llvm::StringRef Name = {});
  /// E's value, or its address if it is bound to a reference of type To.
  Expr *passed(const clang::Expr *E, clang::QualType To);
  /// Value, with whatever destroying a T may do.
  Expr *withDestructor(Expr *Value, clang::QualType T);
  Expr *wrap(ExprKind Kind, const Expr *Operand, clang::QualType T);
  void gather(const clang::Stmt &S, std::vector<const Expr *> &Operands);

  Variable &variable(const clang::ValueDecl &D);
  /// Whether a kernel's parameter of this name for a global could hide, or be hidden by, something
  /// else that the function names.
  bool isNameTaken(llvm::StringRef Name, const clang::ValueDecl &Global);
  Variable &thisPointer(clang::QualType T);
  Variable &newVariable(std::string Name, clang::QualType T);

  UnitReader &Shared;
  Unit &U;
  const clang::FunctionDecl *Owner;
  /// A template's local is the same variable in its pattern and in every instantiation.
  std::map<std::pair<clang::SourceLocation, const clang::ValueDecl *>, Variable *> Variables;
  llvm::StringSet<> NamesTaken;
  /// What each name means where the function writes it with no qualifier. Filled when first needed.
  std::optional<llvm::StringMap<std::set<const clang::Decl *>>> Meanings;
  Variable *This = nullptr;
  /// The words of the OpenMP directives so far, other than those in private clauses.
  llvm::StringSet<> ReadByOpenMP;
  /// The statement whose own expressions are being read, and its Nested.
  Stmt *Current = nullptr;
  llvm::DenseMap<const Stmt *, Stmt *> NestedOf;
  llvm::DenseSet<const clang::StmtExpr *> NestedRead;
  unsigned NextId = 0;
  bool InRegion = false;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_FRONTEND_READER_H
