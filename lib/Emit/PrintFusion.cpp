// Prints a fused kernel, the function that lists its parts' footprints, and its offer to the
// runtime.

#include "LocalDeclarations.h"

#include "llvm/ADT/Sequence.h"

namespace acc2cuda {
namespace {

using Words = llvm::StringSet<>;

class FusionWriter {
public:
  FusionWriter(const Printer &Outer, const op::Fusion &Op, const Node &N)
      : Outer(Outer), E(Outer.E), Op(Op), Kernels(opsOf<op::Kernel>(N)),
        Place(*std::ranges::max(Kernels, {}, [](const op::Kernel *K) { return K->Place->Top; })
                   ->Place),
        Name(nameOf(*Kernels.front()) + "_fused" +
             (Op.Number > 1 ? std::to_string(Op.Number) : "")) {
    for (const auto [Kernel, Own] : llvm::zip_equal(N.Children, Op.Parts)) {
      Launcher Unused(E, Kernel);
      Parts.push_back({Kernel, Own, signatureOf(E, Unused, Kernel).Arguments});
    }
    for (const FusedParameter &Each : Op.Parameters) {
      const Parameter &Given = Kernels[Each.Part]->Parameters[Each.Index];
      Argument &Added = Fused.Arguments.emplace_back(Parts[Each.Part].Arguments[Each.Index]);
      if (Each.IsMadeUp && !Given.IsResult && Given.How != Passing::Guard)
        Added.Name = E.name(Each.Name);
      Added.IsRestrict = Given.Var->Ty->Kind == TypeKind::Pointer;
    }
    llvm::append_range(Fused.Arguments, Parts.back().forReductions());
    if (Op.How == op::Fusion::Embedded)
      Fused.Arguments.push_back({E.name("embedding"), {"acc2cuda_embedding", ""}});
  }

  void run() {
    const std::string Text = kernel() + "\n\n" + footprints() + "\n\n" + offer() + "\n";
    if (E.P.IsCxx)
      Outer.Defined.InFile.push_back({.Range = {Place.Top, Place.Top},
                                      .Before = Place.Open + Text + Place.Close + "\n",
                                      .IsAbove = true});
    else
      Outer.Defined.Separate += Text + "\n";
  }

private:
  struct Part {
    const Node &Kernel;
    const FusedPart &Own;
    std::vector<Argument> Arguments;

    const op::Kernel &op() const { return Kernel.get<op::Kernel>(); }
    const Nodes &steps() const { return Kernel.Children.front().Children; }
    /// Only the last part has any.
    llvm::ArrayRef<Argument> forReductions() const {
      return llvm::ArrayRef(Arguments).drop_front(Own.Parameters.size());
    }
  };

  /// The part whose loops the others share.
  const Part &leader() const { return Parts[Op.How == op::Fusion::Embedded ? 1 : 0]; }

  std::string nameOf(const op::Kernel &K) const {
    return E.kernelName(*K.Place, K.Root->Range.Begin) + K.Suffix;
  }

  /// Used gains the words that it makes up.
  Printer printerFor(const Part &Of, Words &Used) const {
    Printer W = Outer.within(Of.Kernel);
    W.To = Place.Top;
    W.Words = &Used;
    W.IsShallow = false;
    return W;
  }

  void addTokens(TokenRange Range, Words &Used) const {
    for (const TokenIndex At : llvm::seq(Range.Begin, Range.End))
      Used.insert(E.P.Source.Tokens[At].Text);
  }

  /// Empty if V is none of the part's parameters.
  std::string fusedNameOf(const Part &Of, const Variable &V) const {
    for (const auto [Given, Number] : llvm::zip_equal(Of.op().Parameters, Of.Own.Parameters))
      if (Given.Var == &V)
        return Fused.Arguments[Number].Name;
    return "";
  }

  /// In the fused parameters. A footprint's arithmetic wraps, as an address's does.
  std::string spell(const Part &Of, const HostExpr &Value) const {
    return toCode(Value, {"", [&](const HostExpr &Each) {
                            if (Each.Op == HostOp::Saturated)
                              return spell(Of, host::widen(Each.Operands[0]));
                            return Each.Var != nullptr ? fusedNameOf(Of, *Each.Var) : "";
                          }});
  }

  /// A loop's range in the fused parameters.
  std::string rangeFor(const Part &Of, const CountedLoop &Header, const std::string &Dealer,
                       Words &Used) const {
    Node Renamed{op::UserCode{}, Header.Loop->Range};
    for (const Expr *Whole : {Header.First, Header.Bound}) {
      addTokens(Whole->Range, Used);
      walk(*Whole, [&](const Expr &Mention) {
        const std::string Wanted = Mention.Var != nullptr ? fusedNameOf(Of, *Mention.Var) : "";
        if (!Wanted.empty() && Wanted != Mention.Var->Name)
          insert(Renamed, {op::Rename{Wanted, false}, Mention.Range});
        return true;
      });
    }
    return rangeOf(printerFor(Of, Used), Header, Renamed, Dealer);
  }

  /// Body, after the declarations that give the part's own names for the parameters that it uses.
  Lines withAliases(const Part &Of, const Lines &Body, const Words &Own, Words &Used) const {
    Lines Result;
    for (const auto [Given, Number] : llvm::zip(Of.Arguments, Of.Own.Parameters))
      if (const std::string &Source = Fused.Arguments[Number].Name;
          Own.contains(Given.Name) && Given.Name != Source)
        Result.push_back(Given.Type.declare(Given.Name) + " = " + Source + ";");
    addWords(llvm::join(Result, " "), Used);
    Used.insert_range(Own.keys());
    llvm::append_range(Result, Body);
    return Result;
  }

  Lines sideBySide(Words &Used) const {
    Lines Result;
    for (const auto [Number, Each] : llvm::enumerate(Parts)) {
      Words Own;
      addTokens(Each.op().Root->Range, Own);
      const Lines Body = printerFor(Each, Own).linesOfChildren(Each.Kernel.Children.front());
      Result.push_back(directiveLine(E, Each.op()));
      Result.push_back(
          block("if (" + E.library("part_of_block") + "() == " + std::to_string(Number) + ")",
                withAliases(Each, Body, Own, Used)));
    }
    return Result;
  }

  static bool isAroundLoops(const Node &Step) {
    return Step.is<op::DeclareAccumulator, op::ReduceGangs, op::SkipIfCancelled>() ||
           (Step.is<op::LoadFuture>() && Step.get<op::LoadFuture>().IsResult);
  }

  Lines iteration(const Part &Of, Words &Used) const {
    Words Own;
    const Printer W = printerFor(Of, Own);
    const std::vector<const Node *> Loops = nodesOf<op::Loop>(Of.Kernel);
    const Stmt &Code = Loops.back()->get<op::Loop>().body();
    addTokens(Code.Range, Own);
    Lines Body;
    const bool IsEmbedded = &Of < &leader();
    const std::vector<const op::Loop *> Shared = opsOf<op::Loop>(leader().Kernel);
    for (const auto [Level, Its] : llvm::enumerate(opsOf<op::Loop>(Of.Kernel))) {
      const Variable &Index = *Its->Headers[0].Index;
      const std::string Value = IsEmbedded
                                    ? "(" + Index.OnDevice.declare("") + ")" + E.name("iteration") +
                                          "[" + std::to_string(Level) + "]"
                                    : Shared[Level]->Headers[0].Index->Name;
      if (Index.Name != Value && Own.contains(Index.Name))
        Body.push_back(declarationOf(Index) + " = " + Value + ";");
    }
    for (const Node &Step : Of.steps())
      if (Step.Range.empty() && !isAroundLoops(Step))
        llvm::append_range(Body, W.lines(Step));
    Body.push_back(W.text(*Loops.back(), Code.Range));
    Body = withAliases(Of, Body, Own, Used);
    if (!IsEmbedded)
      return {directiveLine(E, Of.op()), Body.size() > 1 ? block("", Body) : Body.front()};
    Used.insert(E.name("embedding"));
    return {directiveLine(E, Of.op()),
            block("if (const " + E.library("Iteration") + "<" + std::to_string(Loops.size()) +
                      "> " + E.name("iteration") + "{" + E.name("embedding") + ", (acc2cuda_int)" +
                      Shared.front()->Headers[0].Index->Name + "})",
                  Body)};
  }

  Lines inOneLoop(Words &Used) const {
    Lines Nest;
    for (const Part &Each : Parts)
      llvm::append_range(Nest, iteration(Each, Used));
    const std::vector<const op::Loop *> Loops = opsOf<op::Loop>(leader().Kernel);
    for (const op::Loop *Loop : llvm::reverse(Loops)) {
      const CountedLoop &Header = Loop->Headers[0];
      const std::string Dealer = E.library("grid_") + "xyz"[std::countr_zero(Loop->Along)];
      addWords(declarationOf(*Header.Index), Used);
      Nest = {block("for (" + declarationOf(*Header.Index) + " : " +
                        rangeFor(leader(), Header, Dealer, Used) + ")",
                    Nest)};
    }
    Lines Result;
    const Part &Last = Parts.back();
    for (const Node &Step : Last.steps())
      if (!Step.Range.empty() || isAroundLoops(Step))
        llvm::append_range(Result, Step.Range.empty() ? printerFor(Last, Used).lines(Step) : Nest);
    return Result;
  }

  /// Those that are not used have no names.
  Lines parameters(const Words &Used, bool MayRestrict) const {
    Lines Result;
    for (const Argument &Each : Fused.Arguments) {
      const std::string Qualifier = MayRestrict && Each.IsRestrict ? "__restrict__ " : "";
      Result.push_back(Each.Type.declare(Used.contains(Each.Name) ? Qualifier + Each.Name : ""));
    }
    return Result;
  }

  std::string kernel() const {
    Words Used;
    const bool IsSideBySide = Op.How == op::Fusion::SideBySide;
    Lines Body = IsSideBySide ? sideBySide(Used) : inOneLoop(Used);
    Body = withLocalDeclarations(E, *Kernels.front(), Fused, Used, std::move(Body));
    const auto Threads = [](const op::Kernel *K) { return K->Shape.MaxThreads; };
    const std::string Head = "static __global__ void __launch_bounds__(" +
                             std::to_string(std::ranges::max(llvm::map_range(Kernels, Threads))) +
                             ")\n" + Name;
    return "// The work of " + std::to_string(Parts.size()) + " launches in a row, " +
           (IsSideBySide ? "side by side" : "in one loop") + ".\n" +
           defineFunction(E, Kernels, call(Head, parameters(Used, true)), kernelBody(E, Body));
  }

  std::string access(const Part &Of, const Footprint &Each, Words &Used) const {
    HostExpr Subscript;
    for (const auto [Stride, Loop] : llvm::zip(Each.Strides, opsOf<op::Loop>(Of.Kernel)))
      if (const HostExpr Counter = host::named(Loop->Headers[0].Index->Name); Stride != 0)
        Subscript =
            host::sum(Subscript, Stride == 1 ? Counter : host::binary(Stride, "*", Counter));
    if (Each.Origin != 0)
      Subscript = host::sum(Subscript, Each.Origin);
    if (Each.Shift != 0)
      Subscript = Subscript.empty()
                      ? Each.Shift
                      : host::binary(Subscript, Each.Shift < 0 ? "-" : "+", std::abs(Each.Shift));
    const std::string Arguments =
        fusedNameOf(Of, *Each.Array) + (Subscript.empty() ? "" : ", " + spell(Of, Subscript));
    addWords(Arguments, Used);
    return E.name("parts") + (Each.IsWrite ? ".writes(" : ".reads(") + Arguments + ");";
  }

  std::string footprints() const {
    const std::string List = E.name("parts");
    Words Used;
    Lines Body;
    for (const Part &Each : Parts) {
      Words Own;
      Lines Accesses;
      for (const Footprint &Touched : Each.Own.Footprints)
        Accesses.push_back(access(Each, Touched, Own));
      Lines Statements{List + ".next_part();"};
      for (const op::Loop *Loop : opsOf<op::Loop>(Each.Kernel)) {
        const std::string &Counter = Loop->Headers[0].Index->Name;
        Statements.push_back((Own.contains(Counter) ? "const auto " + Counter + " = " : "") + List +
                             ".loop(" + withoutOrigins(rangeFor(Each, Loop->Headers[0], "", Used)) +
                             ");");
      }
      Used.insert_range(Own.keys());
      llvm::append_range(Statements, Accesses);
      Body.push_back(block("", Statements));
    }
    Body = withLocalDeclarations(E, *Kernels.front(), Fused, Used, std::move(Body));
    Lines Parameters = parameters(Used, false);
    Parameters.insert(Parameters.begin(), E.library("Footprints") + " &" + List);
    return "// What its parts touch, with each loop counted from 0.\n" +
           withoutOrigins(block(call("static void " + Name + "_footprints", Parameters), Body));
  }

  std::string offer() const {
    static constexpr std::array Arrangements{"InOneLoop", "Embedded", "SideBySide"};
    Lines Arguments{E.library(Arrangements.at(Op.How)), stringLiteral(Name), Name,
                    Name + "_footprints"};
    for (const Part &Each : Parts) {
      Lines Names;
      for (const size_t Number : Each.Own.Parameters)
        Names.push_back(Fused.Arguments[Number].Name);
      for (const Argument &Extra : Each.forReductions())
        Names.push_back(Extra.Name);
      Arguments.push_back(E.library("part") + "(" + nameOf(Each.op()) + ", " +
                          stringLiteral(llvm::join(Names, ", ")) + ")");
    }
    return call("static const " + E.library("Fusion") + " " + Name + "_offer", Arguments) + ";";
  }

  const Printer &Outer;
  Emitter &E;
  const op::Fusion &Op;
  const std::vector<const op::Kernel *> Kernels;
  /// That of the part which comes last in the file.
  const FunctionScope &Place;
  const std::string Name;
  std::vector<Part> Parts;
  Signature Fused;
};

} // namespace

Lines print(const Printer &W, const op::Fusion &Op, const Node &N) {
  FusionWriter(W, Op, N).run();
  return {};
}

void edit(const Printer &W, const op::RoundStore &, const Node &N, Edits &Out) {
  Out.push_back({.Range = N.Range, .Before = W.E.library("keep_rounded") + "(", .After = ")"});
}

} // namespace acc2cuda
