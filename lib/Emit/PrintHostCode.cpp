// Prints what the host's own statements need: between a region's launches, and in its place.

#include "Printer.h"

namespace acc2cuda {

namespace {

std::string operatorOf(const Emitter &E, const ThreadReduction &R, size_t Index) {
  const std::string Name(nameOf(R.Operator));
  return R.NaNs ? E.name(Name + "imum" + std::to_string(Index + 1)) : Name;
}

std::string declareOperator(const Emitter &E, const ThreadReduction &R, size_t Index) {
  const std::string Order = R.Operator == ReductionOperator::Max ? " > " : " < ";
  const char *TakesOther = R.NaNs == NaNRule::Skips ? "omp_out != omp_out" : "omp_in != omp_in";
  return "_Pragma(" +
         stringLiteral("omp declare reduction(" + operatorOf(E, R, Index) + " : __typeof__(" +
                       E.spell(R.Number) + ") : omp_out = omp_in" + Order + "omp_out || " +
                       TakesOther + " ? omp_in : omp_out) initializer(omp_priv = omp_orig)") +
         ")";
}

std::string openMpPragma(const Emitter &E, const Threading &Threads) {
  std::string Text = "omp parallel for num_threads(acc2cuda_cores())";
  if (!Threads.Firstprivate.empty())
    Text += " firstprivate(" + llvm::join(Threads.Firstprivate, ", ") + ")";
  if (!Threads.Lastprivate.empty())
    Text += " lastprivate(" + llvm::join(Threads.Lastprivate, ", ") + ")";
  // OpenMP takes an element only as a section.
  for (const auto [Index, Each] : llvm::enumerate(Threads.Reductions))
    Text += " reduction(" + operatorOf(E, Each, Index) + ":" +
            (Each.IsElement ? Each.Target.substr(0, Each.Target.size() - 1) + ":1]" : Each.Target) +
            ")";
  if (!Threads.Condition.empty())
    Text += " if(" + E.spell(Threads.Condition) + ")";
  return "_Pragma(" + stringLiteral(Text) + ")";
}

/// A scalar's value on the device if it is present, else on the host.
std::string currentValue(const Emitter &E, const Variable &V) {
  return "ACC2CUDA_CURRENT(" + E.region() + ", " + V.HostName + ")";
}

std::string typeOf(const Variable &V) { return "__typeof__(" + V.HostName + ")"; }
std::string savedName(const Emitter &E, const Variable &V) { return E.name(V.Name + "_on_host"); }
std::string sectionName(const Emitter &E, const Variable &V) { return E.name(V.Name + "_copy"); }

} // namespace

Lines print(const Printer &W, const op::ReadCurrent &Op, const Node &) {
  return {typeOf(*Op.Var) + " " + currentName(W.E, *Op.Var) + " = " + currentValue(W.E, *Op.Var) +
          ";"};
}

void edit(const Printer &W, const op::Fetch &Op, const Node &N, Edits &Out) {
  const Emitter &E = W.E;
  const Variable &V = *Op.Var;
  std::string Text = Op.From == op::Fetch::Current ? currentName(E, V) : currentValue(E, V);
  if (Op.From == op::Fetch::Temporary) {
    // A kernel may have taken the place of its declaration.
    std::string Type = E.P.IsCxx ? V.OnDevice.declare("") : spellArithmetic(*V.Ty);
    if (!E.P.IsCxx && V.Ty->Kind == TypeKind::Bool)
      Type = "_Bool";
    Text =
        "ACC2CUDA_FETCH_TEMPORARY(" + E.region() + ", " + Type + ", " + temporaryName(E, V) + ")";
  }
  Out.push_back({.Range = N.Range, .Replacement = std::move(Text)});
}

Lines print(const Printer &W, const op::DeclareTemporary &Op, const Node &) {
  const Emitter &E = W.E;
  const Variable &V = *Op.Var;
  const std::string Head = "void *" + temporaryName(E, V) + " = ";
  if (Op.IsMapped)
    return {call(Head + "ACC2CUDA_DEVICE", {E.region(), "&" + V.HostName}) + ";"};
  if (Op.IsInitialised && V.Ty->Kind == TypeKind::Pointer)
    return {call(Head + "ACC2CUDA_TEMPORARY_POINTER", {E.region(), V.HostName}) + ";"};
  if (!Op.Pointers.empty())
    return {call(Head + "acc2cuda_temporary_with_pointers",
                 {"&" + E.region(), "ACC2CUDA_COPY", stringLiteral(V.HostName), "&" + V.HostName,
                  "sizeof " + V.HostName, Op.Pointers}) +
            ";"};
  return {call(Head + "acc2cuda_temporary",
               {"&" + E.region(), Op.IsInitialised || Op.IsResult ? "&" + V.HostName : "0",
                Op.IsDeclaredByKernel ? std::to_string(V.Ty->Size) : "sizeof " + V.HostName}) +
          ";"};
}

Lines print(const Printer &W, const op::FetchPointer &Op, const Node &) {
  return {call("ACC2CUDA_FETCH_POINTER",
               {W.E.region(), Op.Var->HostName, temporaryName(W.E, *Op.Var)}) +
          ";"};
}

Lines print(const Printer &W, const op::BorrowScalar &Op, const Node &) {
  const Variable &V = *Op.Var;
  if (!Op.StartsFromDevice && !Op.EndsOnDevice)
    return {};
  Lines Result = unchecked(W.E, {typeOf(V) + " " + savedName(W.E, V) + " = " + V.HostName + ";"});
  if (Op.StartsFromDevice)
    Result.push_back(V.HostName + " = " + currentName(W.E, V) + ";");
  return Result;
}

Lines print(const Printer &W, const op::ReturnScalar &Op, const Node &) {
  const std::string &Name = Op.Var->HostName;
  const std::string Saved = savedName(W.E, *Op.Var);
  return {(Op.EndsOnDevice ? call("ACC2CUDA_STORE_IF_PRESENT", {W.E.region(), Name, Saved})
                           : Name + " = " + Saved) +
          ";"};
}

Lines print(const Printer &W, const op::DeclareHostCopy &Op, const Node &) {
  const auto &[V, IsInitialised, Section] = Op.Copy;
  const std::string Name = V->HostName.substr(V->HostName.rfind(':') + 1);
  const std::string Outer = W.E.name(V->Name + "_outer");
  const std::string Type = typeOf(*V);
  if (Section) {
    const std::string Own = sectionName(W.E, *V);
    const HostExpr Array = host::variable(*V);
    const std::string Bytes =
        W.E.spell(host::binary(Section->Length, "*", host::sizeOf(host::element(Array))));
    Lines Result{"void *" + Own + " = __builtin_malloc(" + Bytes + ");"};
    if (IsInitialised)
      Result.push_back(
          call("__builtin_memcpy", {Own, W.E.spell(host::sum(Array, Section->Start)), Bytes}) +
          ";");
    Result.push_back(Type + " " + Name + " = (" + Type + ")" +
                     W.E.spell(host::binary(host::named(Own), "-", Section->Start)) + ";");
    return Result;
  }
  if (!IsInitialised)
    return {Type + " " + Name + ";"};
  if (decays(*V->Ty))
    return {"const void *" + Outer + " = " + V->HostName + ";", Type + " " + Name + ";",
            call("__builtin_memcpy", {Name, Outer, "sizeof " + Name}) + ";"};
  return {Type + " " + Outer + " = " + V->HostName + ", " + Name + " = " + Outer + ";"};
}

Lines print(const Printer &W, const op::FreeHostCopy &Op, const Node &) {
  return {"__builtin_free(" + sectionName(W.E, *Op.Var) + ");"};
}

void edit(const Printer &W, const op::ParallelFor &Op, const Node &N, Edits &Out) {
  const Emitter &E = W.E;
  Lines Before;
  Lines After;
  for (const auto [Index, Each] : llvm::enumerate(Op.Threads.Reductions))
    if (Each.NaNs)
      Before.push_back(declareOperator(E, Each, Index));
  if (!Op.Threads.PlainUnless.empty()) {
    Before.push_back(block("if (!(" + E.spell(Op.Threads.PlainUnless) + "))",
                           {E.copyForHost(N.Range, {}, N.Range.Begin)}) +
                     " else {" + Indent);
    After.push_back(Outdent + "}");
  }
  if (!Op.Threads.Start.empty())
    Before.push_back(E.spell(Op.Threads.Start) + ";");
  if (!Before.empty())
    Out.push_back(surround(E, N.Range, Before, After));
  Out.push_back({.Range = Op.Loop->Range,
                 .Before = openMpPragma(E, Op.Threads) + "\n" + marginOf(E, Op.Loop->Range)});
}

} // namespace acc2cuda
