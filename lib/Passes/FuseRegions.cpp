// Adds kernels that do the work of several launches in a row: in one loop, or side by side.
//
// The launches stay as they are. The runtime, which holds them back, puts the fused kernel in their
// place if their arguments agree and their footprints show no dependence. So this pass need only
// guess well which launches those will be, and write a kernel that is right whenever they do.

#include "FusableKernels.h"
#include "KernelQueries.h"
#include "LaunchRuns.h"

#include "llvm/ADT/Sequence.h"

namespace acc2cuda {
namespace {

/// As ACC2CUDA_MOST_PARTS and ACC2CUDA_MOST_FOOTPRINTS.
constexpr size_t MostParts = 8;
constexpr size_t MostFootprints = 64;
/// Each costs as much to build as its parts.
constexpr size_t MostFusionsOfAKernel = 4;

struct Part {
  const Fusable &Is;
  const ValueNames &Values;

  const op::Kernel &op() const { return Is.op(); }
};

/// How the accesses of two parts to what is likely one array, which one of them writes, are
/// related.
struct Meetings {
  const Variable *InPlace = nullptr;
  /// With a constant distance between, as in a stencil.
  const Variable *Nearby = nullptr;
  const Variable *Elsewhere = nullptr;
};

Meetings meetingsOf(const Part &One, const Part &Other) {
  const auto Named = [](const Part &Of, const Footprint &Each) {
    std::vector<std::string> Terms{Of.Values.of(Each.Origin)};
    for (const HostExpr &Stride : Each.Strides)
      Terms.push_back(Of.Values.of(Stride));
    return Terms;
  };
  constexpr std::int64_t Near = 8;
  Meetings Found;
  for (const Footprint &First : One.Is.Footprints)
    for (const Footprint &Second : Other.Is.Footprints) {
      if ((!First.IsWrite && !Second.IsWrite) ||
          One.Values.of(*First.Array) != Other.Values.of(*Second.Array))
        continue;
      if (Named(One, First) != Named(Other, Second) || std::abs(First.Shift - Second.Shift) > Near)
        Found.Elsewhere = Second.Array;
      else if (First.Shift != Second.Shift)
        Found.Nearby = Second.Array;
      else
        Found.InPlace = Second.Array;
    }
  return Found;
}

/// Whether a nest writes what some single loops use, and they meet nowhere but along such elements.
bool feeds(const Part &Nest, llvm::ArrayRef<Part> Loops) {
  std::set<std::int64_t> Distances;
  for (const Footprint &First : Nest.Is.Footprints)
    for (const Part &Loop : Loops)
      for (const Footprint &Second : Loop.Is.Footprints) {
        if ((!First.IsWrite && !Second.IsWrite) ||
            Nest.Values.of(*First.Array) != Loop.Values.of(*Second.Array))
          continue;
        if (!First.IsWrite || Second.Strides.empty() || First.Strides.back() != 1 ||
            Second.Strides.front() != 1)
          return false;
        Distances.insert(First.Shift - Second.Shift);
      }
  return Distances.size() == 1;
}

bool haveOneSpace(const Part &One, const Part &Other) {
  return std::ranges::equal(
      One.Is.Loops, Other.Is.Loops, [&](const op::Loop *Left, const op::Loop *Right) {
        const CountedLoop &First = Left->Headers[0];
        const CountedLoop &Second = Right->Headers[0];
        return Left->Along == Right->Along && First.Test == Second.Test &&
               spellArithmetic(*First.Index->Ty) == spellArithmetic(*Second.Index->Ty) &&
               One.Values.of(*First.First) == Other.Values.of(*Second.First) &&
               One.Values.of(*First.Bound) == Other.Values.of(*Second.Bound);
      });
}

/// The declarations of its function that a part sees.
std::vector<const LocalDeclaration *> localsOf(const Part &Of) {
  std::vector<const LocalDeclaration *> Found;
  for (const LocalDeclaration &Each : Of.op().Place->Locals)
    if (Each.Scope.contains(Of.op().Root->Range.Begin))
      Found.push_back(&Each);
  return Found;
}

bool isQualifiedAlike(const Variable &One, const Variable &Other) {
  return One.OnDevice.declare("") == Other.OnDevice.declare("");
}

class Fuser {
public:
  Fuser(Module &M, const PassContext &C) : M(M), C(C) {}

  void fuse(llvm::ArrayRef<ExpectedLaunch> Run) {
    while (Run.size() > 1) {
      std::vector<Part> Group = longestGroup(Run, false);
      op::Fusion::Arrangements How = op::Fusion::InOneLoop;
      if (Group.size() < 2)
        if (std::vector<Part> Other = embeddedGroup(Run); !Other.empty()) {
          Group = std::move(Other);
          How = op::Fusion::Embedded;
        }
      if (std::vector<Part> Other = longestGroup(Run, true); Other.size() > Group.size()) {
        Group = std::move(Other);
        How = op::Fusion::SideBySide;
      }
      if (Group.size() > 1)
        add(Group, How);
      else
        explain(Run[0], Run[1]);
      // A nest may well not fit, and the loops after it can then still be fused.
      Run = Run.drop_front(How == op::Fusion::Embedded ? 1 : std::max<size_t>(Group.size(), 1));
    }
  }

private:
  /// Each part's kernel, and which of the fused parameters are its own.
  using Identity = std::vector<std::pair<const Node *, std::vector<size_t>>>;

  const std::variant<Fusable, std::string> &judge(Node &Kernel) {
    if (!Judged.contains(&Kernel))
      Judged.emplace(&Kernel, asFusable(Kernel, C.P));
    return Judged.at(&Kernel);
  }

  std::string lineOf(const op::Kernel &K) const {
    return std::to_string(C.P.Source.position(K.Root->Range.Begin).Line);
  }

  /// Whether the text of both means the same in one place.
  bool canShareScope(const Part &One, const Part &Other) const {
    const FunctionScope &First = *One.op().Place;
    const FunctionScope &Second = *Other.op().Place;
    if (localsOf(One) != localsOf(Other) || First.Open != Second.Open)
      return false;
    const auto [Above, Below] = std::minmax(First.Top, Second.Top);
    return !C.P.IsCxx || Above == Below ||
           canMoveDown(First.Top == Above ? One : Other, {Above, Below});
  }

  /// In C++, what is declared between two functions can be a better overload, or hide a class's
  /// name, or in a namespace any name.
  bool canMoveDown(const Part &Upper, TokenRange Between) const {
    const auto Has = [&](llvm::StringRef Word) {
      return llvm::any_of(llvm::seq(Between.Begin, Between.End),
                          [&](TokenIndex At) { return C.P.Source.Tokens[At].Text == Word; });
    };
    if (!calleesOf(*Upper.op().Root).empty() || Has("using"))
      return false;
    const bool HasNamespace = llvm::StringRef(Upper.op().Place->Open).contains("namespace") ||
                              Has("namespace") || isInBraces(Between.Begin);
    return !Upper.Is.NamesOuterThings || (!HasNamespace && !Upper.Is.NamesClass);
  }

  bool isInBraces(TokenIndex Top) const {
    int Depth = 0;
    for (const Token &Each : llvm::ArrayRef(C.P.Source.Tokens).take_front(Top))
      Depth += (Each.Text == "{" ? 1 : 0) - (Each.Text == "}" ? 1 : 0);
    return Depth != 0;
  }

  /// The first part's indices and the last one's accumulators are declared around all parts.
  static bool hidesNothing(llvm::ArrayRef<Part> Earlier, const Part &Next) {
    for (const auto [Shared, Own] : llvm::zip_equal(Earlier.front().Is.Loops, Next.Is.Loops)) {
      const std::string &Name = Shared->Headers[0].Index->Name;
      if (Name != Own->Headers[0].Index->Name && Next.Is.Words.contains(Name))
        return false;
    }
    return accumulatorsHideNothing(Earlier, Next);
  }

  static bool accumulatorsHideNothing(llvm::ArrayRef<Part> Earlier, const Part &Next) {
    for (const op::DeclareAccumulator *Each : opsOf<op::DeclareAccumulator>(*Next.Is.Kernel))
      for (const Part &Other : Earlier)
        if (const std::string &Name = Each->Of.Copy.Var->Name; Other.Is.Words.contains(Name))
          return false;
    return true;
  }

  /// What Earlier stores that Later may read, and so must be rounded as memory would round it.
  std::optional<std::vector<const Expr *>> storesToRound(const Part &Earlier,
                                                         llvm::ArrayRef<Part> Later) const {
    std::vector<const Expr *> All;
    VariableSet Arrays;
    for (const Footprint &Each : Earlier.Is.Footprints)
      for (const Part &Reader : Later)
        for (const Footprint &Read : Reader.Is.Footprints)
          if (Each.IsWrite && Earlier.Values.of(*Each.Array) == Reader.Values.of(*Read.Array))
            Arrays.insert(Each.Array);
    for (const Variable *Array : Arrays) {
      const auto Stores = storesOfProducts(Earlier.Is, *Array, C.P);
      if (!Stores)
        return std::nullopt;
      llvm::append_range(All, *Stores);
    }
    return All;
  }

  bool canJoin(llvm::ArrayRef<Part> Group, const Part &Next, bool IsSideBySide) const {
    if (IsSideBySide ? Next.Is.reduces() || Next.Is.Loops.size() > 2
                     : jumpOutOf(Next.Is.body()) != nullptr)
      return false;
    return llvm::all_of(Group,
                        [&](const Part &Each) {
                          if (!canShareScope(Each, Next) ||
                              Each.Is.Loops.size() != Next.Is.Loops.size())
                            return false;
                          const Meetings Found = meetingsOf(Each, Next);
                          if (IsSideBySide)
                            return Found.InPlace == nullptr && Found.Nearby == nullptr;
                          return Found.Nearby == nullptr && Found.Elsewhere == nullptr &&
                                 haveOneSpace(Each, Next) && storesToRound(Each, Next);
                        }) &&
           (IsSideBySide || Group.empty() || hidesNothing(Group, Next));
  }

  std::vector<Part> longestGroup(llvm::ArrayRef<ExpectedLaunch> Run, bool IsSideBySide) {
    std::vector<Part> Group;
    size_t Footprints = 0;
    for (const auto &[Kernel, Values] : Run.take_front(MostParts)) {
      const auto *Next = std::get_if<Fusable>(&judge(*Kernel));
      Footprints += Next != nullptr ? Next->Footprints.size() : 0;
      if (Next == nullptr || Footprints > MostFootprints ||
          !canJoin(Group, {*Next, Values}, IsSideBySide))
        break;
      Group.push_back({*Next, Values});
    }
    return Group;
  }

  /// A nest, and then single loops that go along an array of which it writes rows or a part. They
  /// must end in a reduction, since other loops gain more from a shape of their own.
  std::vector<Part> embeddedGroup(llvm::ArrayRef<ExpectedLaunch> Run) {
    const auto *Nest = std::get_if<Fusable>(&judge(*Run.front().Kernel));
    const std::vector<Part> Rest = longestGroup(Run.take_front(MostParts).drop_front(), false);
    if (Nest == nullptr || Rest.empty() || Rest.front().Is.Loops.size() != 1 ||
        !Rest.back().Is.reduces() || jumpOutOf(Nest->body()) != nullptr)
      return {};
    std::vector<Part> Group{{*Nest, Run.front().Values}};
    const std::string &Index = Rest.front().Is.Loops.front()->Headers[0].Index->Name;
    const auto HasIndex = [&](const op::Loop *Each) {
      return Each->Headers[0].Index->Name == Index;
    };
    size_t Footprints = Nest->Footprints.size();
    for (const Part &Each : Rest) {
      Footprints += Each.Is.Footprints.size();
      if (!canShareScope(Group.front(), Each) || !accumulatorsHideNothing(Group, Each))
        return {};
      Group.push_back(Each);
    }
    const bool CanJoin = Footprints <= MostFootprints && feeds(Group.front(), Rest) &&
                         storesToRound(Group.front(), Rest) &&
                         (!Nest->Words.contains(Index) || llvm::any_of(Nest->Loops, HasIndex));
    return CanJoin ? Group : std::vector<Part>();
  }

  /// Says what stood in the way of two loops that look alike.
  void explain(const ExpectedLaunch &One, const ExpectedLaunch &Other) {
    const auto *First = std::get_if<Fusable>(&judge(*One.Kernel));
    const auto *Second = std::get_if<Fusable>(&judge(*Other.Kernel));
    const auto &K = One.Kernel->get<op::Kernel>();
    const auto &Next = Other.Kernel->get<op::Kernel>();
    std::string Why;
    if (First != nullptr && Second != nullptr) {
      const Meetings Found = meetingsOf({*First, One.Values}, {*Second, Other.Values});
      const Variable *Array = Found.Nearby != nullptr ? Found.Nearby : Found.Elsewhere;
      if (!haveOneSpace({*First, One.Values}, {*Second, Other.Values}))
        Why = Found.InPlace != nullptr ? "their bounds differ" : "";
      else if (Array != nullptr)
        Why = "an iteration there may depend on other iterations here, through " + quoted(*Array);
    } else if (First != nullptr || Second != nullptr) {
      Why = std::get<std::string>(judge(First != nullptr ? *Other.Kernel : *One.Kernel));
      Why.insert(0, Why.empty() ? "" : std::string(First != nullptr ? "that" : "this") + " loop ");
    }
    if (!Why.empty() && Explained.emplace(&K, &Next).second)
      C.Report.remark(K.Root->Range.Begin, "schedule",
                      "not fused with line " + lineOf(Next) + ": " + Why);
  }

  /// The parameters that are likely to be equal, and differ at most in `const`, become one.
  static op::Fusion unifyParameters(llvm::ArrayRef<Part> Group) {
    op::Fusion Made;
    std::map<std::string, size_t> Numbers;
    for (const auto [Number, Each] : llvm::enumerate(Group)) {
      FusedPart &Own = Made.Parts.emplace_back(FusedPart{.Footprints = Each.Is.Footprints});
      for (const auto [Index, Given] : llvm::enumerate(Each.op().Parameters)) {
        const Variable &V = *Given.Var;
        const bool IsPointer = V.Ty->Kind == TypeKind::Pointer;
        llvm::StringRef Before = V.OnDevice.Before;
        const bool IsToConst = IsPointer && Before.consume_front("const ");
        const std::string Key = llvm::join_items(
            ' ', Given.IsResult ? "result" : "", Given.How == Passing::Future ? "future" : "",
            Given.How == Passing::Reference ? V.ReferenceOnDevice.declare("&") : "", Before,
            V.OnDevice.After, Each.Values.of(V));
        const auto [Entry, IsNew] = Numbers.try_emplace(Key, Made.Parameters.size());
        if (IsNew)
          Made.Parameters.emplace_back();
        if (IsNew || (IsPointer && !IsToConst))
          Made.Parameters[Entry->second] = {.Part = Number, .Index = Index};
        Own.Parameters.push_back(Entry->second);
      }
    }
    return Made;
  }

  /// A parameter keeps its name if that means nothing else to any part.
  static void nameParameters(llvm::ArrayRef<Part> Group, op::Fusion &Made) {
    std::set<std::string> Taken;
    for (const LocalDeclaration *Each : localsOf(Group.front()))
      Taken.insert(Each->Names.begin(), Each->Names.end());
    for (const auto [Number, Fused] : llvm::enumerate(Made.Parameters)) {
      const Variable &V = *Group[Fused.Part].op().Parameters[Fused.Index].Var;
      const auto Agrees = [&](const auto &Pair) {
        const auto &[Each, Own] = Pair;
        for (const auto [Given, Its] : llvm::zip_equal(Each.op().Parameters, Own.Parameters))
          if (Given.Var->Name == V.Name)
            return Its == Number && isQualifiedAlike(*Given.Var, V);
        return !Each.Is.Words.contains(V.Name);
      };
      Fused.Name = V.Name;
      Fused.IsMadeUp =
          !llvm::all_of(llvm::zip_equal(Group, Made.Parts), Agrees) || !Taken.insert(V.Name).second;
      for (unsigned Suffix = 1; Fused.IsMadeUp; ++Suffix)
        if (Fused.Name = V.Name + "_" + std::to_string(Suffix); Taken.insert(Fused.Name).second)
          break;
    }
  }

  void add(llvm::ArrayRef<Part> Group, op::Fusion::Arrangements How) {
    const bool IsSideBySide = How == op::Fusion::SideBySide;
    op::Fusion Made = unifyParameters(Group);
    Made.How = How;
    Identity Key;
    for (const auto [Each, Own] : llvm::zip_equal(Group, Made.Parts))
      Key.emplace_back(Each.Is.Kernel, Own.Parameters);
    if (!Added.emplace(How, Key).second || ++FusionsOf[Key.front().first] > MostFusionsOfAKernel)
      return;
    nameParameters(Group, Made);
    Made.Number = FusionsOf[Key.front().first];
    Node &Fused = M.Fusions.emplace_back(std::move(Made));
    std::vector<std::string> Others;
    for (const auto [Number, Each] : llvm::enumerate(Group)) {
      Node &Copy = Fused.Children.emplace_back(*Each.Is.Kernel);
      if (!IsSideBySide)
        for (const Expr *Store : storesToRound(Each, Group.drop_front(Number + 1))
                                     .value_or(std::vector<const Expr *>()))
          insert(Copy.Children.front(), {op::RoundStore{}, Store->Range});
      Others.push_back(lineOf(Each.op()));
    }
    const std::array<std::string, 3> Ways{"in one loop, where",
                                          "in the loop of line " + Others[1] + ", where",
                                          "side by side, where they are small and"};
    C.Report.remark(Group.front().op().Root->Range.Begin, "schedule",
                    "lines " + llvm::join(Others, ", ") + " are fused " + Ways.at(How) +
                        " a check at launch allows it");
  }

  Module &M;
  const PassContext &C;
  std::map<const Node *, std::variant<Fusable, std::string>> Judged;
  std::set<std::pair<const op::Kernel *, const op::Kernel *>> Explained;
  std::set<std::pair<op::Fusion::Arrangements, Identity>> Added;
  std::map<const Node *, unsigned> FusionsOf;
};

} // namespace

void fuseRegions(Module &M, const PassContext &C) {
  Fuser Own(M, C);
  forEachRun(M, C.P.Source, [&](llvm::ArrayRef<ExpectedLaunch> Run) { Own.fuse(Run); });
}

} // namespace acc2cuda
