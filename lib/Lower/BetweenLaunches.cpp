// Puts a region's launches among the statements that the host runs between them, and gives those
// statements their variables.

#include "ComputeConstruct.h"

namespace acc2cuda {

namespace {

class HostCodeBuilder {
public:
  HostCodeBuilder(const LowerContext &C, const Nodes &Launches, VariableSet &ReadFirst)
      : C(C), Launches(Launches), ReadFirst(ReadFirst) {
    walk(*C.Body, [&](const Stmt &S) {
      const auto Holds = [&](const Node &Each) { return rangeOf(Each).contains(S.Range); };
      if (llvm::any_of(Launches, Holds))
        return false;
      HostStatements.push_back(&S);
      return true;
    });
  }

  Nodes run() {
    ReadFirst.insert(C.Current.begin(), C.Current.end());
    const std::vector<HostCopy> Copies = addChangedVariables();
    Node Code = withHostCopies(op::Sequence{}, C.Body->Range, *C.Body, Copies);
    const bool IsOneLaunch = rangeOf(Launches.front()) == C.Body->Range;
    addTemporaries(Code);
    if (IsOneLaunch)
      Code = Launches.front();
    else
      placeLaunches(Code);
    Before.push_back(std::move(Code));
    llvm::append_range(Before, After);
    return std::move(Before);
  }

private:
  static TokenRange rangeOf(const Node &Launch) {
    return kernelOf(Launch).get<op::Kernel>().Root->Range;
  }

  /// The host changes either the program's variable, or one of the copies that this returns.
  std::vector<HostCopy> addChangedVariables() {
    VariableSet Changed;
    for (const Stmt *S : HostStatements)
      for (const Expr *E : ownExpressions(*S))
        Changed.merge(effectsOf(*E).Written);
    const VariableSet Exposed = exposedVariables(C, *C.Body);
    std::vector<HostCopy> Copies;
    for (const Variable *V : Changed) {
      if (C.declares(*V) || isPointerResult(C, *V))
        continue;
      if (!isSharedWithProgram(C, *V) || !Exposed.contains(V)) {
        Copies.push_back({V, readsIncomingValue(*C.Body, *V)});
        continue;
      }
      const bool MayBePresent = mayBePresentUnseen(C, *V);
      const bool NeedsValue = readsIncomingValue(*C.Body, *V) || !surelyAssigns(*C.Body, *V);
      borrow({V, MayBePresent && NeedsValue, MayBePresent});
    }
    // A kernel may read the value, and a later one use the variable as a temporary.
    for (const Variable *V : effectsOf(*C.Body).Written)
      if (!Changed.contains(V) && !C.OnDevice.contains(V) && Exposed.contains(V) &&
          mayBePresentUnseen(C, *V) && readsIncomingValue(*C.Body, *V))
        borrow({.Var = V, .StartsFromDevice = true});
    return Copies;
  }

  void borrow(op::BorrowScalar Scalar) {
    Before.push_back({Scalar});
    if (Scalar.StartsFromDevice)
      ReadFirst.insert(Scalar.Var);
    if (Scalar.StartsFromDevice || Scalar.EndsOnDevice)
      After.push_back({op::ReturnScalar{Scalar.Var, Scalar.EndsOnDevice}});
  }

  void addTemporaries(Node &Code) {
    for (const Node &Launch : Launches)
      for (const Parameter &Each : kernelOf(Launch).get<op::Kernel>().Parameters)
        if (Each.How == Passing::Temporary && Temporaries.insert(Each.Var).second)
          addTemporary({.Var = Each.Var, .Pointers = Each.Pointers}, Code);
  }

  void addTemporary(op::DeclareTemporary Made, Node &Code) {
    const Variable &V = *Made.Var;
    const Stmt *Declaration = nullptr;
    const Expr *Init = nullptr;
    walk(*C.Body, [&](const Stmt &S) {
      for (const Declarator &Each : S.Declarators)
        if (Each.Var == &V)
          std::tie(Declaration, Init) = std::pair(&S, Each.Init);
      return Declaration == nullptr;
    });
    // A pointer's value is looked up on the device, so it must be a real one.
    const bool IsPointer = V.Ty->Kind == TypeKind::Pointer;
    if (Declaration == nullptr) {
      Made.IsInitialised = privateClause(C, V) != ClauseKind::Private &&
                           (!IsPointer || readsIncomingValue(*C.Body, V));
      Made.IsResult = isPointerResult(C, V);
      Made.IsMapped = isExchangedPointer(C, V);
      if (Made.IsResult)
        After.push_back({op::FetchPointer{&V}});
      Before.push_back({std::move(Made)});
      return;
    }
    Made.IsDeclaredByKernel = !llvm::is_contained(HostStatements, Declaration);
    Made.IsInitialised =
        !Made.IsDeclaredByKernel && V.Ty->isScalar() && (!IsPointer || Init != nullptr);
    const Nodes Declared{{Made}};
    insert(Code, Made.IsDeclaredByKernel
                     ? around(op::Sequence{}, Declaration->Range, Declared)
                     : around(op::Sequence{}, Declaration->Range, {}, Declared));
  }

  void placeLaunches(Node &Code) const {
    for (const Node &Launch : Launches)
      insert(Code, {op::Block{}, rangeOf(Launch), {Launch}});
    const auto AddFetch = [&](const Expr &Part) {
      const Variable *V = Part.Var;
      if (V != nullptr && C.OnDevice.contains(V)) {
        const auto From = Temporaries.contains(V) ? op::Fetch::Temporary : op::Fetch::Present;
        insert(Code, {op::Fetch{V, From}, Part.Range});
        C.Report.remark(Part.Range.Begin, "data",
                        "the host waits here for the device's " + quoted(*V));
      } else if (V != nullptr && C.Current.contains(V)) {
        insert(Code, {op::Fetch{V, op::Fetch::Current}, Part.Range});
      }
      return true;
    };
    for (const Stmt *S : HostStatements) {
      for (const Expr *E : ownExpressions(*S))
        walk(*E, AddFetch);
      if (isDirective(*S, DirectiveKind::Cache))
        insert(Code, {op::Cache{S}, S->Range});
    }
  }

  const LowerContext &C;
  const Nodes &Launches;
  VariableSet &ReadFirst;
  /// Those that lie in no kernel, parents first.
  std::vector<const Stmt *> HostStatements;
  VariableSet Temporaries;
  Nodes Before;
  Nodes After;
};

} // namespace

VariableSet findCurrentValues(const LowerContext &C) {
  const Effects Does = effectsOf(*C.Body);
  VariableSet Result;
  for (const Variable *V : Does.Mentioned)
    if (mayBePresentUnseen(C, *V) && !C.OnDevice.contains(V) && !Does.Written.contains(V))
      Result.insert(V);
  return Result;
}

Nodes runLaunches(const LowerContext &C, const Nodes &Launches, VariableSet &ReadFirst) {
  return HostCodeBuilder(C, Launches, ReadFirst).run();
}

} // namespace acc2cuda
