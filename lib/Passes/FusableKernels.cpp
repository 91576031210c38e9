// Checks a kernel's nodes, parameters, loops and accesses.

#include "FusableKernels.h"

#include "KernelQueries.h"

#include "llvm/ADT/Sequence.h"

namespace acc2cuda {
namespace {

/// A longer body gains little, and its registers would weigh on the other parts.
constexpr TokenIndex MostTokens = 400;
constexpr size_t DeepestNest = 3;

bool isValue(const Parameter &Each) {
  return Each.How == Passing::Value || Each.How == Passing::CurrentValue;
}

bool isPlain(const Node &N) {
  if (const auto *Declared = N.getIf<op::Declare>())
    return Declared->Copy.In == Memory::Local && !Declared->Copy.IsInitialised &&
           !Declared->Copy.Section && Declared->Copy.Var->TypeIsSpelt;
  if (const auto *Accumulator = N.getIf<op::DeclareAccumulator>())
    return isPlainNumber(*Accumulator->Of.Copy.Var->Ty) && Accumulator->Of.Mentions.empty();
  return N.is<op::Kernel, op::Sequence, op::UserCode, op::Loop, op::ReduceGangs, op::LoadFuture,
              op::SkipIfCancelled>();
}

bool hasFixedSize(const Type &T) {
  return T.Size != 0 && (T.Element == nullptr || hasFixedSize(*T.Element));
}

bool isPlain(const Parameter &Each, const Effects &Does) {
  const Variable &V = *Each.Var;
  if (Each.How == Passing::Guard)
    return true;
  if (!V.TypeIsSpelt || !V.TypeIsVisible || !Each.Pointers.empty() || !hasFixedSize(*V.Ty) ||
      V.Where == Storage::This || Each.How == Passing::Object || Each.How == Passing::Temporary)
    return false;
  if (Each.How == Passing::Reference)
    return V.Ty->Kind != TypeKind::Pointer;
  return (!isValue(Each) || isPlainNumber(*V.Ty)) && (Each.IsResult || !holds(Does.Written, V));
}

/// Whether the host can work it out from the kernel's arguments.
bool isOfArguments(const HostExpr &Value, const op::Kernel &K) {
  using enum HostOp;
  if (Value.Var != nullptr) {
    const Parameter *Given = parameterFor(K, *Value.Var);
    return Given != nullptr && isValue(*Given);
  }
  return llvm::is_contained({Number, Prefix, Binary, Conditional, Widen, Quotient, Saturated},
                            Value.Op) &&
         llvm::all_of(Value.Operands, [&](const HostExpr &Each) { return isOfArguments(Each, K); });
}

bool isOfArguments(const Expr &E, const op::Kernel &K) {
  using enum ExprKind;
  if (E.Var != nullptr)
    return E.Value || isOfArguments(host::variable(*E.Var), K);
  return llvm::is_contained({Constant, Unary, Binary, Conditional, Cast}, E.Kind) &&
         E.Ty->Kind <= TypeKind::Integer &&
         llvm::all_of(E.Operands, [&](const Expr *Each) { return isOfArguments(*Each, K); });
}

bool countsUp(const CountedLoop &Header, const op::Kernel &K) {
  return Header.First != nullptr && Header.Step == nullptr && !Header.Subtracts &&
         Header.Test <= Comparison::LessEqual && Header.Index->TypeIsSpelt &&
         isOfArguments(*Header.First, K) && isOfArguments(*Header.Bound, K);
}

/// Whether a second copy of the text would mean the same.
bool canCopy(const Stmt &Root, const Program &P) {
  bool HasLabel = false;
  walk(Root, [&](const Stmt &S) {
    HasLabel = HasLabel || S.Kind == StmtKind::Label;
    return true;
  });
  return !HasLabel && !asksForTypes(P.Source, Root.Range) &&
         llvm::none_of(llvm::seq(Root.Range.Begin, Root.Range.End),
                       [&](TokenIndex At) { return P.Source.Tokens[At].Text == "static"; });
}

std::optional<std::vector<Footprint>> footprintsOfKernel(const Fusable &Part) {
  const op::Kernel &K = Part.op();
  VariableSet InMemory;
  std::vector<const Stmt *> Loops;
  for (const Parameter &Each : K.Parameters)
    if (!Each.IsResult && (Each.How == Passing::Reference || Each.Var->Ty->Kind == TypeKind::Array))
      InMemory.insert(Each.Var);
  for (const op::Loop *Each : Part.Loops)
    Loops.push_back(Each->Headers[0].Loop);
  std::optional<std::vector<Footprint>> Found = footprintsOf(*K.Root, Loops, InMemory, K.Known);
  const auto CanList = [&](const Footprint &Each) {
    const auto IsKnown = [&](const HostExpr &Value) { return isOfArguments(Value, K); };
    const Parameter *Given = parameterFor(K, *Each.Array);
    return Given != nullptr && !isValue(*Given) && IsKnown(Each.Origin) &&
           llvm::all_of(Each.Strides, IsKnown);
  };
  if (!Found || !llvm::all_of(*Found, CanList))
    return std::nullopt;
  for (const Parameter &Each : K.Parameters)
    if (Each.IsResult && Each.How == Passing::Reference)
      Found->push_back({.Array = Each.Var, .IsWrite = true, .Origin = 0});
  return Found;
}

void findWords(Fusable &Part, const Program &P) {
  const op::Kernel &K = Part.op();
  const auto IsInDirective = [&](TokenIndex At) {
    const auto Next = std::ranges::upper_bound(P.Directives, At, {},
                                               [](const Directive &D) { return D.Range.Begin; });
    return Next != P.Directives.begin() && std::prev(Next)->Range.contains(At);
  };
  for (const TokenIndex At : llvm::seq(K.Root->Range.Begin, K.Root->Range.End))
    if (P.Source.Tokens[At].Kind == TokenKind::Word && !IsInDirective(At))
      Part.Words.emplace(P.Source.Tokens[At].Text);
  std::vector<const Variable *> Own;
  llvm::copy_if(effectsOf(*K.Root).Mentioned, std::back_inserter(Own),
                [](const Variable *V) { return !V->IsDeviceConstant; });
  llvm::append_range(Own, effectsOf(*K.Root).Declared);
  llvm::append_range(Own, llvm::map_range(K.Parameters, std::mem_fn(&Parameter::Var)));
  std::set<std::string> Harmless{"for",   "if",     "else",  "continue", "const",       "auto",
                                 "bool",  "char",   "short", "int",      "long",        "unsigned",
                                 "float", "double", "true",  "false",    "static_cast", "size_t"};
  for (const Variable *V : Own) {
    Harmless.insert(V->Name);
    for (const Type *T = V->Ty; T != nullptr; T = T->Element)
      Part.NamesClass |= T->Kind == TypeKind::Record;
    const std::string Declaration = V->OnDevice.declare(V->Name);
    llvm::SmallVector<llvm::StringRef> Words;
    llvm::SplitString(Declaration, Words, " *&()[]<>,:");
    for (const llvm::StringRef Word : Words)
      if (!llvm::isDigit(Word.front()))
        Part.Words.emplace(Word);
  }
  Part.NamesOuterThings = !std::ranges::includes(Harmless, Part.Words);
}

bool holdsFloating(const Type &T) {
  return T.Kind == TypeKind::Floating || (T.Element != nullptr && holdsFloating(*T.Element)) ||
         llvm::any_of(T.Fields, [](const Field &Each) {
           return Each.Ty->Kind != TypeKind::Pointer && holdsFloating(*Each.Ty);
         });
}

bool mayStoreProduct(const Expr &Assignment) {
  const Expr &Value = *Assignment.Operands[1];
  if (Assignment.Name != "=")
    return Assignment.Name == "*=";
  return Value.Kind != ExprKind::Constant && Value.Ty->Kind != TypeKind::Integer &&
         !(Value.Kind == ExprKind::Binary && llvm::is_contained({"+", "-", "/"}, Value.Name));
}

} // namespace

std::variant<Fusable, std::string> asFusable(Node &Kernel, const Program &P) {
  const auto &K = Kernel.get<op::Kernel>();
  const std::vector<op::Loop *> Loops = freeNestOf(Kernel);
  if (Loops.empty() || Loops.size() > DeepestNest || !sequentialLoops(Kernel).empty())
    return "is not one tight nest of parallel loops, with sizes left open";
  if (K.Place->Class || !K.Place->TemplateParameters.empty())
    return "is in a member function or a template";
  const Effects &Does = effectsOf(*K.Root);
  bool IsPlain = K.Root->Range.End - K.Root->Range.Begin <= MostTokens && canCopy(*K.Root, P);
  walk(Kernel, [&](const Node &N) { return IsPlain = IsPlain && isPlain(N); });
  const Stmt &Top = K.Root == K.Construct ? *K.Root->Children.front() : *K.Root;
  if (!IsPlain || Does.CallsUnknown || &unwrapped(Top) != Loops.front()->Headers[0].Loop ||
      !isRectangular(Loops) ||
      llvm::any_of(Loops,
                   [&](const op::Loop *Each) {
                     return Each->IsCovered || !countsUp(Each->Headers[0], K);
                   }) ||
      !llvm::all_of(K.Parameters, [&](const Parameter &Each) { return isPlain(Each, Does); }))
    return "";
  Fusable Part{&Kernel, {Loops.begin(), Loops.end()}};
  std::optional<std::vector<Footprint>> Found = footprintsOfKernel(Part);
  if (!Found)
    return "has subscripts that the launch cannot work out";
  Part.Footprints = *std::move(Found);
  findWords(Part, P);
  return Part;
}

std::optional<std::vector<const Expr *>> storesOfProducts(const Fusable &Part,
                                                          const Variable &Array, const Program &P) {
  std::vector<const Expr *> Stores;
  if (!holdsFloating(*Array.Ty))
    return Stores;
  // With no address taken, each store names the array.
  bool AreOwn = true;
  int Subscripted = 0;
  walkExpressions(Part.body(), [&](const Expr &E) {
    Subscripted += (E.Kind == ExprKind::Subscript && E.Operands[0]->Var == &Array ? 1 : 0) -
                   (E.Var == &Array ? 1 : 0);
    AreOwn = AreOwn && (E.Kind != ExprKind::AddressOf || E.IsReadOnly || rootVariable(E) != &Array);
    if (E.Kind == ExprKind::Assign && rootVariable(*E.Operands[0]) == &Array &&
        holdsFloating(*E.Ty) && mayStoreProduct(E))
      Stores.push_back(&E);
    return true;
  });
  const auto CanRound = [&](const Expr *Store) {
    return Store->Ty->Kind == TypeKind::Floating && isPlainNumber(*Store->Ty) &&
           !isEdited(P, Store->Range) && !isEdited(P, Store->Operands[0]->Range);
  };
  return AreOwn && Subscripted == 0 && llvm::all_of(Stores, CanRound) ? std::optional(Stores)
                                                                      : std::nullopt;
}

} // namespace acc2cuda
