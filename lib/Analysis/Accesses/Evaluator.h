// Runs a statement on symbols, to make its AccessSummary.

#ifndef ACC2CUDA_ANALYSIS_ACCESSES_EVALUATOR_H
#define ACC2CUDA_ANALYSIS_ACCESSES_EVALUATOR_H

#include "AccessSummary.h"
#include "acc2cuda/Analysis/Patterns.h"

namespace acc2cuda {

class Evaluator {
public:
  /// What one run leaves for the next.
  struct Lessons {
    /// The loads that may find a different value each time.
    std::set<const Expr *> Changing;
    /// The keys of the Stored symbols that count some loop's iterations.
    std::set<std::string> Counts;
  };

  Evaluator(const Stmt &Scope, Lessons &Learnt);

  AccessSummary run();

  /// The entries of AccessSummary::Accesses that were taken to find the same value each time.
  const std::vector<size_t> &invariantLoads() const { return InvariantLoads; }
  /// Whether the run learnt something that it could have used earlier.
  bool isOutdated() const { return IsOutdated; }

private:
  /// An integer, or a pointer or iterator; with neither, a value of which nothing is known.
  struct Value {
    std::optional<Polynomial> Number;
    std::optional<Place> Target;
    /// If set, the value is Number converted to this type.
    const Type *Wraps = nullptr;
    /// What Number rests on.
    std::vector<NoWrap> Presumed;
    bool operator==(const Value &) const = default;
  };
  /// Only integers and pointers have entries.
  using Values = std::map<const Variable *, Value>;
  /// What one way through a choice leaves in the variables that it changes.
  using Changes = std::map<const Variable *, std::optional<Value>>;

  /// What a new variable holds, or the place that it stands for.
  struct Initial {
    Value Copied;
    std::optional<Place> Alias;
  };

  struct Test {
    Guard IfTrue;
    Guard IfFalse;
  };

  /// Memory that a clause gives some loops' iterations their own copies of.
  struct Copy {
    Place Start;
    bool IsSection = false;
    bool IsPrivate = false;
    std::uint64_t Loops = 0;
  };

  // EvaluateStatements.cpp. Those that return bool say whether control may reach the end.
  bool statement(const Stmt &S);
  bool branch(const Stmt &If);
  void select(const Stmt &Switch);
  void construct(const Stmt &Construct);
  void declare(const Stmt &Declaration);
  Initial initial(const Variable &V, const Expr *Init, const Uses &Used);
  void bind(const Variable &V, Initial Start);
  void mergeBranches(size_t Then, size_t Else, unsigned ThenContext, unsigned ElseContext);
  void loop(const Stmt &Loop);
  bool countedLoop(const CountedLoop &Counted);
  void rangeLoop(const Stmt &Loop);
  void otherLoop(const Stmt &Loop);
  Polynomial enterLoop(const Stmt &Loop, size_t Begin);
  void boundCounter(const Polynomial &Span, const Polynomial &Stride);
  void forgetWrites(const Uses &Used);
  void join(const Changes &IfTrue, const Changes &IfFalse, const Test *Condition = nullptr);

  // EvaluateExpressions.cpp.
  Value value(const Expr &E);
  Value number(const Expr &E);
  Place pointee(const Expr &E);
  Place place(const Expr &E);
  Place ownPlace(const Variable &Named);
  Place placeInCallee(const Variable &V);
  Place firstElement(const Expr &Sequence);
  Place follow(const Place &Holder, const Expr &E);
  Value load(const Place &From, const Expr &E);
  void store(const Place &To, const Expr &E, const Value &New);
  Value assignment(const Expr &E, Place &Assigned);
  Value arithmetic(std::string_view Operator, const Value &Left, const Value &Right, const Expr &E);
  Value converted(Value From, const Type *FromType, const Type *To);
  Value choice(const Expr &E);
  Test test(const Expr &E);
  Test comparison(const Expr &E);
  Guard differs(const Polynomial &Difference) const;
  static Place advanced(Place From, const Polynomial &Offset);
  static Place blurred(const Place &Within);
  static Place member(Place Whole, const std::string &Name, const Type *Ty);

  // EvaluateIntegers.cpp.
  enum class Offsets : std::uint8_t { OfSubscript, OfBound };
  Value integerOperation(std::string_view Operator, const Value &Left, const Value &Right,
                         const Type &Ty);
  Value ringOperation(std::string_view Operator, Value Left, Value Right, const Type &Ty);
  Value integerConversion(Value From, const Type &FromType, const Type &To);
  Value extremum(const Expr &E);
  /// These three make V's Number stand for V itself: where that is proved, by any means that is
  /// sure, and by presuming that it does not wrap.
  Value settledIfProved(Value V);
  std::optional<Polynomial> exactly(const Value &V);
  Value presumed(Value V, Offsets Which);
  Place subscripted(Place From, const Value &Subscript, std::int64_t Direction = 1);
  Polynomial withSignedOffsets(Polynomial P, const Type &Ty, Offsets Which);
  Polynomial convertedTo(const Polynomial &P, const Type &Ty);
  bool fits(const Polynomial &P, const Type &Ty);
  unsigned bitsOf(const Polynomial &P);
  bool isCount(Symbol S) const;
  void noteCounts(const Polynomial &P);
  void noteLimit(const Polynomial &P);

  // EvaluateCalls.cpp. The Target of a call that returns a reference is the object referred to.
  Value call(const Expr &E);
  bool yieldsPlace(const Expr &Call) const;
  std::optional<Value> enter(const Expr &E, const Function &Definition);
  std::optional<Value> sequenceMember(const Expr &E);
  void libraryCall(const Expr &E);
  void unknownCall(const Expr &E);
  Polynomial sizeOf(const Place &Sequence, const Expr &E);

  // Evaluator.cpp.
  const Variable &canonical(const Variable &V);
  const Variable *originalOf(const Variable &Capture);
  void noteDeclaration(const Variable &V);
  bool isTracked(const Variable &V) const;
  void markUntracked(const Uses &Used);
  void setHeld(const Variable &V, std::optional<Value> New);
  /// Takes back the changes since the journal had that length, and returns them.
  Changes undoSince(size_t Length);
  void hold(const Variable &V, Value New);
  void addLocal(const Variable &V);
  Polynomial newSymbol(SymbolInfo Info);
  Polynomial derived(const std::string &Key, SymbolInfo Info);
  Polynomial stored(const Place &At, const Type *Ty, const std::string &Suffix = "");
  Polynomial quotient(const Polynomial &Dividend, const Polynomial &Divisor);
  Polynomial unknownNumber(const Type *Ty, std::vector<Polynomial> From = {});
  Value either(const Value &IfTrue, const Value &IfFalse, const Test &Condition, const Type *Ty);
  Place unknownPlace();
  Value unknown(const Type *Ty);
  void loseSightOf(const Value &Address);
  void record(const Place &Where, const Expr &E, bool IsWrite, const Type *Ty);
  void noteSite(const Expr &E);
  void block(const Obstacle &Found);
  const Context &context() const { return Result.Contexts[When]; }
  Context &newContext();
  void assume(const Guard &Given);
  std::optional<Copy> copyFor(const Stmt &Construct, const Operand &Item);
  void enterClauses(const Stmt &Construct);
  unsigned depth() const { return context().Loops.size(); }

  const Stmt &Scope;
  Lessons &Learnt;
  AccessSummary Result;
  std::vector<size_t> InvariantLoads;
  /// The symbols that were taken to have any value of their type, since no loop counted up to them.
  std::set<Symbol> Distrusted;
  bool IsOutdated = false;
  /// The statement and the expression of Scope's own that are running.
  TokenRange Running;
  TokenRange Site;

  unsigned When = 0;
  Values Held;
  /// What each change of Held replaced, so that a choice costs no more than what it changes.
  std::vector<std::pair<const Variable *, std::optional<Value>>> Journal;
  /// References, and copies that are never changed, with the places that they stand for.
  std::map<const Variable *, Place> Aliases;
  /// How many loops lie around each local's declaration.
  std::map<const Variable *, unsigned> DeclaredAt;
  std::set<const Variable *> Untracked;
  std::map<std::string, const Variable *> Globals;
  /// By the name in the declaration; null where several instantiations or a pack share that.
  std::map<TokenIndex, const Variable *> Declarations;
  std::map<std::pair<std::string, std::vector<Polynomial>>, Polynomial> Derived;
  std::vector<Copy> Copies;
  const Expr *AtomicTarget = nullptr;
  Atomicity AtomicKind = Atomicity::None;

  /// A callee that has been entered.
  struct Frame {
    const Function *Running = nullptr;
    /// What the call's closure is, if it calls a lambda.
    std::optional<Place> Closure;
    std::vector<Value> Results;
  };
  std::vector<Frame> Frames;
  unsigned CallsEntered = 0;
};

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_ACCESSES_EVALUATOR_H
