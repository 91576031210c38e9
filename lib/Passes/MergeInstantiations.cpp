// Makes one tree of a template's instantiations, since they have one text between them.
//
// Those that need different kernels get a launch each, chosen by their template arguments. Host
// code has no such choice, and gets what is right for all of them.

#include "Pass.h"
#include "acc2cuda/Emit/Emit.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace acc2cuda {

namespace {

struct Instance {
  FunctionTree *Tree = nullptr;
  const FunctionTree *Lowered = nullptr;
};

/// One directive in one instantiation.
struct Use {
  Node *Construct = nullptr;
  const Node *Lowered = nullptr;
  std::string Selector;

  op::Construct &op() const { return Construct->get<op::Construct>(); }
};

/// The instantiations whose launches come to the same text.
struct Form {
  std::string Text;
  const Node *Construct = nullptr;
  std::vector<std::string> Selectors;
};

class Merger {
public:
  Merger(const PassContext &C, const TextKey &KeyOf, std::vector<Instance> Instances)
      : C(C), KeyOf(KeyOf), Instances(std::move(Instances)) {}

  FunctionTree run() {
    agreeOnWaits();
    std::map<TokenRange, std::vector<Use>> Uses;
    for (const auto &[Tree, Lowered] : Instances)
      for (const auto [Now, Before] : llvm::zip_equal(nodesOf<op::Construct>(Tree->Host),
                                                      nodesOf<op::Construct>(Lowered->Host)))
        Uses[Now->Range].push_back({Now, Before, Tree->Source->Place.Selector});
    for (const std::vector<Use> &Each : llvm::make_second_range(Uses))
      if (Each.front().op().Directive->Pragma->isCompute())
        mergeRegion(Each);
      else
        for (const Use &Other : llvm::drop_begin(Each))
          requireSame(*Each.front().Construct, *Other.Construct);

    FunctionTree Result = std::move(*Instances.front().Tree);
    for (const Instance &Other : llvm::drop_begin(Instances)) {
      addMissing(Other.Tree->Host, Result.Host);
      if (Result.Routine && Other.Tree->Routine)
        requireSame(*Result.Routine, *Other.Tree->Routine);
      else if (!Result.Routine)
        Result.Routine = std::move(Other.Tree->Routine);
    }
    return Result;
  }

private:
  void requireSame(const Node &One, const Node &Other) const {
    if (KeyOf(One) != KeyOf(Other))
      C.Report.error(One.Range.Begin,
                     "the instantiations of this template need different code here; give it "
                     "an overload or specialisation for each kind of argument");
  }

  static bool isAboutWaits(const Node &N) { return N.is<op::BeginDeferring, op::EndDeferring>(); }

  /// The host goes on without waiting only where it does so in all of them.
  void agreeOnWaits() const {
    const auto WaitsOf = [](const Instance &Each) {
      std::vector<std::pair<size_t, TokenRange>> Found;
      TokenRange Around;
      walk(Each.Tree->Host, [&](const Node &N) {
        Around = N.Range.empty() ? Around : N.Range;
        if (isAboutWaits(N))
          Found.emplace_back(N.What.index(), Around);
        return true;
      });
      return Found;
    };
    if (llvm::all_equal(llvm::map_to_vector(Instances, WaitsOf)))
      return;
    for (const Instance &Each : Instances)
      walk(Each.Tree->Host, [](Node &N) {
        std::erase_if(N.Children, isAboutWaits);
        return true;
      });
  }

  /// Empty if their template arguments do not tell the forms apart.
  std::vector<Form> formsOf(llvm::ArrayRef<Use> Uses, bool AsLowered) const {
    std::vector<Form> Forms;
    std::map<std::string, size_t> Chosen;
    for (const Use &Each : Uses) {
      const Node &Construct = AsLowered ? *Each.Lowered : *Each.Construct;
      std::string Text = KeyOf(Construct);
      const size_t Number = std::ranges::find(Forms, Text, &Form::Text) - Forms.begin();
      if (Number == Forms.size())
        Forms.push_back({std::move(Text), &Construct});
      if (Chosen.try_emplace(Each.Selector, Number).first->second != Number ||
          (Each.Selector.empty() && Number > 0))
        return {};
      Forms[Number].Selectors.push_back(Each.Selector);
    }
    return Forms;
  }

  Node chooseLaunches(llvm::ArrayRef<Use> Uses) const {
    std::vector<Form> Forms = formsOf(Uses, false);
    if (Forms.empty())
      Forms = formsOf(Uses, true);
    if (Forms.empty()) {
      C.Report.error(
          Uses.front().Construct->Range.Begin,
          "the instantiations of this template need different kernels, and nothing tells them "
          "apart; say which loops are independent or seq, and give the data's bounds in clauses");
      return {op::Sequence{}};
    }
    Node Choice = Forms.front().Construct->Children.front();
    for (size_t Number = Forms.size(); Number > 1; --Number) {
      Node Own = Forms[Number - 1].Construct->Children.front();
      for (op::Kernel *K : opsOf<op::Kernel>(Own))
        K->Suffix.insert(0, "_form" + std::to_string(Number));
      Choice = {op::IfInstantiation{Forms[Number - 1].Selectors},
                {},
                {std::move(Own), std::move(Choice)}};
    }
    return Forms.size() == 1 ? Choice : Node{op::Sequence{}, {}, {std::move(Choice)}};
  }

  /// The first use comes to stand for all.
  void mergeRegion(llvm::ArrayRef<Use> Uses) const {
    if (Uses.size() == 1)
      return;
    Uses.front().Construct->Children.front() = chooseLaunches(Uses);
    op::Construct &First = Uses.front().op();
    for (const Use &Other : Uses.drop_front()) {
      llvm::append_range(First.Compared, Other.op().Compared);
      std::erase_if(First.Conflicts, [&](const Conflict &Each) {
        return llvm::none_of(Other.op().Conflicts, [&](const Conflict &Its) {
          return Its.Loop->Range == Each.Loop->Range;
        });
      });
    }
    agreeOnThreads(Uses);
  }

  void agreeOnThreads(llvm::ArrayRef<Use> Uses) const {
    const auto ThreadsOf = [](const Use &Each) {
      std::map<TokenRange, Threading> Found;
      for (const op::ParallelFor *Loop : opsOf<op::ParallelFor>(*Each.Construct))
        Found[Loop->Loop->Range] = Loop->Threads;
      return Found;
    };
    if (llvm::all_equal(llvm::map_to_vector(Uses, ThreadsOf)))
      return;
    C.Report.warning(Uses.front().Construct->Range.Begin,
                     "this region runs on one core, because the instantiations of its template "
                     "cannot share out its loops alike; mark the loops independent or seq");
    for (const Use &Each : Uses)
      for (Node *Loop : nodesOf<op::ParallelFor>(*Each.Construct)) {
        const op::ParallelFor Was = Loop->get<op::ParallelFor>();
        const Nodes Inner = std::move(Loop->Children);
        *Loop = withHostCopies(op::Block{}, Loop->Range, *Was.Loop, Was.Copies);
        for (const Node &Child : Inner)
          insert(*Loop, Child);
      }
  }

  static void addHostCopies(const Node &From, Node &List) {
    for (const Node &Step : From.Children) {
      const auto *Declared = Step.getIf<op::DeclareHostCopy>();
      if (Declared == nullptr)
        continue;
      const HostCopy &Copy = Declared->Copy;
      const auto Known = llvm::find_if(List.Children, [&](const Node &Each) {
        return Each.is<op::DeclareHostCopy>() &&
               Each.get<op::DeclareHostCopy>().Copy.Var->HostName == Copy.Var->HostName;
      });
      if (Known != List.Children.end()) {
        Known->get<op::DeclareHostCopy>().Copy.IsInitialised |= Copy.IsInitialised;
        continue;
      }
      List.Children.insert(List.Children.begin(), Step);
      if (Copy.Section)
        List.Children.push_back({op::FreeHostCopy{Copy.Var}});
    }
  }

  /// Gives Into what only another instantiation's host code has, as under `if constexpr`.
  static void addMissing(const Node &From, Node &Into) {
    walk(From, [&](const Node &N) {
      if (N.Range.empty() || N.is<op::UserCode>())
        return !N.Range.empty();
      const std::vector<Node *> Path = pathTo(Into, N.Range);
      const auto Same = llvm::find_if(Path, [&](const Node *Each) {
        return Each->Range == N.Range && Each->What.index() == N.What.index();
      });
      if (Same != Path.end())
        addHostCopies(N, **Same);
      else
        insert(Into, withoutInnerNodes(N));
      return true;
    });
  }

  static Node withoutInnerNodes(Node N) {
    if (N.info().Is == Syntax::Overlay)
      N.Children.clear();
    for (Node &Child : N.Children)
      if (!Child.Range.empty())
        Child = withoutInnerNodes(std::move(Child));
    return N;
  }

  const PassContext &C;
  const TextKey &KeyOf;
  const std::vector<Instance> Instances;
};

} // namespace

void mergeInstantiations(Module &M, const PassContext &C) {
  std::map<TokenRange, std::vector<Instance>> ByText;
  for (const auto [Tree, Lowered] : llvm::zip_equal(M.Functions, C.Lowered))
    ByText[Tree.Host.Range].push_back({&Tree, &Lowered});
  const TextKey KeyOf = ByText.size() < M.Functions.size() ? makeTextKey(C.P, C.Options) : nullptr;
  std::vector<FunctionTree> Merged;
  for (std::vector<Instance> &Each : llvm::make_second_range(ByText))
    Merged.push_back(Merger(C, KeyOf, std::move(Each)).run());
  M.Functions = std::move(Merged);
}

} // namespace acc2cuda
