// Defines one kernel where C, a function or a class needs it, and prints its launch.

#include "LocalDeclarations.h"
#include "acc2cuda/Analysis/ThreadIndices.h"
#include "acc2cuda/IR/Describe.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Path.h"

namespace acc2cuda {
namespace {

class KernelWriter {
public:
  KernelWriter(const Printer &W, const Node &Kernel)
      : W(W.within(Kernel)), E(W.E), L(*W.Launch), Kernel(Kernel), K(Kernel.get<op::Kernel>()),
        Place(*K.Place), Name(E.kernelName(Place, K.Root->Range.Begin) + K.Suffix),
        Given(signatureOf(E, L, Kernel)) {}

  Lines run() {
    llvm::StringSet<> Words;
    const Lines Body = body(Words);
    Launch = unchecked(E, declareShape());
    if (!E.P.IsCxx)
      writeForC(Body);
    else if (needsMember(std::move(Words)))
      writeMember(Body);
    else
      writeFunction(Body);
    return std::move(Launch);
  }

private:
  /// Words gains every word that it may hold.
  Lines body(llvm::StringSet<> &Words) {
    Lines Result;
    for (const Argument &Each : Given.Arguments)
      if (!Each.Binding.empty())
        Result.push_back(Each.Binding);
    addWords(llvm::join(Result, " "), Words);
    for (TokenIndex At = K.Root->Range.Begin; At < K.Root->Range.End; ++At)
      if (E.P.Source.Tokens[At].Kind == TokenKind::Word)
        Words.insert(E.P.Source.Tokens[At].Text);
    W.Words = &Words;
    llvm::append_range(Result, W.linesOfChildren(Kernel.Children.front()));
    Result = withLocalDeclarations(E, K, Given, Words, std::move(Result));
    for (const Argument &Each : Given.Arguments)
      if (!Each.Pack.empty())
        Result = {block(Each.Name + ".apply([&](auto &&..." + Each.Pack + ")", Result) + ");"};
    return Result;
  }

  /// Threads that work together need a power of two.
  bool takesAnyLanes() const {
    bool AreApart = !K.Shape.Synchronises;
    walk(Kernel, [&](const Node &N) {
      return AreApart = AreApart && N.is<op::Kernel, op::Sequence, op::UserCode, op::Block,
                                         op::Loop, op::Declare, op::Atomic>();
    });
    return AreApart;
  }

  Lines declareShape() {
    const LaunchShape &Shape = K.Shape;
    const auto Add = [&](Lines &To, llvm::StringRef Setting, const HostExpr &Value,
                         const HostExpr &Default = {}) {
      if (Value != Default)
        To.push_back(E.library(Setting) + "(" +
                     (Setting == "only_if" ? L.test(Value) : L.spell(Value)) + ")");
    };
    Lines Arguments{E.region()};
    for (const AxisRequest &Request : Shape.Grid) {
      Lines Axis{Request.Trips.empty() ? "ACC2CUDA_UNKNOWN_TRIPS" : L.spell(Request.Trips)};
      Add(Axis, "with_blocks", Request.Blocks);
      Add(Axis, Shape.IsNest ? "with_threads" : "per_gang", Request.Threads);
      Add(Axis, "only_if", Request.Condition);
      Arguments.push_back(E.library("along") + "(" + llvm::join(Axis, ", ") + ")");
    }
    Add(Arguments, "with_workers", Shape.Workers, 1);
    Add(Arguments, "with_lanes", Shape.Lanes, 1);
    Add(Arguments, "thread_limit", Shape.MaxThreads, 256);
    Add(Arguments, "gang_bytes", Given.BytesPerGang);
    Add(Arguments, "thread_bytes", Given.BytesPerThread);
    Add(Arguments, "with_turns", Shape.Turns, 0);
    Add(Arguments, "shared_bytes", Shape.SharedBytes);
    if (!Given.Preparation.empty())
      Arguments.push_back(E.library("shared_bytes") + "(" + E.name("shared") + ")");
    if (contains<op::ReduceGangs, op::FlushArray>(Kernel))
      Arguments.push_back(E.library("reducing()"));
    if (llvm::any_of(opsOf<op::Loop>(Kernel), std::mem_fn(&op::Loop::IsCovered)))
      Arguments.push_back(E.library("covering()"));
    if (Shape.Synchronises)
      Arguments.push_back(E.library("synchronising()"));
    if (!Shape.IsNest && asksForThreadIndex(E.P, *K.Root))
      Arguments.push_back(E.library(takesAnyLanes() ? "exact_lanes()" : "asking_index()"));
    if (const DeviceNeeds &Needs = E.P.Device.Needs;
        Needs.WithWorkArrays.contains(K.Construct->Pragma) ||
        Needs.WithImports.contains(K.Construct->Pragma))
      Arguments.push_back(E.library("calling_routines()"));
    Add(Arguments, "only_if", Shape.ThreadCondition);
    Lines Result = Given.Preparation;
    if (!Shape.RowLanes.empty())
      Result.push_back("const int " + E.name("lanes") + " = " + L.spell(Shape.RowLanes) + ";");
    const std::string Chooser = Shape.Segments
                                    ? E.onAxes("segmented_shape", Shape.Segments->Lanes)
                                    : E.library(Shape.IsNest ? "nest_shape" : "gang_shape");
    Result.push_back(call("const auto " + E.name("shape") + " = " + Chooser, Arguments) + ";");
    return Result;
  }

  std::string define(const std::string &Head, const Lines &Body) const {
    return defineFunction(E, &K, Head, Body);
  }

  std::string heading() const {
    std::string Text = directiveLine(E, K);
    for (const std::string &Line : describeSchedule(Kernel))
      Text += "\n//   " + Line;
    return Text + "\n";
  }

  std::string defineKernel(const Lines &Parameters, const Lines &Body) const {
    return define(declaration(Parameters), kernelBody(E, Body));
  }

  Lines parameters() const {
    Lines Result;
    for (const Argument &Each : Given.Arguments)
      Result.push_back(Each.Type.declare((Each.IsRestrict ? "__restrict__ " : "") + Each.Name));
    return Result;
  }

  std::string declaration(const Lines &Parameters) const {
    const std::string Blocks =
        K.Shape.MinBlocks != 0 ? ", " + std::to_string(K.Shape.MinBlocks) : "";
    return call("static __global__ void __launch_bounds__(" + std::to_string(K.Shape.MaxThreads) +
                    Blocks + ")\n" + Name,
                Parameters);
  }

  void addLaunch(const std::string &Function, Lines Arguments) {
    const std::optional<Segmentation> &Segments = K.Shape.Segments;
    const std::string Phase = E.name("phase");
    Arguments.insert(Arguments.begin(), {E.region(), stringLiteral(Name), Function,
                                         Segments ? Phase + ".shape" : E.name("shape")});
    for (const Argument &Each : Given.Arguments)
      Arguments.push_back(Each.Value);
    Launch.push_back(call(E.library("launch"), Arguments) + ";");
    if (!Segments)
      return;
    const Lines Counts{E.region(), E.name("shape"),
                       L.spell(host::labelled("loops", Segments->Loops)),
                       L.spell(host::labelled("variables", Segments->Variables)),
                       comment("more after") + (Segments->HasTail ? " true" : " false")};
    Launch.back() = block(
        call("for (const auto " + Phase + " : " + E.onAxes("phases", Segments->Lanes), Counts) +
            ")",
        {Launch.back()});
  }

  void addAbove(const std::string &Text) {
    W.Defined.InFile.push_back(
        {.Range = {Place.Top, Place.Top}, .Before = Text + "\n", .IsAbove = true});
  }

  void writeForC(const Lines &Body) {
    W.Defined.Separate += heading() + defineKernel(parameters(), Body) + "\n\n";
    addLaunch(Name, {});
  }

  /// The deduced types, then the function's own template parameters, which may end in a pack. The
  /// arguments are the launcher's.
  std::vector<TemplateParameter> templateParameters(bool WithClass) const {
    std::vector<TemplateParameter> Own;
    if (WithClass && Place.Class)
      for (const std::vector<TemplateParameter> &List : Place.Class->TemplateParameters)
        llvm::copy_if(List, std::back_inserter(Own),
                      [](const TemplateParameter &Each) { return !Each.Argument.empty(); });
    llvm::append_range(Own, Place.TemplateParameters);
    L.inherit(Own);
    std::vector<TemplateParameter> All;
    for (const DeducedType &Each : Given.DeducedTypes)
      All.push_back({"class " + Each.Name, L.passType(Each.Name, Each.OnHost)});
    llvm::append_range(All, Own);
    return All;
  }

  void writeFunction(const Lines &Body) {
    const std::vector<TemplateParameter> Parameters = templateParameters(true);
    addAbove(Place.Open + heading() + (Parameters.empty() ? "" : templateHeader(Parameters)) +
             defineKernel(parameters(), Body) + "\n" + Place.Close);
    addLaunch(Name + templateArguments(Parameters), {});
  }

  bool needsMember(llvm::StringSet<> Words) const {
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
           llvm::any_of(*Place.Class->MemberNames, IsMember);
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
    W.Defined.InFile.push_back(
        {.Range = {Class.ClosingBrace, Class.ClosingBrace},
         .Before = "\npublic:" + Indent + "\n" +
                   (Class.DefinesFunction ? heading() + define(InClass, Body) : InClass + ";") +
                   Outdent + "\n"});
    if (!Class.DefinesFunction) {
      std::string Headers;
      for (const std::vector<TemplateParameter> &List : Class.TemplateParameters)
        Headers += templateHeader(List);
      addAbove(heading() + Headers + Head +
               define(call("__device__ __forceinline__ void " + Class.QualifiedName + "::" + Member,
                           parameters()) +
                          Tail,
                      Body) +
               "\n");
    }

    const std::string Self = E.name("Self");
    const std::string Object = E.name("self");
    std::vector<TemplateParameter> Types{
        {"class " + Self, L.passType(Self, (Tail.empty() ? "" : "const ") + Class.Name)}};
    Lines Parameters;
    Lines Names;
    if (Given.UsesThis)
      Parameters.push_back(Self + " *" + Object);
    for (const Argument &Each : Given.Arguments) {
      const std::string Type = E.name(Each.Name + "_as");
      const std::string Spelt = Each.Type.declare("");
      Types.push_back({"class " + Type, Each.IsDeduced ? Spelt : L.passType(Type, Spelt)});
      Parameters.push_back(Type + " " + Each.Name);
      Names.push_back(Each.Name);
    }
    llvm::append_range(Types, Own);
    const std::string Callee = (Given.UsesThis ? Object + "->" : Self + "::") +
                               (Own.empty() ? "" : "template ") + Member + templateArguments(Own);
    addAbove(Place.Open + heading() + templateHeader(Types) +
             defineKernel(Parameters, {call(Callee, Names) + ";"}) + "\n" + Place.Close);
    Lines This;
    if (Given.UsesThis)
      This = {E.library("mapped") + "(" + E.region() + ", \"this\", " +
              L.pass(Object, {"", {"const volatile void *", ""}}, "this") + ")"};
    addLaunch(Name + templateArguments(Types), This);
  }

  Printer W;
  Emitter &E;
  Launcher &L;
  const Node &Kernel;
  const op::Kernel &K;
  const FunctionScope &Place;
  const std::string Name;
  const Signature Given;
  Lines Launch;
};

} // namespace

Lines kernelBody(const Emitter &E, Lines Body) {
  if (E.P.Device.IsForClang)
    Body.insert(Body.begin(), "ACC2CUDA_ONLY_ON_DEVICE;");
  return Body;
}

std::string directiveLine(const Emitter &E, const op::Kernel &K) {
  const Directive &D = *K.Construct->Pragma;
  const Position Where = E.P.Source.position(D.Range.Begin);
  const std::string Text =
      comment(llvm::sys::path::filename(Where.Path).str() + ":" + std::to_string(Where.Line) +
              ": #pragma acc " + E.P.Source.spell({D.Range.Begin + 1, D.Range.End}));
  return "//" + llvm::StringRef(Text).drop_front(2).drop_back(3).rtrim('\\').str();
}

std::string defineFunction(const Emitter &E, llvm::ArrayRef<const op::Kernel *> Kernels,
                           const std::string &Head, const Lines &Body) {
  const SourceText &Source = E.P.Source;
  const auto IsLineNumber = [&](TokenIndex At) {
    const Token &Next = Source.Tokens[At];
    return Next.Expansion && Next.Kind == TokenKind::Number &&
           Next.Text ==
               std::to_string(Source.presumed(Next.Place.File, Source.position(At).Line).Line);
  };
  const auto NamesItsLine = [&](const op::Kernel *K) {
    return llvm::any_of(llvm::seq(K->Root->Range.Begin, K->Root->Range.End), IsLineNumber);
  };
  if (E.Options.Lines == LineMarkers::ForReader && llvm::none_of(Kernels, NamesItsLine))
    return withOneMarker(block(Head, Body));
  return origin(Source, Kernels.front()->Construct->Range.Begin) + block(Head, Body);
}

Lines print(const Printer &Outer, const op::Launch &, const Node &N) {
  Launcher L(Outer.E, N);
  Printer W = Outer;
  W.Launch = &L;
  // The user's variables come first among its parameters, and in the kernel's order.
  for (const Node *Kernel : nodesOf<op::Kernel>(N))
    signatureOf(W.E, L, *Kernel);
  // A dump leaves the versions out, but not what they make the launcher take.
  if (Definitions Unused; W.IsShallow)
    Printer{.E = W.E, .Defined = Unused, .Launch = &L}.linesOfChildren(N);
  return {L.define(W.linesOfChildren(N), W.Defined)};
}

Lines print(const Printer &W, const op::Kernel &, const Node &N) {
  return KernelWriter(W, N).run();
}

} // namespace acc2cuda
