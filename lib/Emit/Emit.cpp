// Gathers the edits for a whole file, and puts the output files together.

#include "MacroClashes.h"
#include "Printer.h"
#include "acc2cuda/Source/CrashNote.h"

namespace acc2cuda {
namespace {

class FileWriter {
public:
  FileWriter(const Program &P, const Module &M, const CodegenOptions &Options)
      : E(P, Options), P(P), M(M) {}

  Output run() {
    Definitions Defined;
    for (const FunctionTree &F : M.Functions)
      if (F.Routine)
        Printer{E, Defined, F.Routine->Range.Begin, nullptr, nullptr, F.Routine->Range.Begin}.edit(
            *F.Routine, Routines);
    E.RoutineEdits = EditList(Routines);
    for (const FunctionTree &F : M.Functions) {
      const CrashNote Note(P.Source, F.Host.Range.Begin, "writing '" + F.Source->Code->Name + "'");
      Printer{E, Defined}.edit(F.Host, InFile);
    }
    for (const Node &Each : M.Fusions)
      Printer{E, Defined}.lines(Each);
    llvm::append_range(InFile, Defined.InFile);
    Kernels = std::move(Defined.Separate);
    for (const Node &Each : M.GlobalDeclares)
      llvm::append_range(InFile, globalDeclareEdits(E, Each));
    Result.HasDeviceCode = !E.KernelNames.empty() || P.Device.HasRoutines ||
                           (P.IsCxx && E.Options.ForDevice && !P.Device.FileEdits.empty());
    if (P.IsCxx)
      Result.Cuda = cxxFile();
    else
      writeForC();
    Result.Cuda = avoidMacroClashes(Result.Cuda, E.Namespace, P.Source);
    Result.KernelNames = std::move(E.KernelNames);
    return std::move(Result);
  }

private:
  /// Host code's atomics matter only among OpenMP's threads.
  void editHostAtomics() {
    for (const Directive &D : P.Directives) {
      if (D.Kind != DirectiveKind::Atomic ||
          (P.IsCxx && !E.RoutineEdits.startingIn({D.Range.End, D.Range.End + 1}).empty()))
        continue;
      std::string Kind = "update";
      for (const ClauseKind Each : {ClauseKind::Read, ClauseKind::Write, ClauseKind::Capture})
        if (D.has(Each))
          Kind = nameOf(Each);
      const bool IsOpenMPs = llvm::any_of(P.Source.Pragmas, [&](const ForeignPragma &Each) {
        return Each.Next == D.Range.End && llvm::is_contained(Each.Words, "atomic");
      });
      InFile.push_back(
          {.Range = D.Range,
           .Replacement = Realign + marginOf(E, D.Range) +
                          (IsOpenMPs ? "ACC2CUDA_OMP_ATOMIC(" : "ACC2CUDA_HOST_ATOMIC(") + Kind +
                          ")"});
    }
  }

  std::string hostText() {
    editHostAtomics();
    E.commentOutDirectives(P.Source.Files.front().Tokens, InFile);
    return rewriteFile(P.Source, EditList(std::move(InFile)));
  }

  std::string deviceIncludes() const {
    std::string Text = P.Device.IsForClang ? "#define ACC2CUDA_NOT_FOR_NVCC\n" : "";
    Text += "#include <acc2cuda/device.h>";
    for (const std::string &Header : P.Device.Headers)
      Text += "\n#include <acc2cuda/device/" + Header + ">";
    return Text;
  }

  Lines preamble() const {
    Lines Text = P.Device.Preamble;
    if (E.Namespace != "acc2cuda")
      Text.push_back("namespace " + E.Namespace + " = acc2cuda;");
    for (const DeviceGlobal &Global : P.Device.Globals)
      Text.push_back("static __device__ void *" + Global.Symbol + ";");
    return Text;
  }

  /// Tells the runtime of the stack, the heap and the globals that routines use. SymbolOf gives the
  /// address of each global's pointer.
  Lines registrations(const std::function<std::string(size_t)> &SymbolOf) const {
    Lines Calls;
    const DeviceNeeds &Needs = P.Device.Needs;
    if (Needs.StackBytes != 0)
      Calls.push_back("acc2cuda_need_stack(" + std::to_string(Needs.StackBytes) + ");");
    if (Needs.UsesHeap || Needs.WorkBytes != 0)
      Calls.push_back("acc2cuda_need_heap(" + std::to_string(Needs.WorkBytes) + ");");
    for (const auto [Index, Global] : llvm::enumerate(P.Device.Globals)) {
      // No implicit conversion drops `restrict`.
      const std::string Name = stringLiteral(Global.HostName) +
                               (Global.IsPointer ? ", (const void *)&" : ", &") + Global.HostName;
      if (Global.IsConstant && !Global.IsInDeclare)
        Calls.push_back("acc2cuda_declare_constant(" + Name + ", sizeof " + Global.HostName +
                        ", __FILE__, __LINE__);");
      Calls.push_back("acc2cuda_bind_global(" + Name + ", " + SymbolOf(Index) + ");");
    }
    return Calls;
  }

  static std::string atStartUp(const Lines &Calls) {
    if (Calls.empty())
      return "";
    return "\n\n" +
           block("__attribute__((constructor)) static void acc2cuda_at_start(void)", Calls);
  }

  /// They go first among the edits, since kernels at the same place may name them.
  void hoistClasses() {
    const EditList All(InFile);
    Edits Made;
    for (const auto &[Text, Above] : P.Device.Hoisted)
      Made.push_back({.Range = {Above, Above},
                      .Before = origin(P.Source, Text.Range.Begin) + Text.Before +
                                E.copyForHost(Text.Range, All.within(Text.Range), Above) +
                                Text.After + "\n",
                      .IsAbove = true});
    InFile.insert(InFile.begin(), Made.begin(), Made.end());
  }

  std::string finish(const std::string &Marked) const {
    std::vector<TokenIndex> Anchors;
    if (E.Options.Lines == LineMarkers::Pinned)
      for (const Directive &D : P.Directives)
        Anchors.push_back(D.Range.Begin);
    return layOut(Marked, P.Source, Anchors);
  }

  std::string cxxFile() {
    llvm::append_range(InFile, Routines);
    llvm::append_range(InFile, P.Device.FileEdits);
    hoistClasses();
    const std::string Head =
        Result.HasDeviceCode ? deviceIncludes() + lines(preamble()) : "#include <acc2cuda/host.h>";
    const Lines Calls =
        registrations([&](size_t Index) { return "&" + P.Device.Globals[Index].Symbol; });
    return finish(Head + lines(deferrableMarks(M)) + "\n\n" + hostText() + atStartUp(Calls));
  }

  void writeForC() {
    llvm::append_range(InFile, P.Device.FileEdits);
    const std::string Finder = "acc2cuda_symbol_" + E.Fingerprint;
    const auto Found = [&](size_t Index) { return Finder + "(" + std::to_string(Index) + ")"; };
    Lines Calls = registrations(Found);
    Lines Symbols;
    for (const DeviceGlobal &Global : P.Device.Globals)
      Symbols.push_back("&" + Global.Symbol);
    for (const auto &[OnHost, InKernels] : P.Device.PointedRoutines) {
      Calls.push_back("acc2cuda_add_routine((void (*)(void))" + OnHost + ", " +
                      Found(Symbols.size()) + ");");
      Symbols.push_back("(void *)" + InKernels);
    }
    Result.HostC =
        finish("#include <acc2cuda/host.h>" + lines(deferrableMarks(M)) + "\n\n" + hostText() +
               (Symbols.empty() ? "" : "\n\nvoid *" + Finder + "(int);") + atStartUp(Calls));

    std::string Declarations;
    for (const TextEdit &Each : P.Device.KernelFileDeclarations)
      Declarations += (Each.Range.empty() ? "" : origin(P.Source, Each.Range.Begin)) + Each.Before +
                      E.copyForDevice(Each.Range, {}, Each.Range.Begin) + Each.After + "\n\n";
    if (!Symbols.empty())
      Kernels += block("extern \"C\" void *" + Finder + "(int index)",
                       {"void *symbols[] = {" + llvm::join(Symbols, ", ") + "};",
                        "return symbols[index];"}) +
                 "\n\n";
    std::string Head = deviceIncludes() + "\n";
    for (const char *Header :
         {"assert.h", "math.h", "openacc.h", "stdio.h", "stdlib.h", "string.h"})
      Head += std::string("\n#include <") + Header + ">";
    const Lines Macros = E.macroDefinitions();
    Result.Cuda = finish(Head + "\n" + (Macros.empty() ? "" : lines(Macros) + "\n") +
                         "\nnamespace acc2cuda_c {" + lines(preamble()) + "\n\n" + Declarations +
                         Kernels + "} // namespace acc2cuda_c\n");
  }

  Emitter E;
  const Program &P;
  const Module &M;
  Edits InFile;
  Edits Routines;
  std::string Kernels;
  Output Result;
};

} // namespace

Output emit(const Program &P, const Module &M, const CodegenOptions &Options) {
  return FileWriter(P, M, Options).run();
}

} // namespace acc2cuda
