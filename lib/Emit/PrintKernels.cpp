// Defines one kernel where C, a function or a class needs it, and writes its launch.

#include "LocalDeclarations.h"
#include "acc2cuda/IR/Describe.h"

#include "llvm/Support/Path.h"

namespace acc2cuda {
namespace {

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
  KernelWriter(const Printer &W, const Node &Kernel)
      : W(W.within(Kernel)), E(W.E), Kernel(Kernel), K(Kernel.get<op::Kernel>()), Place(*K.Place),
        Name(E.kernelName(Place, K.Root->Range.Begin) + K.Suffix), Given(signatureOf(E, Kernel)) {}

  Lines run() {
    llvm::StringSet<> Words;
    const Lines Body = body(Words);
    Launch = unchecked(E, declareShape(E, Kernel, Given));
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
    return withLocalDeclarations(E, K, Given, Words, std::move(Result));
  }

  std::string heading() const {
    const Directive &D = *K.Construct->Pragma;
    const Position Where = E.P.Source.position(D.Range.Begin);
    const std::string First =
        comment(llvm::sys::path::filename(Where.Path).str() + ":" + std::to_string(Where.Line) +
                ": #pragma acc " + E.P.Source.spell({D.Range.Begin + 1, D.Range.End}));
    std::string Text = "//" + llvm::StringRef(First).drop_front(2).drop_back(3).rtrim('\\').str();
    for (const std::string &Line : describeSchedule(Kernel))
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
    // Asking for one resident block frees the registers that an unrolled loop's loads need.
    const char *Blocks = contains<op::Unroll>(Kernel) ? ", 1" : "";
    return origin(E.P.Source, K.Construct->Range.Begin) +
           call("static __global__ void __launch_bounds__(" + std::to_string(K.Shape.MaxThreads) +
                    Blocks + ")\n" + Name,
                Parameters);
  }

  void addLaunch(const std::string &Function, Lines Arguments) {
    Arguments.insert(Arguments.begin(),
                     {E.region(), stringLiteral(Name), Function, E.name("shape")});
    for (const Argument &Each : Given.Arguments)
      Arguments.push_back(Each.Value);
    Launch.push_back(call(E.library("launch"), Arguments) + ";");
  }

  void addAbove(const std::string &Text) {
    W.Defined.InFile.push_back(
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
    W.Defined.Separate += heading() + block(declaration(parameters()), Body) + "\n\n" +
                          block(call("extern \"C\" void " + Launcher, Parameters),
                                {call(E.library("launch"), Forwarded) + ";"}) +
                          "\n\n";
    addAbove(call("void " + Launcher, Types) + ";");
    Launch.push_back(call(Launcher, Values) + ";");
  }

  /// The deduced types, then the function's own template parameters, which may end in a pack.
  std::vector<TemplateParameter> templateParameters(bool WithClass) const {
    std::vector<TemplateParameter> All;
    for (const DeducedType &Each : Given.DeducedTypes)
      All.push_back({"class " + Each.Name, Each.OnHost});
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
      for (const DeducedType &Deduced : Given.DeducedTypes)
        if (const size_t At = OnHost.find(Deduced.Name); At != std::string::npos)
          OnHost.replace(At, Deduced.Name.size(), Deduced.OnHost);
      Types.push_back({"class " + Type, OnHost});
      Parameters.push_back(Type + " " + Each.Name);
      Names.push_back(Each.Name);
    }
    std::vector<TemplateParameter> Inner = Own;
    for (const auto [Parameter, Deduced] : llvm::zip(Inner, Given.DeducedTypes))
      Parameter.Argument = Deduced.Name;
    llvm::append_range(Types, Own);
    const std::string Callee = (Given.UsesThis ? Object + "->" : Self + "::") +
                               (Own.empty() ? "" : "template ") + Member + templateArguments(Inner);
    addAbove(Place.Open + heading() + templateHeader(Types) +
             block(declaration(Parameters), {call(Callee, Names) + ";"}) + "\n" + Place.Close);
    addLaunch(Name + templateArguments(Types),
              Given.UsesThis ? Lines{"ACC2CUDA_DEVICE(" + E.region() + ", this)"} : Lines());
  }

  Printer W;
  Emitter &E;
  const Node &Kernel;
  const op::Kernel &K;
  const FunctionScope &Place;
  const std::string Name;
  const Signature Given;
  Lines Launch;
};

} // namespace

Lines print(const Printer &W, const op::Launch &, const Node &N) { return W.linesOfChildren(N); }

Lines print(const Printer &W, const op::Kernel &, const Node &N) {
  return KernelWriter(W, N).run();
}

} // namespace acc2cuda
