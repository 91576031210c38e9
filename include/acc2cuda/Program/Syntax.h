// Types, variables, expressions and statements, free of Clang.
//
// A small mirror of the functions that hold directives or run on the device. It says enough to
// analyse them; their text is always taken from the user's tokens. Each instantiation of a template
// is a Function of its own over the same tokens.

#ifndef ACC2CUDA_PROGRAM_SYNTAX_H
#define ACC2CUDA_PROGRAM_SYNTAX_H

#include "acc2cuda/Directive/Directive.h"

#include <functional>
#include <map>

namespace acc2cuda {

struct Expr;
struct Function;
struct Stmt;
struct Type;

/// A type's text around the name it declares: `double (*` and `)[4]`.
struct Spelling {
  std::string Before;
  std::string After;

  std::string declare(const std::string &Name) const;
};

enum class TypeKind : std::uint8_t {
  Bool,
  /// Enumerations too.
  Integer,
  Floating,
  Complex,
  Pointer,
  /// A built-in array, of fixed or variable length, or a std::array.
  Array,
  /// std::vector or std::span: elements that lie elsewhere, one after another.
  Container,
  Record,
  Closure,
  Other,
};

/// Who can name a member: all code, the class and its heirs, the class, or only one of its bases.
enum class Visibility : std::uint8_t { Everywhere, Heirs, Class, Base };

struct Field {
  std::string Name;
  const Type *Ty = nullptr;
  Visibility Seen = Visibility::Everywhere;
  bool IsBitField = false;
  /// Ty is then the type referred to.
  bool IsReference = false;
};

struct Type {
  TypeKind Kind = TypeKind::Other;
  /// In bytes; 0 if not a constant.
  std::uint64_t Size = 0;
  bool IsSigned = false;
  /// An integer whose arithmetic is modular: an unsigned one, or any under -fwrapv.
  bool Wraps = false;
  /// It may be used on memory of any type: `may_alias`, or any under -fno-strict-aliasing.
  bool AliasesAnyType = false;
  /// No part of it can change, so it has no mutable member.
  bool IsConst = false;
  bool IsVolatile = false;
  bool IsRestrict = false;
  /// True for std::array, and for the other kinds that are classes.
  bool IsClass = false;
  bool IsUnion = false;
  /// A Container that does not own its elements: std::span.
  bool IsView = false;
  bool IsVariableLength = false;
  /// Of a Pointer, Array, Container or Complex.
  const Type *Element = nullptr;
  /// Of an Array; none if it is not a constant.
  std::optional<std::uint64_t> Length;
  std::vector<Field> Fields;
  /// Its address is the same on both sides.
  bool IsFunction = false;

  bool isScalar() const { return Kind <= TypeKind::Pointer; }
};

/// A type of number that host and device store alike, which long double is not.
inline bool isPlainNumber(const Type &T) { return T.Kind <= TypeKind::Floating && T.Size <= 8; }

/// A built-in type that holds the same values as an arithmetic one, as device code spells it.
std::string spellArithmetic(const Type &T);

enum class Storage : std::uint8_t {
  Local,
  Parameter,
  /// At namespace scope, a static member, or a static local.
  Global,
  /// The pointer `this`.
  This,
  /// A variable of the function around a lambda, seen from the lambda.
  Captured,
};

struct Variable {
  /// Rises in the order of first mention within a function; sort by it for stable output.
  unsigned Id = 0;
  std::string Name;
  /// How host code at the directive names it: Name, qualified where it needs to be.
  std::string HostName;
  /// For a reference, the type referred to.
  const Type *Ty = nullptr;
  Storage Where = Storage::Local;
  bool IsReference = false;
  /// It is Captured, and is the very variable that the function around the lambda has.
  bool IsCapturedByReference = false;
  /// Somewhere in the file, `&` is applied to it other than for a library function's argument.
  bool IsPointedTo = false;
  /// Other files can name it, or this one does more than load and assign it.
  bool IsExposed = false;
  /// An OpenMP directive of its function names it, other than to make it private.
  bool IsReadByOpenMP = false;
  /// The name in its declaration, where that is in the user's files.
  std::optional<TokenIndex> Declared;
  /// Its value, if it is an integer constant.
  std::optional<std::int64_t> Value;
  /// For a parameter declared as an array, the first bound as written.
  TokenRange DeclaredBound;
  std::optional<std::uint64_t> DeclaredLength;
  /// The clause that names it in a declare directive outside functions.
  std::optional<ClauseKind> DeclaredAs;

  /// Ty, without its own const or restrict, as a kernel can spell it; and a reference to Ty.
  Spelling OnDevice;
  Spelling ReferenceOnDevice;
  /// Of Ty->Element.
  Spelling ElementOnDevice;
  /// Whether those spellings mean something outside the function's body.
  bool TypeIsVisible = true;
  /// False where the type has no spelling, as for `auto` in a template, and must be deduced.
  bool TypeIsSpelt = true;
  /// A constant that device code can name as it stands, so that no kernel needs it passed.
  bool IsDeviceConstant = false;
};

inline bool isDeclaredIn(const Variable &V, TokenRange Range) {
  return V.Declared && Range.contains(*V.Declared);
}

/// For a message.
inline std::string quoted(const Variable &V) { return "'" + V.HostName + "'"; }

/// The levels of parallelism, outermost first.
enum class Level : std::uint8_t { Gang, Worker, Vector, Seq };

Level levelOfRoutine(const Directive &Routine);

/// What a function with no Definition may touch.
enum class Purity : std::uint8_t {
  /// Nothing: its result follows from its arguments' values, or those they refer to, as for sqrt
  /// and std::max.
  Pure,
  /// It reads, and does not write, what its arguments lead to.
  Reads,
  /// It reads and writes only what its arguments point to, as modf and std::swap do.
  WritesArguments,
  Anything,
};

struct Callee {
  /// Unqualified: "max" for std::max, "operator()" for a functor.
  std::string Name;
  bool FromSystem = false;
  Purity Touches = Purity::Anything;
  /// As its routine directive gives it.
  Level Parallelism = Level::Seq;
  /// Present for the user's functions that device code reaches and this file defines.
  const Function *Definition = nullptr;
  /// Present for a host function that holds directives or calls one that does, unless it is
  /// virtual.
  const Function *LeadsToDirectives = nullptr;
  /// As a Function has it, for one of the user's that only another file defines.
  std::string Symbol;

  /// Whether the tree has its arguments as values, even those that it takes by reference.
  bool takesValues() const { return FromSystem && Touches == Purity::Pure; }
};

/// Parentheses, loads and conversions that keep every value are left out of the tree.
enum class ExprKind : std::uint8_t {
  /// Anything without variables; Value is set for an integer, and otherwise Name is its text.
  Constant,
  /// Names Var. For a reference it stands for the object referred to.
  Variable,
  /// Operands[0][Operands[1]], where the first is a Pointer, an Array or a Container.
  Subscript,
  Dereference,
  /// Operands[0].Name. `p->x` is the Member of a Dereference.
  Member,
  /// `&x`; also an array used as a pointer, and an object bound to a reference. A reference
  /// variable's initialiser and the argument for a reference parameter or `this` have this form,
  /// except that an argument of a Pure callee is passed as a value.
  AddressOf,
  /// Name is the operator: `-`, `+`, `!`, `~`.
  Unary,
  /// Name is the operator, comma and the logical ones included.
  Binary,
  /// Name is `=`, `+=` and so on. Assignment of a trivial class is one too.
  Assign,
  /// Name is `++` or `--`.
  Increment,
  Conditional,
  /// A conversion of Operands[0] to Ty that may change the value.
  Cast,
  /// Operands are the arguments, the object first. Target is null for an indirect call.
  Call,
  /// Evaluates its Operands and has no other effect: an initialiser list, a simple constructor.
  Other,
  /// Evaluates its Operands and may do anything else.
  Opaque,
};

struct Expr {
  ExprKind Kind = ExprKind::Other;
  TokenRange Range;
  const Type *Ty = nullptr;
  std::vector<const Expr *> Operands;
  std::string Name;
  const Variable *Var = nullptr;
  const Callee *Target = nullptr;
  /// Set on any integer expression whose value is known when compiling.
  std::optional<std::int64_t> Value;
  bool IsPostfix = false;
  /// An operator or a call yields an object, and not a value: `++x` in C++, or a call that
  /// returns a reference of either kind.
  bool YieldsObject = false;
  /// The AddressOf gives no right to write.
  bool IsReadOnly = false;
};

enum class StmtKind : std::uint8_t {
  Empty,
  /// Evaluates Value.
  Expression,
  /// Declares Declarators, which is empty if it declares only types. Value holds the calls of any
  /// cleanup handlers, and outside regions the lengths of any variable-length arrays.
  Declaration,
  /// Children, in order.
  Block,
  /// Init (optional), Value the condition, Children the one or two branches.
  If,
  /// Init, Value the condition and Step, each optional; Children[0] the body.
  For,
  /// Declarators[0] over the range Value; Children[0] the body.
  RangeFor,
  /// Value the condition, Children[0] the body. So too Do and Switch.
  While,
  Do,
  Switch,
  /// A `case` or `default` label on Children[0].
  Case,
  /// The label Name on Children[0].
  Label,
  Break,
  Continue,
  /// To the label Name.
  Goto,
  /// Value is optional.
  Return,
  /// Pragma, and Children[0] if the directive has a body.
  Directive,
  /// try, asm and the like: runs any of Children, and may do anything else.
  Opaque,
};

struct Declarator {
  const Variable *Var = nullptr;
  const Expr *Init = nullptr;
  /// From the name's first `*` or `(` to the end of the initialiser.
  TokenRange Range;
};

struct Stmt {
  StmtKind Kind = StmtKind::Empty;
  /// With its closing semicolon, and for a Directive with the pragma.
  TokenRange Range;
  const Stmt *Parent = nullptr;
  std::vector<const Stmt *> Children;
  const Stmt *Init = nullptr;
  /// An Opaque statement whose Children are the bodies of the statement expressions here that hold
  /// directives. The expressions themselves are Opaque, with all that they evaluate as operands.
  const Stmt *Nested = nullptr;
  const Expr *Value = nullptr;
  const Expr *Step = nullptr;
  std::vector<Declarator> Declarators;
  std::string Name;
  const Directive *Pragma = nullptr;
  /// Pragma's expressions, by their ranges. They are no part of what the statement reads.
  std::map<TokenRange, const Expr *> Arguments;
  /// An OpenMP directive stands before it, so that other threads may run it, on copies of
  /// variables.
  bool FollowsOpenMP = false;

  bool isLoop() const { return Kind >= StmtKind::For && Kind <= StmtKind::Do; }
};

/// Whether S stands in a statement expression, `({ ... })`, that is itself within Scope.
bool isInExpression(const Stmt &S, const Stmt &Scope);

/// Calls Visit on S and on every statement in it, parents first, skipping what lies under a
/// statement for which it returns false.
void walk(const Stmt &S, const std::function<bool(const Stmt &)> &Visit);
void walk(const Expr &E, const std::function<bool(const Expr &)> &Visit);
/// The same over every expression that S and the statements in it evaluate.
void walkExpressions(const Stmt &S, const std::function<bool(const Expr &)> &Visit);

struct Function {
  std::string Name;
  /// A member function's first is `this`.
  std::vector<const Variable *> Parameters;
  const Stmt *Body = nullptr;
  /// Its name for the linker, if other files can call this very definition by it.
  std::string Symbol;
  /// Other files or instantiations may have code of their own for the same text.
  bool MayHaveCopies = false;
};

} // namespace acc2cuda

#endif // ACC2CUDA_PROGRAM_SYNTAX_H
