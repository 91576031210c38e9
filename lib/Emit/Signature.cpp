// Lists a kernel's parameters, and the launcher's argument for each.

#include "Signature.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda {
namespace {

class SignatureBuilder {
public:
  SignatureBuilder(const Emitter &E, Launcher &L, const Node &Kernel)
      : E(E), L(L), Kernel(Kernel), K(Kernel.get<op::Kernel>()) {}

  Signature run() {
    for (const Parameter &Each : K.Parameters) {
      deduce(*Each.Var);
      if (Each.Var->Where == Storage::This)
        Result.UsesThis = true;
      else
        addParameter(Each).IsDeduced = Deduced.contains(Each.Var);
    }
    if (const auto Packs = E.P.Device.PacksOfRegion.find(K.Construct->Pragma);
        Packs != E.P.Device.PacksOfRegion.end())
      for (const auto &[Name, Table] : Packs->second)
        addPack(Name, Table);
    walk(Kernel, [&](const Node &N) {
      std::visit([&](const auto &Op) { addFor(Op); }, N.What);
      return true;
    });
    return std::move(Result);
  }

private:
  void addFor(const auto &) {}
  void addFor(const op::Declare &Op) { addCopy(Op.Copy, Op.Copy.IsInitialised); }

  void addFor(const op::StageTable &Op) {
    if (!Op.Count.number())
      add(countName(E, *Op.Var), {"acc2cuda_int", ""}, L.spell(Op.Count));
  }

  void addFor(const op::DeclareSegments &) {
    add(E.name("phase"), {"acc2cuda_phase", ""}, E.name("phase") + ".now");
  }

  void addFor(const op::BeginReduction &Op) {
    if (!Op.Of.IsInPlace)
      addCopy(Op.Of.Copy);
  }

  void addFor(const op::Loop &Op) {
    for (const CountedLoop &Each : Op.Headers)
      deduce(*Each.Index);
  }

  void addFor(const op::ShareDeclared &Op) {
    for (const PrivateCopy &Copy : Op.Copies)
      addCopy(Copy);
  }

  void addFor(const op::Cache &Op) {
    for (const CachedWindow &Each : Op.Windows)
      addBounds(Each.Array);
  }

  void deduce(const Variable &V) {
    if (V.TypeIsSpelt || isDeclaredIn(V, K.Root->Range) || !Deduced.insert(&V).second)
      return;
    Result.DeducedTypes.push_back(
        {V.OnDevice.Before, E.library("Bare") + "<decltype(" + V.HostName + ")>"});
  }

  Argument &add(const std::string &Name, Spelling Type, std::string Value) {
    return Result.Arguments.emplace_back(Name, std::move(Type), std::move(Value));
  }

  void addPack(const std::string &Pack, const std::string &Table) {
    const std::string Name = E.name(Pack + "_pack");
    const std::string Whole =
        E.library("pack") + "(" +
        call(E.library("element"), {stringLiteral(Pack), Pack, Table.empty() ? "\"\"" : Table}) +
        "...)";
    const std::string Type = E.name(Name + "_type");
    Result.DeducedTypes.push_back({Type, "decltype(" + Whole + ")"});
    Argument &Added =
        add(Name, {Type, ""},
            L.pass(Name, {}, call(E.library("closure"), {E.region(), stringLiteral(Pack), Whole})));
    Added.Pack = Pack;
    Added.IsDeduced = true;
  }

  /// An address that only the user's function can work out.
  std::string passAddress(const std::string &Name, const std::string &Code) {
    return L.pass(Name, {"void *", {"void *", ""}}, Code);
  }

  /// How the runtime is to look for a pointer. For a bound: if it lies in none of its starts'
  /// arrays.
  static std::string flagsFor(const Parameter &Each) {
    if (Each.IsLimit && (!Each.Bounds.empty() || (!Each.IsEnd && !Each.IsPoisonedIfAbsent)))
      return "ACC2CUDA_LIMIT";
    if (Each.IsEnd)
      return "ACC2CUDA_END";
    if (Each.IsPoisonedIfAbsent)
      return "ACC2CUDA_POISON | ACC2CUDA_IF_PRESENT";
    return Each.MayBeAbsent ? "ACC2CUDA_IF_PRESENT" : "";
  }

  std::string deviceAddress(const Parameter &Each) {
    const Variable &V = *Each.Var;
    const std::string Flags = flagsFor(Each);
    if (!Each.Bounds.empty()) {
      Lines Arguments{"&" + E.region(), Flags.empty() ? "0" : Flags, stringLiteral(V.HostName),
                      E.spell(untyped(host::variable(V), V.Ty->Element)),
                      "ACC2CUDA_COUNT(" + std::to_string(Each.Bounds.size()) + ")"};
      for (const std::string &Start : Each.Bounds)
        Arguments.push_back(stringLiteral(Start) + ", " + Start);
      return passAddress(E.name(V.Name + "_bound"), call("acc2cuda_device_bound", Arguments));
    }
    if (Each.How == Passing::Temporary)
      return passAddress(temporaryName(E, V), temporaryName(E, V));
    if (Each.How == Passing::DeviceAddress)
      return "(void *)" + L.given(Each);
    const bool IsObject = Each.How == Passing::Reference && !decays(*V.Ty);
    return E.library("mapped") + "(" + E.region() + ", " +
           stringLiteral((IsObject ? "&" : "") + V.HostName) + ", " + L.given(Each) +
           (Flags.empty() ? "" : ", " + Flags) + ")";
  }

  Argument &addWithPointers(const Variable &V, const std::string &Table) {
    if (E.P.IsCxx)
      return add(V.Name, V.OnDevice,
                 L.pass(V.Name, {},
                        call(E.library("translated"),
                             {E.region(), stringLiteral(V.HostName), V.HostName, Table})));
    return add(
        V.Name, V.OnDevice,
        "*(" + V.OnDevice.declare("const *") + ")" +
            passAddress(V.Name, call("ACC2CUDA_TRANSLATED", {E.region(), V.HostName, Table})));
  }

  Argument &addValue(const Parameter &Each) {
    const Variable &V = *Each.Var;
    const std::string Value = L.given(Each);
    if (!isPlainNumber(*V.Ty))
      return add(V.Name, V.OnDevice,
                 E.P.IsCxx ? Value : "*(" + V.OnDevice.declare("const *") + ")" + Value);
    const std::string Plain = spellArithmetic(*V.Ty);
    const std::string Cast = "(" + V.OnDevice.declare("") + ")";
    if (V.TypeIsVisible)
      return add(V.Name, V.OnDevice,
                 E.P.IsCxx || V.OnDevice.Before == Plain ? Value : Cast + Value);
    const std::string Name = E.name(V.Name + "_value");
    const auto HoldsKernel = [&](const AnnotatedFunction &F) {
      return F.Code->Body->Range.contains(K.Root->Range);
    };
    // One text then serves all of a template's types.
    if (llvm::count_if(E.P.Annotated, HoldsKernel) > 1) {
      Argument &Added = add(Name, {"unsigned long long", ""}, call(E.library("to_bits"), {Value}));
      Added.Binding = V.OnDevice.declare(V.Name) + " = " + E.library("from_bits") + "<" +
                      V.OnDevice.declare("") + ">(" + Name + ");";
      return Added;
    }
    Argument &Added = add(Name, {Plain, ""}, "(" + Plain + ")" + Value);
    Added.Binding = V.OnDevice.declare(V.Name) + " = " + Cast + Name + ";";
    return Added;
  }

  Argument &addVariableLength(const Parameter &Each, const std::string &Name, unsigned Rank) {
    const Variable &V = *Each.Var;
    const std::string Address = deviceAddress(Each);
    Lines Strides;
    HostExpr Row = host::variable(V);
    for (unsigned Level = 1; Level < Rank; ++Level) {
      Row = host::element(Row);
      Strides.push_back(L.pass(E.name(Name + "_stride" + std::to_string(Level)),
                               {"acc2cuda_size", {"acc2cuda_size", ""}},
                               E.spell(host::sizeOf(Row))));
    }
    if (Rank == 1)
      return add(Name, V.OnDevice, Address);
    if (!Each.IsRestrict)
      return add(Name, V.OnDevice,
                 V.OnDevice.declare("") + "(" + Address + ", " + llvm::join(Strides, ", ") + ")");
    // Such rows go in a class, and only a parameter that is a pointer can take the qualifier.
    const std::string Data = E.name(Name + "_data");
    Lines Names{Data};
    for (const std::string &Stride : Strides)
      Names.push_back(add(E.name(Name + "_stride" + std::to_string(Names.size())),
                          {"acc2cuda_size", ""}, Stride)
                          .Name);
    Argument &Added = add(Data, {"void *", ""}, Address);
    Added.IsRestrict = true;
    Added.Binding = V.OnDevice.declare(Name) + "(" + llvm::join(Names, ", ") + ");";
    return Added;
  }

  Argument &addObject(const Parameter &Each) {
    const Variable &V = *Each.Var;
    const std::string Head = "(" + E.region() + ", " + stringLiteral(V.HostName) + ", ";
    if (V.Ty->Kind == TypeKind::Closure) {
      std::string Value = E.library(Each.KeepsChanges ? "shared_closure" : "closure") + Head +
                          V.HostName + (Each.Pointers.empty() ? "" : ", " + Each.Pointers) + ")";
      if (Each.IsInMemory)
        Value = call(E.library("in_memory"), {E.region(), Value});
      return add(V.Name, Each.KeepsChanges || Each.IsInMemory ? V.ReferenceOnDevice : V.OnDevice,
                 L.pass(V.Name, {}, Value));
    }
    if (V.Ty->IsView)
      return add(V.Name, V.OnDevice, E.library("span_image") + Head + L.given(Each) + ")");
    const std::string Name = E.name(V.Name + "_image");
    Argument &Added = add(Name, {E.library("VectorImage") + "<" + V.OnDevice.declare("") + ">", ""},
                          E.library("vector_image") + Head + L.given(Each) + ")");
    Added.Binding = V.ReferenceOnDevice.declare(V.Name) + " = " + Name + ".get();";
    return Added;
  }

  Argument &addAddress(const Parameter &Each, const std::string &Name) {
    const Variable &V = *Each.Var;
    const bool IsPointer = Each.How == Passing::Address || Each.How == Passing::DeviceAddress;
    Spelling Type = IsPointer ? V.OnDevice : V.ReferenceOnDevice;
    if (IsPointer && decays(*V.Ty))
      Type = pointerTo(V.ElementOnDevice);
    else if (Each.How == Passing::Temporary && V.Ty->isScalar() && V.OnDevice.After.empty())
      Type = {V.OnDevice.declare("&"), ""};
    Argument &Added = add(Name, Type, deviceAddress(Each));
    // Clang's kernels take a vector's iterator as the class that it is.
    Added.IsRestrict =
        Each.IsRestrict && !(E.P.Device.IsForClang && V.HostName.ends_with(".base()"));
    if (V.TypeIsVisible)
      return Added;
    Added.Name = E.name(V.Name + "_address");
    Added.Type = {"void *", ""};
    Added.Binding = Type.declare(Name) + (IsPointer ? " = (decltype(" : " = *(decltype(&") + Name +
                    "))" + Added.Name + ";";
    return Added;
  }

  Argument &addParameter(const Parameter &Each) {
    const Variable &V = *Each.Var;
    const std::string Name = Each.IsResult ? resultName(E, V) : V.Name;
    if (Each.How == Passing::Future)
      return add(futureName(E, V), {"acc2cuda_future", ""},
                 call("acc2cuda_future_of", {L.given({&V})}));
    if (Each.How == Passing::Guard)
      return add(E.name("guard"), {"acc2cuda_guard", ""},
                 call("acc2cuda_guard_for", {E.region(), E.name("shape")}));
    if (Each.How == Passing::Value && !Each.Pointers.empty())
      return addWithPointers(V, Each.Pointers);
    if (Each.How == Passing::Value || Each.How == Passing::CurrentValue)
      return addValue(Each);
    if (Each.How == Passing::Object)
      return addObject(Each);
    if (const unsigned Rank = variableRank(*V.Ty))
      return addVariableLength(Each, Name, Rank);
    return addAddress(Each, Name);
  }

  HostExpr bytesOf(const PrivateCopy &Copy) const {
    const Variable &V = *Copy.Var;
    if (Copy.Section)
      return host::binary(Copy.Section->Length, "*",
                          isDeclaredIn(V, K.Root->Range)
                              ? HostExpr(V.Ty->Element->Size)
                              : host::sizeOf(host::element(host::variable(V))));
    // The host may have no name for what an earlier kernel declared.
    const auto IsTemporary = [&](const Parameter &Each) {
      return Each.Var == &V && Each.How == Passing::Temporary;
    };
    return isDeclaredIn(V, K.Root->Range) || llvm::any_of(K.Parameters, IsTemporary)
               ? HostExpr(V.Ty->Size)
               : host::sizeOf(host::variable(V));
  }

  /// In the user's function.
  std::string initialValue(const PrivateCopy &Copy) const {
    const Variable &V = *Copy.Var;
    if (!Copy.Section && V.Ty->Kind == TypeKind::Pointer)
      return call("ACC2CUDA_TEMPORARY_POINTER", {E.region(), V.HostName});
    const std::string Host = E.spell(host::addressOf(
        Copy.Section ? host::element(host::variable(V), Copy.Section->Start) : host::variable(V)));
    if (Copy.Pointers.empty())
      return call("acc2cuda_temporary", {"&" + E.region(), Host, E.spell(bytesOf(Copy))});
    return call("acc2cuda_temporary_with_pointers",
                {"&" + E.region(),
                 Copy.Section ? "ACC2CUDA_COPY | ACC2CUDA_POINTEE" : "ACC2CUDA_COPY",
                 stringLiteral(V.HostName), Host, E.spell(bytesOf(Copy)), Copy.Pointers});
  }

  void addCopy(const PrivateCopy &Copy, bool IsFromHost = false) {
    const CopyNames Names = namesOf(E, Copy);
    deduce(*Copy.Var);
    if (Copy.Section && !Copy.Section->Start.number())
      add(Names.Start, {"acc2cuda_int", ""}, L.spell(Copy.Section->Start));
    if (Copy.Section && !Copy.Section->Length.number())
      add(Names.Length, {"acc2cuda_int", ""}, L.spell(Copy.Section->Length));
    if (IsFromHost)
      add(Names.Initial, {"void *", ""}, passAddress(Names.Initial, initialValue(Copy)));
    if (Copy.In != Memory::Global)
      return;
    const HostExpr Bytes = bytesOf(Copy);
    add(Names.Storage, {"acc2cuda_storage", ""},
        call("acc2cuda_private_storage",
             {E.region(), E.name("shape"), ownerTag(Copy.For), L.spell(Bytes)}));
    HostExpr &Total = Copy.For == Owner::Thread ? Result.BytesPerThread : Result.BytesPerGang;
    Total = host::sum(Total,
                      Copy.For == Owner::Worker ? host::binary(Copy.Workers, "*", Bytes) : Bytes);
  }

  const Parameter &parameterFor(const Variable &V) const {
    return *std::ranges::find(K.Parameters, &V, &Parameter::Var);
  }

  std::string boundsOf(const StagedArray &Array) {
    return call("acc2cuda_mapped_bounds",
                {E.region(), L.given(parameterFor(*Array.Var)), L.test(Array.Condition)});
  }

  void addBounds(const StagedArray &Array) {
    const std::string Name = boundsName(E, *Array.Var);
    if (std::ranges::count(Result.Arguments, Name, &Argument::Name) == 0)
      add(Name, {"acc2cuda_bounds", ""}, boundsOf(Array));
  }

  std::string boundsOf(const PrivateCopy &Copy) {
    const HostExpr Start = Copy.Section ? Copy.Section->Start : 0;
    const HostExpr Offset =
        Start == 0 ? Start : host::binary(host::widen(Start), "*", Copy.Var->Ty->Element->Size);
    return call(E.library("bytes_at"),
                {deviceAddress(parameterFor(*Copy.Var)), L.spell(Offset), L.spell(bytesOf(Copy))});
  }

  void addFor(const op::PrivatiseArray &Op) {
    const std::string Name = roomName(E, *Op.Array.Var);
    const std::string Shared = E.name("shared");
    HostExpr Trips;
    for (const AxisRequest &Each : K.Shape.Grid)
      if (!Each.Trips.empty())
        Trips = Trips.empty() ? Each.Trips : host::binary(host::widen(Trips), "*", Each.Trips);
    if (Result.Preparation.empty())
      Result.Preparation.push_back("unsigned " + Shared + " = 0;");
    Result.Preparation.push_back(
        call("const auto " + Name + " = acc2cuda_privatise",
             {E.region(), Op.By.Copy.Var != nullptr ? boundsOf(Op.By.Copy) : boundsOf(Op.Array),
              "sizeof(" + spellArithmetic(*Op.Element) + ")",
              Trips.empty() ? "ACC2CUDA_UNKNOWN_TRIPS" : L.spell(Trips), "&" + Shared}) +
        ";");
    add(Name, {"acc2cuda_copies", ""}, Name);
  }

  void addFor(const op::ReduceGangs &Op) {
    HostExpr Bytes;
    size_t Parts = 0;
    for (const Reduction &Each : Op.Reductions) {
      if (llvm::is_contained(Op.Privatised, Each.Copy.Var))
        continue;
      addCopy(Each.Copy);
      Bytes = host::sum(Bytes, Op.Keeps ? host::labelled("bytes", static_cast<std::int64_t>(
                                                                      Each.Copy.Var->Ty->Size))
                                        : bytesOf(Each.Copy));
      Parts += partsOf(E, Each, "").size();
      if (!Each.Copy.Var->Ty->isScalar() || Each.Copy.Section)
        Result.BytesPerGang = host::sum(Result.BytesPerGang, bytesOf(Each.Copy));
    }
    Lines Arguments{E.region(), E.name("shape"),
                    L.spell(Bytes.empty() ? host::labelled("bytes", 0) : Bytes)};
    if (Parts > 1)
      Arguments.push_back(comment("parts") + " " + std::to_string(Parts));
    add(E.name("workspace"), {"acc2cuda_workspace", ""},
        call(E.library("workspace_for"), Arguments));
    if (Op.Keeps)
      add(E.name("keeper"), {"acc2cuda_keeper", ""},
          call("acc2cuda_keep",
               {E.region(), comment("results") + " " + std::to_string(Op.Reductions.size())}));
  }

  const Emitter &E;
  Launcher &L;
  const Node &Kernel;
  const op::Kernel &K;
  Signature Result;
  VariableSet Deduced;
};

} // namespace

Signature signatureOf(const Emitter &E, Launcher &L, const Node &Kernel) {
  return SignatureBuilder(E, L, Kernel).run();
}

} // namespace acc2cuda
