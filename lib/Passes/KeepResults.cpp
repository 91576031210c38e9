// Keeps the results of reductions on the device while they only feed arithmetic and later regions.
//
// In a window of statements that starts with such a reduction, each kernel works out the scalars
// that it needs from the kept results. The host skips that arithmetic. At the window's end it
// fetches the results, if later code reads any of those scalars, and gives each its last value.

#include "KeptValues.h"
#include "KernelQueries.h"

namespace acc2cuda {
namespace {

/// As ACC2CUDA_MOST_KEPT.
constexpr unsigned MostKept = 8;

/// The variables that a directive could put on the device, or that an address could lead to.
VariableSet findReachable(const Function &F) {
  VariableSet Found = effectsOf(*F.Body).Addressed;
  Found.insert(effectsOf(*F.Body).Escaped.begin(), effectsOf(*F.Body).Escaped.end());
  walk(*F.Body, [&](const Stmt &S) {
    for (const auto &[Range, Argument] : S.Arguments) {
      const auto OnlyCopies = [&](const Clause &Each) {
        return Each.Range.contains(Range) &&
               llvm::is_contained(
                   {ClauseKind::Reduction, ClauseKind::Private, ClauseKind::Firstprivate},
                   Each.Kind);
      };
      if (llvm::none_of(S.Pragma->Clauses, OnlyCopies))
        for (const Variable *V : effectsOf(*Argument).Mentioned)
          if (V->Ty->Kind == TypeKind::Floating || V == Argument->Var)
            Found.insert(V);
    }
    return true;
  });
  return Found;
}

bool mentionsAny(const VariableSet &Variables, llvm::function_ref<bool(const Variable &)> Test) {
  return llvm::any_of(Variables, [&](const Variable *V) { return Test(*V); });
}

/// A region of a window, and what its kernels are to work out first.
struct RegionPlan {
  const Stmt *Region = nullptr;
  llvm::MapVector<const Variable *, HostExpr> Values;
  /// The numbers of its own results. Values has what they start from.
  llvm::MapVector<const Variable *, unsigned> Results;
};

struct Window {
  KeptValues Values;
  std::vector<RegionPlan> Regions;
  /// What the host skips.
  std::vector<const Expr *> Initialisers;
  std::vector<const Stmt *> Assignments;
  /// How many statements it has.
  size_t Length = 0;
};

class Keeper {
public:
  Keeper(FunctionTree &F, const llvm::StringSet<> &Words, MadeUp &Made, const PassContext &C)
      : F(F), Code(*F.Source->Code), Words(Words), Made(Made), C(C),
        Reachable(findReachable(Code)) {}

  void run() {
    walk(*Code.Body, [&](const Stmt &S) {
      llvm::ArrayRef<const Stmt *> Rest = S.Children;
      while (S.Kind == StmtKind::Block && !Rest.empty()) {
        const std::optional<Window> Found = findWindow(Rest);
        if (Found)
          apply(*Found);
        Rest = Rest.drop_front(Found ? Found->Length : 1);
      }
      return S.Pragma == nullptr || !S.Pragma->isCompute();
    });
  }

private:
  bool isPrivate(const Variable &V) const {
    return V.Where <= Storage::Parameter && !V.IsReference && !V.Ty->IsVolatile &&
           !V.IsReadByOpenMP && !Reachable.contains(&V);
  }

  Node &constructOf(const Stmt &Region) const {
    return **llvm::find_if(pathTo(F.Host, Region.Range), [&](const Node *Each) {
      return Each->is<op::Construct>() && Each->Range == Region.Range;
    });
  }

  bool isDeferred(const Stmt &Region) const {
    return F.IsCalledDeferring || llvm::any_of(pathTo(F.Host, Region.Range), [](const Node *Each) {
             return llvm::any_of(Each->Children, std::mem_fn(&Node::is<op::BeginDeferring>));
           });
  }

  /// The longest one that ends with a region.
  std::optional<Window> findWindow(llvm::ArrayRef<const Stmt *> Statements) const {
    Window Next{{C.P.Source, Words, Made, [this](const Variable &V) { return isPrivate(V); }}};
    std::optional<Window> Best;
    for (const Stmt *S : Statements) {
      const bool IsRegion = S->Pragma != nullptr && S->Pragma->isCompute();
      if ((Next.Length == 0
               ? !IsRegion
               : hasPragmaIn({Statements[Next.Length - 1]->Range.End, S->Range.Begin + 1})) ||
          !(IsRegion ? addRegion(*S, Next) : addHostCode(*S, Next)) || Next.Values.keptCount() == 0)
        break;
      ++Next.Length;
      // The host cannot give a constant its value afterwards.
      const auto IsLostConstant = [&](const auto &Entry) {
        return Entry.first->Ty->IsConst && isLiveAfter(Code, *S, *Entry.first);
      };
      if (IsRegion && llvm::none_of(Next.Values.pending(), IsLostConstant))
        Best = Next;
    }
    // A region by itself gains only a quicker fetch, and only where it need not wait.
    return Best && (Best->Length > 1 || isDeferred(*Statements.front())) ? Best : std::nullopt;
  }

  bool hasPragmaIn(TokenRange Tokens) const {
    return llvm::any_of(C.P.Source.Pragmas,
                        [&](const ForeignPragma &Each) { return Tokens.contains(Each.Next); });
  }

  /// Whether the code can run in its place, while the host's scalars are out of date.
  static bool isApart(const Effects &Does, const KeptValues &Values) {
    return !mentionsAny(Does.Mentioned, [&](const Variable &V) {
      return Values.pending().contains(&V);
    }) && !mentionsAny(Does.Written, [&](const Variable &V) { return Values.involves(V); });
  }

  static bool addHostCode(const Stmt &S, Window &To) {
    bool IsSimple =
        S.Kind == StmtKind::Expression || (S.Kind == StmtKind::Declaration && S.Value == nullptr);
    walkExpressions(S, [&](const Expr &E) {
      IsSimple = IsSimple && E.Kind != ExprKind::Opaque &&
                 (E.Kind != ExprKind::Call || (E.Target != nullptr && E.Target->takesValues()));
      return IsSimple;
    });
    if (!IsSimple)
      return false;
    for (const Declarator &Each : S.Declarators) {
      if (!Each.Var->Ty->isScalar() || To.Values.involvesName(Each.Var->Name))
        return false;
      if (Each.Init == nullptr || isApart(effectsOf(*Each.Init), To.Values))
        continue;
      if (!To.Values.assign(*Each.Var, "=", *Each.Init))
        return false;
      To.Initialisers.push_back(Each.Init);
    }
    if (S.Kind == StmtKind::Declaration || isApart(effectsOf(S), To.Values))
      return true;
    const Expr &E = *S.Value;
    To.Assignments.push_back(&S);
    return E.Kind == ExprKind::Assign && E.Operands[0]->Var != nullptr &&
           To.Values.assign(*E.Operands[0]->Var, E.Name, *E.Operands[1]);
  }

  /// Its reductions' variables, if all can be kept.
  static VariableSet resultsOf(const Node &Construct, const KeptValues &Values) {
    VariableSet Results;
    for (const op::Map *Each : opsOf<op::Map>(Construct))
      if (Each->Item.IsResult && Each->Item.Base.Var != nullptr &&
          Values.canHold(*Each->Item.Base.Var))
        Results.insert(Each->Item.Base.Var);
    const auto MakesJustThose = [&](const Node *Kernel) {
      const auto &K = Kernel->get<op::Kernel>();
      const std::vector<const op::ReduceGangs *> Ends = opsOf<op::ReduceGangs>(*Kernel);
      const auto IsResult = [&](const Reduction &R) {
        return R.Mentions.empty() && holds(Results, *R.Copy.Var);
      };
      return isWholeRegion(K) && !K.Shape.Segments && Ends.size() == 1 &&
             Ends[0]->Reductions.size() == Results.size() &&
             llvm::all_of(Ends[0]->Reductions, IsResult);
    };
    return Values.keptCount() + Results.size() <= MostKept &&
                   llvm::all_of(nodesOf<op::Kernel>(Construct), MakesJustThose)
               ? Results
               : VariableSet();
  }

  /// Whether only the bodies of kernels read V, by value. The host works out their loops' trips.
  static bool onlyKernelsRead(const Node &Construct, const Variable &V) {
    const std::vector<const op::Kernel *> Kernels = opsOf<op::Kernel>(Construct);
    bool Holds = true;
    walk(*Construct.get<op::Construct>().Directive, [&](const Stmt &S) {
      const auto IsInside = [&](const op::Kernel *K) { return K->Root->Range.contains(S.Range); };
      for (const Expr *E : ownExpressions(S))
        if (S.isLoop() || llvm::none_of(Kernels, IsInside))
          Holds = Holds && !effectsOf(*E).Mentioned.contains(&V);
      return Holds;
    });
    return Holds && llvm::all_of(Kernels, [&](const op::Kernel *K) {
             const Parameter *Given = parameterFor(*K, V);
             return Given == nullptr || Given->How == Passing::Value;
           });
  }

  bool addRegion(const Stmt &S, Window &To) const {
    using enum ClauseKind;
    const Node &Construct = constructOf(S);
    if (llvm::any_of(std::array{If, Self, Async},
                     [&](ClauseKind Kind) { return S.Pragma->has(Kind); }) ||
        !contains<op::Kernel>(Construct) || llvm::any_of(S.Arguments, [](const auto &Each) {
          return effectsOf(*Each.second).CallsUnknown;
        }))
      return false;
    const VariableSet Results = resultsOf(Construct, To.Values);
    const Effects &Does = effectsOf(*S.Children.front());
    const auto IsChanged = [&](const Variable &V) {
      return To.Values.involves(V) && !Results.contains(&V);
    };
    const auto IsMapped = [&](const op::Map *Each) {
      return Each->Item.Base.Var != nullptr && Each->Item.IsResult &&
             IsChanged(*Each->Item.Base.Var);
    };
    if (mentionsAny(Does.Written, IsChanged) || llvm::any_of(opsOf<op::Map>(Construct), IsMapped) ||
        mentionsAny(Does.Declared,
                    [&](const Variable &V) { return To.Values.involvesName(V.Name); }))
      return false;
    RegionPlan Plan{&S};
    for (const auto &[V, Value] : To.Values.pending())
      if (Does.Mentioned.contains(V) && !Results.contains(V)) {
        if (!onlyKernelsRead(Construct, *V))
          return false;
        Plan.Values[V] = Value;
      }
    for (const Variable *V : Results) {
      Plan.Values[V] = To.Values.valueOf(*V);
      Plan.Results[V] = To.Values.keep(*V);
    }
    To.Regions.push_back(std::move(Plan));
    return true;
  }

  static void rewrite(Node &Kernel, const RegionPlan &Plan, const KeptValues &Values) {
    std::vector<Parameter> &Parameters = Kernel.get<op::Kernel>().Parameters;
    Nodes First;
    std::vector<HostExpr> Needed;
    for (const auto &[V, Value] : Plan.Values) {
      const auto Given = std::ranges::find(Parameters, V, &Parameter::Var);
      if (Given == Parameters.end())
        continue;
      First.push_back({op::Compute{V, Value, Given->IsResult, isProduct(Value)}});
      Needed.push_back(Value);
      if (Given->IsResult)
        *Given = {
            .Var = V, .How = Passing::Keeper, .IsResult = true, .Number = Plan.Results.lookup(V)};
      else
        Parameters.erase(Given);
    }
    const std::vector<Parameter> Symbols = Values.symbolsIn(Needed);
    Parameters.insert(std::ranges::find(Parameters, true, &Parameter::IsResult), Symbols.begin(),
                      Symbols.end());
    Nodes &Steps = Kernel.Children.front().Children;
    Steps.insert(Steps.begin(), First.begin(), First.end());
    for (op::ReduceGangs *End : opsOf<op::ReduceGangs>(Kernel))
      End->Keeps = !Plan.Results.empty();
  }

  void apply(const Window &Found) const {
    for (const RegionPlan &Plan : Found.Regions) {
      Node &Construct = constructOf(*Plan.Region);
      for (Node *Kernel : nodesOf<op::Kernel>(Construct))
        rewrite(*Kernel, Plan, Found.Values);
      walk(Construct, [&](Node &N) {
        std::erase_if(N.Children, [&](const Node &Step) {
          return Step.is<op::Map>() && Plan.Results.contains(Step.get<op::Map>().Item.Base.Var);
        });
        return true;
      });
    }
    for (const Expr *Each : Found.Initialisers)
      insert(F.Host, {op::SkipWhileKeeping{.IsInitialiser = true}, Each->Range});
    // A compiler would warn of a variable whose first assignment may be skipped.
    for (const Stmt *Each : Found.Assignments) {
      const std::vector<const Expr *> &Sides = Each->Value->Operands;
      const bool MayBeFirst =
          Each->Value->Name == "=" && !Found.Values.needsHostCopy(*Sides[0]->Var);
      insert(F.Host,
             {op::SkipWhileKeeping{MayBeFirst}, MayBeFirst ? Sides[1]->Range : Each->Range});
    }

    const Stmt &Last = *Found.Regions.back().Region;
    op::FetchKept Fetch;
    std::vector<HostExpr> Needed;
    for (const auto &[V, Value] : Found.Values.pending())
      if (isLiveAfter(Code, Last, *V)) {
        Fetch.Values.emplace_back(V, Value);
        Needed.push_back(Value);
      }
    Fetch.Symbols = Found.Values.symbolsIn(Needed);
    report(Found, Fetch);
    enclose(F.Host, around(op::Sequence{}, Last.Range, {}, {{std::move(Fetch)}}));
  }

  void report(const Window &Found, const op::FetchKept &Fetch) const {
    const Stmt &Last = *Found.Regions.back().Region;
    const std::string Line = std::to_string(C.P.Source.position(Last.Range.End - 1).Line);
    for (const RegionPlan &Plan : Found.Regions)
      for (const auto &[V, Number] : Plan.Results) {
        const bool IsFetched = llvm::any_of(Fetch.Symbols, [&](const Parameter &Each) {
          return Each.How == Passing::Kept && Each.Number == Number;
        });
        if (Plan.Region != &Last || !IsFetched)
          C.Report.remark(Plan.Region->Range.Begin, "data",
                          quoted(*V) + " stays on the device" +
                              (IsFetched ? ", and the host fetches it after line " + Line : ""));
      }
  }

  FunctionTree &F;
  const Function &Code;
  const llvm::StringSet<> &Words;
  MadeUp &Made;
  const PassContext &C;
  const VariableSet Reachable;
};

} // namespace

void keepResults(Module &M, const PassContext &C) {
  if (C.Options.HeapIsManaged || C.Options.Compares || C.Options.Checks)
    return;
  llvm::StringSet<> Words;
  for (const Token &Each : C.P.Source.Tokens)
    Words.insert(Each.Text);
  for (const Macro &Each : C.P.Source.Macros)
    Words.insert(Each.Name);
  for (FunctionTree &F : M.Functions)
    if (contains<op::ReduceGangs>(F.Host) && !hasTwins(M, F))
      Keeper(F, Words, M.Made, C).run();
}

} // namespace acc2cuda
