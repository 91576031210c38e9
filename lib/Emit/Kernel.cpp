// Writes one kernel, and the host's statements that launch it.

#include "Emitter.h"

#include "llvm/Support/Path.h"

namespace acc2cuda {
namespace {

void addWords(llvm::StringRef Text, llvm::StringSet<> &Words) {
  const auto IsLetter = [](char C) { return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C); };
  while (!(Text = Text.drop_until(IsLetter)).empty()) {
    Words.insert(Text.take_while(IsLetter));
    Text = Text.drop_while(IsLetter);
  }
}

std::string templateHeader(llvm::ArrayRef<TemplateParameter> Parameters) {
  Lines Declarations;
  for (const TemplateParameter &Each : Parameters)
    Declarations.push_back(Each.Declaration);
  return "template <" + llvm::join(Declarations, ", ") + ">\n";
}

std::string templateArguments(llvm::ArrayRef<TemplateParameter> Parameters) {
  Lines Arguments;
  for (const TemplateParameter &Each : Parameters)
    Arguments.push_back(Each.Argument);
  return Arguments.empty() ? "" : "<" + llvm::join(Arguments, ", ") + ">";
}

class KernelWriter {
public:
  KernelWriter(Emitter &E, const Home &Place, const ConstructPlan &Region, const Kernel &K,
               const std::string &Suffix = "")
      : E(E), Place(Place), Region(Region), K(K),
        Name(E.kernelName(Place, K.Range.Begin) + E.Variant + Suffix), Given(signatureOf(E, K)) {}

  KernelText run() {
    const Lines Body = body();
    Result.Launch = unchecked(declareShape(E, K, Given));
    if (!E.P.IsCxx)
      writeForC(Body);
    else if (needsMember())
      writeMember(Body);
    else
      writeFunction(Body);
    return std::move(Result);
  }

private:
  /// Hides from -acc-check the reads of statements that have no counterpart in the user's code.
  Lines unchecked(Lines Statements) const {
    if (E.Options.Checks) {
      Statements.insert(Statements.begin(), "acc2cuda_check_ignore(1);");
      Statements.emplace_back("acc2cuda_check_ignore(0);");
    }
    return Statements;
  }

  Edits renames() const {
    Edits Renames;
    for (const Reduction &Each : K.Reductions)
      for (const TokenRange Mention : Each.Mentions)
        Renames.push_back({.Range = Mention, .Replacement = Each.Copy.Var->Name});
    forEachMention(K.Statements, [&](const Expr &Mention) {
      const Variable &V = *Mention.Var;
      if (V.Where == Storage::Global && !V.IsDeviceConstant && !Mention.Range.empty() &&
          llvm::StringRef(E.P.Source.spell(Mention.Range)).trim("() ") != V.Name &&
          !(Mention.Range.End == Mention.Range.Begin + 1 &&
            E.P.Source.Tokens[Mention.Range.Begin].Text == V.Name))
        Renames.push_back({.Range = Mention.Range, .Replacement = V.Name});
    });
    return Renames;
  }

  /// The function's own types and constants that the kernel names, directly or through each other.
  Lines localDeclarations() {
    std::vector<const LocalDeclaration *> Needed;
    llvm::StringSet<> Declared;
    for (const Argument &Each : Given.Arguments)
      Declared.insert(Each.Name);
    for (const LocalDeclaration &Local : llvm::reverse(Place.Locals)) {
      const auto IsWanted = [&](const std::string &Each) {
        return Words.contains(Each) && !Declared.contains(Each);
      };
      if (!Local.Scope.contains(K.Range.Begin) ||
          (!Local.Names.empty() && llvm::none_of(Local.Names, IsWanted)))
        continue;
      Needed.push_back(&Local);
      if (!Local.Prefix.empty())
        Declared.insert_range(Local.Names);
      addWords(Local.Prefix, Words);
      addWordsOf(Local.Range);
    }
    Lines Result;
    for (const LocalDeclaration *Local : llvm::reverse(Needed))
      Result.push_back(Local->Prefix + E.copyForDevice(Local->Range, {}, Place.Top) + ";");
    return Result;
  }

  void addWordsOf(TokenRange Range) {
    for (TokenIndex Index = Range.Begin; Index < Range.End; ++Index)
      if (E.P.Source.Tokens[Index].Kind == TokenKind::Word)
        Words.insert(E.P.Source.Tokens[Index].Text);
  }

  /// Stores the last values of a nest's indices, and of the privates of its last iteration.
  Lines lastValues(llvm::ArrayRef<const LoopPlan *> Loops, const Edits &Renames) {
    Lines Stores;
    if (Loops.empty()) {
      for (const Variable *V : K.LastValues)
        if (!isIndex(*V))
          Stores.push_back(resultName(E, *V) + " = " + V->Name + ";");
      return Stores;
    }
    const Partition &Spread = Loops.front()->Spread;
    const Variable &Index = *Spread.Loops.front().Index;
    const std::string Range = E.name(Index.Name + "_range");
    Stores.push_back("const auto " + Range + " = " +
                     rangeOf(E, Spread.Loops.front(), Renames, Place.Top) + ";");
    if (llvm::is_contained(K.LastValues, &Index))
      Stores.push_back("if (" + E.onAxes("leader", Spread.Along) + "())\n  " +
                       resultName(E, Index) + " = " + E.library("value_after") + "(" + Range +
                       ");");
    if (const Lines Inner = lastValues(Loops.drop_front(), Renames); !Inner.empty())
      Stores.push_back(
          block("if (" + E.onAxes("runs_last", Spread.Along) + "(" + Range + "))", Inner));
    return Stores.size() > 1 ? Stores : Lines();
  }

  bool isIndex(const Variable &V) const {
    return llvm::any_of(K.Body.Loops, [&](const LoopPlan &Loop) {
      return !Loop.Spread.Loops.empty() && Loop.Spread.Loops.front().Index == &V;
    });
  }

  Lines epilogue(const Edits &Renames) {
    std::vector<const LoopPlan *> Spread;
    for (const LoopPlan &Loop : K.Body.Loops)
      if (!Loop.Spread.Loops.empty())
        Spread.push_back(&Loop);
    Lines Result = K.LastValues.empty() ? Lines() : lastValues(Spread, Renames);
    for (const StagedArray &Each : K.Gathered)
      Result.push_back(gatheredName(E, *Each.Var) + ".flush();");
    Lines Arguments{E.name("workspace")};
    for (const Reduction &Each : K.Reductions) {
      const Variable &V = *Each.Copy.Var;
      const std::string Tag = operatorTag(E, Each.Operator);
      for (const auto [Part, Target] :
           llvm::zip(partsOf(E, Each, V.Name), partsOf(E, Each, resultName(E, V)))) {
        if (Each.IsGangWide)
          Result.push_back(E.onAxes("split", axis::Block, Tag) + "(" + Part + ");");
        Arguments.push_back(E.library("into") + "<" + Tag + ">(" + Target + ", " + Part + ")");
      }
    }
    if (!K.Reductions.empty())
      Result.push_back(call(E.library("reduce_gangs"), Arguments) + ";");
    return Result;
  }

  Lines body() {
    Lines Setup;
    for (const Argument &Each : Given.Arguments)
      if (!Each.Binding.empty())
        Setup.push_back(Each.Binding);
    llvm::append_range(Setup, exposure(E, K.Body));
    for (const PrivateCopy &Copy : K.Privates)
      llvm::append_range(Setup, declarePrivate(E, Copy, K.Body, K.Range.Begin));
    for (const Variable *V : K.LastValues)
      if (!isIndex(*V))
        llvm::append_range(
            Setup, unchecked({V->OnDevice.declare(V->Name) + " = " + resultName(E, *V) + ";"}));
    for (const Reduction &Each : K.Reductions)
      llvm::append_range(Setup, declareAccumulator(E, Each, K.Body, K.Range.Begin));

    llvm::append_range(Setup, declareGathered(E, K));

    const Edits Renames = renames();
    Edits Changes = K.Batched ? batchEdits(E, K, Renames, Place.Top) : Edits();
    llvm::append_range(Changes, deviceBodyEdits(E, K.Body, K.Range.Begin, Renames, Place.Top));
    TokenRange Range = K.Range;
    if (K.InitialisesTemporary)
      Range.Begin = *K.Statements.front()->Declarators.front().Var->Declared;
    for (const TextEdit &Change : Changes)
      addWords(Change.Before + " " + Change.Replacement.value_or(""), Words);
    addWords(llvm::join(Setup, " "), Words);
    addWordsOf(K.Range);

    Lines Result = localDeclarations();
    llvm::append_range(Result, Setup);
    Result.push_back(E.copyForDevice(Range, std::move(Changes), Place.Top));
    llvm::append_range(Result, epilogue(Renames));
    return Result;
  }

  std::string heading() const {
    const Directive &D = *Region.Construct->Pragma;
    const Position Where = E.P.Source.position(D.Range.Begin);
    const std::string First =
        comment(llvm::sys::path::filename(Where.Path).str() + ":" + std::to_string(Where.Line) +
                ": #pragma acc " + E.P.Source.spell({D.Range.Begin + 1, D.Range.End}));
    std::string Text = "//" + llvm::StringRef(First).drop_front(2).drop_back(3).rtrim('\\').str();
    for (const std::string &Line : describeSchedule(K))
      Text += "\n//   " + Line;
    return Text + "\n";
  }

  Lines parameters() const {
    Lines Result;
    for (const Argument &Each : Given.Arguments)
      Result.push_back(Each.Type.declare((Each.IsRestrict ? "__restrict__ " : "") + Each.Name));
    return Result;
  }

  std::string declaration(const Lines &Parameters) const {
    return origin(E.P.Source, Region.Construct->Range.Begin) +
           call("static __global__ void __launch_bounds__(" + std::to_string(K.Launch.MaxThreads) +
                    ")\n" + Name,
                Parameters);
  }

  void addLaunch(const std::string &Function, Lines Arguments) {
    Arguments.insert(Arguments.begin(),
                     {E.region(), stringLiteral(Name), Function, E.name("shape")});
    for (const Argument &Each : Given.Arguments)
      Arguments.push_back(Each.Value);
    Result.Launch.push_back(call(E.library("launch"), Arguments) + ";");
  }

  void addAbove(const std::string &Text) {
    Result.InFile.push_back(
        {.Range = {Place.Top, Place.Top}, .Before = Text + "\n", .IsAbove = true});
  }

  void writeForC(const Lines &Body) {
    const std::string Launcher = "launch_" + Name + "_" + E.Fingerprint;
    Lines Parameters{"acc2cuda_region *" + E.region(), "acc2cuda_shape " + E.name("shape")};
    Lines Types{"acc2cuda_region *", "acc2cuda_shape"};
    Lines Forwarded{E.region(), stringLiteral(Name), Name, E.name("shape")};
    Lines Values{"&" + E.region(), E.name("shape")};
    for (const Argument &Each : Given.Arguments) {
      for (const auto [Type, Own] : llvm::zip(Each.LauncherTypes, Each.LauncherNames))
        Parameters.push_back(Spelling{Type, ""}.declare(Own));
      llvm::append_range(Types, Each.LauncherTypes);
      Forwarded.push_back(Each.Forwarded);
      Values.push_back(Each.Value);
    }
    Result.Separate = heading() + block(declaration(parameters()), Body) + "\n\n" +
                      block(call("extern \"C\" void " + Launcher, Parameters),
                            {call(E.library("launch"), Forwarded) + ";"}) +
                      "\n\n";
    addAbove(call("void " + Launcher, Types) + ";");
    Result.Launch.push_back(call(Launcher, Values) + ";");
  }

  /// The deduced types, then the function's own template parameters, which may end in a pack.
  std::vector<TemplateParameter> templateParameters(bool WithClass) const {
    std::vector<TemplateParameter> All = Given.DeducedTypes;
    if (WithClass && Place.Class)
      for (const std::vector<TemplateParameter> &List : Place.Class->TemplateParameters)
        llvm::copy_if(List, std::back_inserter(All),
                      [](const TemplateParameter &Each) { return !Each.Argument.empty(); });
    llvm::append_range(All, Place.TemplateParameters);
    return All;
  }

  void writeFunction(const Lines &Body) {
    const std::vector<TemplateParameter> Parameters = templateParameters(true);
    addAbove(Place.Open + heading() + (Parameters.empty() ? "" : templateHeader(Parameters)) +
             block(declaration(parameters()), Body) + "\n" + Place.Close);
    addLaunch(Name + templateArguments(Parameters), {});
  }

  bool needsMember() {
    if (!Place.Class)
      return false;
    for (const Argument &Each : Given.Arguments)
      addWords(Each.Type.declare(""), Words);
    const auto IsMember = [&](const std::string &Word) {
      return Words.contains(Word) && llvm::none_of(Given.Arguments, [&](const Argument &Each) {
               return Each.Name == Word;
             });
    };
    return Place.Class->DefinesFunction || Given.UsesThis ||
           llvm::any_of(Place.Class->MemberNames, IsMember);
  }

  /// The body becomes a member of the class, so that it sees all that the function sees. The kernel
  /// only calls it.
  void writeMember(const Lines &Body) {
    const OwningClass &Class = *Place.Class;
    const std::vector<TemplateParameter> Own = templateParameters(false);
    const std::string Member = Name + "_body";
    const std::string Head = (Own.empty() ? "" : templateHeader(Own));
    const std::string Tail = Given.UsesThis && Class.ThisIsConst ? " const" : "";
    const std::string InClass = Head +
                                call(std::string(Given.UsesThis ? "" : "static ") +
                                         "__device__ __forceinline__ void " + Member,
                                     parameters()) +
                                Tail;
    Result.InFile.push_back(
        {.Range = {Class.ClosingBrace, Class.ClosingBrace},
         .Before = "\npublic:" + Indent + "\n" +
                   (Class.DefinesFunction ? heading() + block(InClass, Body) : InClass + ";") +
                   Outdent + "\n"});
    if (!Class.DefinesFunction) {
      std::string Headers;
      for (const std::vector<TemplateParameter> &List : Class.TemplateParameters)
        Headers += templateHeader(List);
      addAbove(heading() + Headers + Head +
               block(call("__device__ __forceinline__ void " + Class.QualifiedName + "::" + Member,
                          parameters()) +
                         Tail,
                     Body) +
               "\n");
    }

    const std::string Self = E.name("Self");
    const std::string Object = E.name("self");
    std::vector<TemplateParameter> Types{
        {"class " + Self, (Tail.empty() ? "" : "const ") + Class.Name}};
    Lines Parameters;
    Lines Names;
    if (Given.UsesThis)
      Parameters.push_back(Self + " *" + Object);
    for (const Argument &Each : Given.Arguments) {
      const std::string Type = E.name(Each.Name + "_as");
      std::string OnHost = Each.Type.declare("");
      for (const TemplateParameter &Deduced : Given.DeducedTypes)
        if (const size_t At = OnHost.find(Deduced.Declaration.substr(6)); At != std::string::npos)
          OnHost.replace(At, Deduced.Declaration.size() - 6, Deduced.Argument);
      Types.push_back({"class " + Type, OnHost});
      Parameters.push_back(Type + " " + Each.Name);
      Names.push_back(Each.Name);
    }
    std::vector<TemplateParameter> Inner = Own;
    for (size_t Index = 0; Index < Given.DeducedTypes.size(); ++Index)
      Inner[Index].Argument = Inner[Index].Declaration.substr(6);
    llvm::append_range(Types, Own);
    const std::string Callee = (Given.UsesThis ? Object + "->" : Self + "::") +
                               (Own.empty() ? "" : "template ") + Member + templateArguments(Inner);
    addAbove(Place.Open + heading() + templateHeader(Types) +
             block(declaration(Parameters), {call(Callee, Names) + ";"}) + "\n" + Place.Close);
    addLaunch(Name + templateArguments(Types),
              Given.UsesThis ? Lines{"ACC2CUDA_DEVICE(" + E.region() + ", this)"} : Lines());
  }

  Emitter &E;
  const Home &Place;
  const ConstructPlan &Region;
  const Kernel &K;
  const std::string Name;
  const Signature Given;
  /// Every word that the kernel's text may hold.
  llvm::StringSet<> Words;
  KernelText Result;
};

} // namespace

KernelText emitKernel(Emitter &E, const Home &Place, const ConstructPlan &Region, const Kernel &K) {
  if (!K.Batched && !K.IfSeparate)
    return KernelWriter(E, Place, Region, K).run();
  Kernel Plain = K;
  Plain.Batched.reset();
  KernelText Result = KernelWriter(E, Place, Region, Plain).run();

  Kernel Faster = K;
  std::string Test;
  if (K.IfSeparate) {
    Faster.Restricted = K.IfSeparate->Restricted;
    Test = "if (" + withRegion(E, K.IfSeparate->Condition) + ")";
  } else {
    std::vector<AxisRequest> &Grid = Faster.Launch.Grid;
    for (AxisRequest &Request : Grid)
      Request = {.Trips = "(" + Request.Trips + " + " + std::to_string(BatchSize - 1) + ") / " +
                          std::to_string(BatchSize),
                 .Threads = "16"};
    Test =
        call("if (acc2cuda_fills_device", {"&" + E.region(), Grid[0].Trips, Grid[1].Trips}) + ")";
  }
  const KernelText Second =
      KernelWriter(E, Place, Region, Faster, K.Batched ? "_batched" : "_separate").run();
  llvm::append_range(Result.InFile, Second.InFile);
  Result.Separate += Second.Separate;
  Result.Launch = {block(Test, Second.Launch) + block(" else", Result.Launch)};
  return Result;
}

} // namespace acc2cuda
