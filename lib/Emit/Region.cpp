// Writes the host's side of a compute construct: its launches, and beside them the user's own code
// for when the region stays on the host.

#include "Emitter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace acc2cuda {
namespace {

/// Declares variables that hide the program's own while Scope runs.
void addCopies(const Emitter &E, llvm::ArrayRef<HostCopy> Copies, const Stmt &Scope, Lines &Before,
               Lines &After, Edits &Renames) {
  for (const HostCopy &Copy : Copies) {
    const Variable &V = *Copy.Var;
    const std::string Name = V.HostName.substr(V.HostName.rfind(':') + 1);
    const std::string Outer = E.name(V.Name + "_outer");
    const std::string Type = "__typeof__(" + V.HostName + ")";
    if (Name != V.HostName)
      forEachMention({&Scope}, [&](const Expr &Mention) {
        if (Mention.Var == &V)
          Renames.push_back({.Range = Mention.Range, .Replacement = Name});
      });
    if (Copy.Section) {
      const std::string Own = E.name(V.Name + "_copy");
      const std::string Start = "(" + Copy.Section->Start + ")";
      const std::string Bytes = "(" + Copy.Section->Length + ") * sizeof " + V.HostName + "[0]";
      Before.push_back("void *" + Own + " = __builtin_malloc(" + Bytes + ");");
      if (Copy.IsInitialised)
        Before.push_back(call("__builtin_memcpy", {Own, V.HostName + " + " + Start, Bytes}) + ";");
      Before.push_back(Type + " " + Name + " = (" + Type + ")" + Own + " - " + Start + ";");
      After.push_back("__builtin_free(" + Own + ");");
    } else if (!Copy.IsInitialised) {
      Before.push_back(Type + " " + Name + ";");
    } else if (V.Ty->Kind == TypeKind::Array && !V.Ty->IsClass) {
      Before.push_back("const void *" + Outer + " = " + V.HostName + ";");
      Before.push_back(Type + " " + Name + ";");
      Before.push_back(call("__builtin_memcpy", {Name, Outer, "sizeof " + Name}) + ";");
    } else {
      Before.push_back(Type + " " + Outer + " = " + V.HostName + ", " + Name + " = " + Outer + ";");
    }
  }
}

std::string openMpPragma(const Emitter &E, const Threading &Threads) {
  std::string Text = "omp parallel for num_threads(acc2cuda_cores())";
  if (!Threads.Firstprivate.empty())
    Text += " firstprivate(" + llvm::join(Threads.Firstprivate, ", ") + ")";
  if (!Threads.Lastprivate.empty())
    Text += " lastprivate(" + llvm::join(Threads.Lastprivate, ", ") + ")";
  for (const auto &[Operator, Target] : Threads.Reductions)
    Text += " reduction(" + std::string(nameOf(Operator)) + ":" + Target + ")";
  if (!Threads.Condition.empty())
    Text += " if(" + withRegion(E, Threads.Condition) + ")";
  return "_Pragma(" + stringLiteral(Text) + ")";
}

std::string declareTemporary(const Emitter &E, const ConstructPlan &Plan, const Temporary &Each) {
  const Variable &V = *Each.Var;
  const std::string Head = "void *" + temporaryName(E, V) + " = ";
  if (Each.IsInitialised && V.Ty->Kind == TypeKind::Pointer)
    return call(Head + "ACC2CUDA_TEMPORARY_POINTER", {E.region(), V.HostName}) + ";";
  for (const Kernel &K : Plan.Kernels)
    for (const Parameter &Given : K.Parameters)
      if (Given.Var == &V && !Given.Pointers.empty())
        return call(Head + "acc2cuda_temporary_with_pointers",
                    {"&" + E.region(), "ACC2CUDA_COPY", stringLiteral(V.HostName), "&" + V.HostName,
                     "sizeof " + V.HostName, Given.Pointers}) +
               ";";
  return call(Head + "acc2cuda_temporary",
              {"&" + E.region(), Each.IsInitialised || Each.IsResult ? "&" + V.HostName : "0",
               Each.IsDeclaredByKernel ? std::to_string(V.Ty->Size) : "sizeof " + V.HostName}) +
         ";";
}

std::string fetched(const Emitter &E, const ConstructPlan &Plan, const Variable &V) {
  if (Plan.Current.contains(&V))
    return currentName(E, V);
  const auto Own =
      llvm::find_if(Plan.Temporaries, [&](const Temporary &Each) { return Each.Var == &V; });
  if (Own == Plan.Temporaries.end())
    return currentValue(E, V);
  // A kernel may have taken the place of its declaration.
  std::string Type = E.P.IsCxx ? V.OnDevice.declare("") : spellArithmetic(*V.Ty);
  if (!E.P.IsCxx && V.Ty->Kind == TypeKind::Bool)
    Type = "_Bool";
  return "ACC2CUDA_FETCH_TEMPORARY(" + E.region() + ", " + Type + ", " + temporaryName(E, V) + ")";
}

/// The launches, and the statements between them.
Lines runKernels(Emitter &E, const FunctionScope &Place, const ConstructPlan &Plan,
                 RegionText &Result) {
  const Stmt &Body = *Plan.Construct->Children.front();
  Lines Statements;
  Lines Finally;
  for (const HostResult &Each : Plan.HostResults) {
    const std::string &Name = Each.Var->HostName;
    const std::string Before = E.name(Each.Var->Name + "_on_host");
    if (!Each.StartsFromDevice && !Each.EndsOnDevice)
      continue;
    llvm::append_range(Statements,
                       unchecked(E, {"__typeof__(" + Name + ") " + Before + " = " + Name + ";"}));
    if (Each.StartsFromDevice)
      Statements.push_back(Name + " = " + currentName(E, *Each.Var) + ";");
    Finally.push_back(Each.EndsOnDevice
                          ? call("ACC2CUDA_STORE_IF_PRESENT", {E.region(), Name, Before}) + ";"
                          : Name + " = " + Before + ";");
  }
  Edits Changes;
  std::map<const Stmt *, std::string> InKernel;
  for (const Temporary &Each : Plan.Temporaries) {
    if (Each.Declaration == nullptr)
      Statements.push_back(declareTemporary(E, Plan, Each));
    else if (Each.IsDeclaredByKernel)
      InKernel[Each.Declaration] = declareTemporary(E, Plan, Each) + "\n";
    else
      Changes.push_back({.Range = Each.Declaration->Range,
                         .After = continued("\n" + declareTemporary(E, Plan, Each),
                                            marginOf(E, Each.Declaration->Range))});
    if (Each.IsResult)
      Finally.push_back(call("ACC2CUDA_FETCH_POINTER",
                             {E.region(), Each.Var->HostName, temporaryName(E, *Each.Var)}) +
                        ";");
  }
  for (const Expr *Mention : Plan.Fetches)
    Changes.push_back({.Range = Mention->Range, .Replacement = fetched(E, Plan, *Mention->Var)});
  Lines Unused;
  addCopies(E, Plan.LauncherCopies, Body, Statements, Unused, Changes);

  for (const Kernel &K : Plan.Kernels) {
    KernelText Text = emitKernel(E, Place, Plan, K);
    llvm::append_range(Result.InFile, Text.InFile);
    Result.Separate += Text.Separate;
    if (K.Range == Body.Range) {
      llvm::append_range(Statements, Text.Launch);
      llvm::append_range(Statements, Finally);
      return Statements;
    }
    const std::string Margin = marginOf(E, K.Range);
    Changes.insert(Changes.begin(), {.Range = K.Range,
                                     .Replacement = Realign + Margin +
                                                    continued(InKernel[K.Statements.front()] +
                                                                  block("", Text.Launch),
                                                              Margin)});
  }
  Statements.push_back(E.copyForHost(Body.Range, std::move(Changes), Plan.Construct->Range.Begin));
  llvm::append_range(Statements, Finally);
  return Statements;
}

VariableSet readAtStart(const ConstructPlan &Plan) {
  VariableSet Result = Plan.Current;
  for (const HostResult &Each : Plan.HostResults)
    if (Each.StartsFromDevice)
      Result.insert(Each.Var);
  return Result;
}

/// What the host does when the region runs on a device.
Lines launches(Emitter &E, const FunctionScope &Place, const ConstructPlan &Plan,
               RegionText &Result) {
  Lines Statements;
  VariableSet Read = readAtStart(Plan);
  if (Plan.Aliased)
    Read.merge(readAtStart(*Plan.Aliased));
  for (const Variable *V : Read)
    Statements.push_back("__typeof__(" + V->HostName + ") " + currentName(E, *V) + " = " +
                         currentValue(E, *V) + ";");
  llvm::append_range(Statements, dataCalls(E, Plan));
  if (Plan.RunsAhead)
    Statements.push_back("acc2cuda_run_ahead(&" + E.region() + ");");
  const Lines Usual = runKernels(E, Place, Plan, Result);
  if (!Plan.Aliased) {
    llvm::append_range(Statements, Usual);
    return Statements;
  }
  const llvm::SaveAndRestore Named(E.Variant, E.Variant + "_aliased");
  Lines Otherwise = dataCalls(E, *Plan.Aliased);
  llvm::append_range(Otherwise, runKernels(E, Place, *Plan.Aliased, Result));
  Statements.push_back(block("if (" + withRegion(E, Plan.AliasedUnless) + ")", Usual) +
                       block(" else", Otherwise));
  return Statements;
}

/// The instantiations that come to the same text.
struct Form {
  Instance First;
  Lines Launches;
  RegionText Text;
  Lines Selectors;
};

Lines launchesOfAll(Emitter &E, llvm::ArrayRef<Instance> Instances, RegionText &Result) {
  std::vector<Form> Forms;
  std::map<std::string, size_t> Chosen;
  for (const Instance &Each : Instances) {
    Form Made{Each};
    Made.Launches = launches(E, *Each.Place, *Each.Plan, Made.Text);
    const size_t Number = llvm::find_if(Forms,
                                        [&](const Form &Known) {
                                          return Known.Launches == Made.Launches &&
                                                 isSame(Known.Text.InFile, Made.Text.InFile);
                                        }) -
                          Forms.begin();
    if (Number == Forms.size())
      Forms.push_back(std::move(Made));
    const std::string &Selector = Each.Place->Selector;
    if (Chosen.try_emplace(Selector, Number).first->second != Number ||
        (Selector.empty() && Number > 0))
      E.P.Report.error(
          Each.Plan->Construct->Range.Begin,
          "the instantiations of this template need different kernels, and nothing tells them "
          "apart; say which loops are independent or seq, and give the data's bounds in clauses");
    Forms[Number].Selectors.push_back(Selector);
  }
  Result = Forms.front().Text;
  if (Forms.size() == 1)
    return Forms.front().Launches;
  std::string Choice;
  for (const auto [Number, Each] : llvm::drop_begin(llvm::enumerate(Forms))) {
    E.Variant = "_form" + std::to_string(Number + 1);
    Choice +=
        block(ifAnyOf(Each.Selectors), launches(E, *Each.First.Place, *Each.First.Plan, Result)) +
        " else ";
  }
  E.Variant.clear();
  return {Choice + block("", Forms.front().Launches)};
}

/// For -acc-check: the conflicts that every instantiation has.
Lines conflictReports(const Emitter &E, llvm::ArrayRef<Instance> Instances) {
  Lines Calls;
  for (const Conflict &Each : Instances.front().Plan->Conflicts) {
    const auto HasIt = [&](const Instance &Other) {
      return llvm::any_of(Other.Plan->Conflicts,
                          [&](const Conflict &Its) { return Its.Loop->Range == Each.Loop->Range; });
    };
    const Position Where = E.P.Source.position(Each.Loop->Range.Begin);
    if (llvm::all_of(Instances, HasIt))
      Calls.push_back(call("acc2cuda_check_conflict",
                           {stringLiteral(Where.Path), std::to_string(Where.Line),
                            stringLiteral(Each.Reason), stringLiteral(Each.Remedy)}) +
                      ";");
  }
  return Calls;
}

} // namespace

void editHostLoops(const Emitter &E, const HostVersion &Version, Edits &Result) {
  for (const HostLoop &Loop : Version.Loops) {
    Lines Before;
    Lines After;
    addCopies(E, Loop.Copies, *Loop.Loop, Before, After, Result);
    if (Loop.Threads && !Loop.Threads->PlainUnless.empty()) {
      Before.push_back(block("if (!(" + withRegion(E, Loop.Threads->PlainUnless) + "))",
                             {E.copyForHost(Loop.Range, {}, Loop.Range.Begin)}) +
                       " else {" + Indent);
      After.push_back(Outdent + std::string("}"));
    }
    if (Loop.Threads && !Loop.Threads->Start.empty())
      Before.push_back(E.spell(Loop.Threads->Start) + ";");
    if (!Before.empty())
      Result.push_back(surround(E, Loop.Range, Before, After));
    if (Loop.Threads)
      Result.push_back(
          {.Range = Loop.Loop->Range,
           .Before = openMpPragma(E, *Loop.Threads) + "\n" + marginOf(E, Loop.Loop->Range)});
  }
}

RegionText emitRegion(Emitter &E, llvm::ArrayRef<Instance> Instances) {
  const ConstructPlan &Plan = *Instances.front().Plan;
  const Stmt &S = *Plan.Construct;
  const Directive &D = *S.Pragma;
  RegionText Result;
  Lines Before;
  Lines After;
  Lines Launches = Plan.IsCompared ? beginComparison(E, Plan) : conflictReports(E, Instances);
  if (E.Options.ForDevice)
    llvm::append_range(Launches, launchesOfAll(E, Instances, Result));
  if (Plan.IsCompared)
    llvm::append_range(Launches, describeData(E, Instances));
  addCopies(E, Plan.Fallback.Copies, *S.Children.front(), Before, After, Result.InFile);

  std::string Opening = "{ " + E.commentOn(D) + Indent;
  std::string Closing = Outdent + "\n}";
  const auto HasCheck = [](const HostLoop &Loop) {
    return Loop.Threads && !(Loop.Threads->Condition.empty() && Loop.Threads->PlainUnless.empty());
  };
  if (E.Options.ForDevice || llvm::any_of(Plan.Fallback.Loops, HasCheck))
    Opening += lines(beginRegion(E, D));
  if (E.Options.ForDevice) {
    Opening += "\n" + block("if (" + E.region() + ".on_device)", Launches) +
               (Plan.IsCompared ? "\nif (acc2cuda_host_turn(&" + E.region() + ")) {" : " else {") +
               Indent;
    Closing += Closing;
  }
  const std::string Margin = marginOf(E, S.Range);
  Result.InFile.push_back({.Range = S.Range, .After = continued(lines(After) + Closing, Margin)});
  Result.InFile.push_back(
      {.Range = D.Range,
       .Replacement = Realign + Margin + continued(Opening + lines(Before), Margin)});
  editHostLoops(E, Plan.Fallback, Result.InFile);
  return Result;
}

} // namespace acc2cuda
