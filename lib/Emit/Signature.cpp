// Lists a kernel's parameters, and the host's argument for each.

#include "Signature.h"

namespace acc2cuda {
namespace {

/// How many dimensions of a pointer or array lead down to an element of constant size.
unsigned variableRank(const Type &T) {
  const Type *Element = T.Element;
  if (Element == nullptr || T.IsClass || Element->Kind != TypeKind::Array || Element->Size != 0)
    return T.IsVariableLength ? 1 : 0;
  return 1 + std::max(variableRank(*Element), 1U);
}

class SignatureBuilder {
public:
  SignatureBuilder(const Emitter &E, const Node &Kernel)
      : E(E), Kernel(Kernel), K(Kernel.get<op::Kernel>()) {}

  Signature run() {
    for (const Parameter &Each : K.Parameters)
      addParameter(Each);
    walk(Kernel, [&](const Node &N) {
      std::visit([&](const auto &Op) { addFor(Op); }, N.What);
      return true;
    });
    return std::move(Result);
  }

private:
  void addFor(const auto &) {}
  void addFor(const op::Declare &Op) { addCopy(Op.Copy, Op.Copy.IsInitialised); }
  void addFor(const op::PrivatiseArray &Op) { addBounds(Op.Array); }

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
        {V.Name + "_type", E.library("Bare") + "<decltype(" + V.HostName + ")>"});
  }

  /// An argument whose type is the same in C and in C++.
  Argument &add(const std::string &Name, Spelling Type, std::string Value, const std::string &InC) {
    return Result.Arguments.emplace_back(
        Argument{Name, std::move(Type), std::move(Value), {InC}, {Name}, Name});
  }

  void addPlain(const std::string &Name, const std::string &Type, std::string Value) {
    add(Name, {Type, ""}, std::move(Value), Type);
  }

  /// How acc2cuda_device_bound is to look for a pointer that lies in none of its starts' arrays.
  static const char *fallbackFor(const Parameter &Each) {
    if (Each.IsLimit)
      return "ACC2CUDA_LIMIT";
    if (Each.IsEnd)
      return "ACC2CUDA_END";
    if (Each.IsPoisonedIfAbsent)
      return "ACC2CUDA_POISON | ACC2CUDA_IF_PRESENT";
    return Each.MayBeAbsent ? "ACC2CUDA_IF_PRESENT" : "0";
  }

  std::string bound(const Parameter &Each, const std::string &Host) const {
    Lines Arguments{"&" + E.region(), fallbackFor(Each), stringLiteral(Each.Var->HostName), Host,
                    std::to_string(Each.Bounds.size())};
    for (const std::string &Start : Each.Bounds)
      Arguments.push_back(stringLiteral(Start) + ", " + Start);
    return call("acc2cuda_device_bound", Arguments);
  }

  std::string deviceAddress(const Parameter &Each, std::string Host) const {
    const Type &T = *Each.Var->Ty;
    if (!T.IsClass)
      Host = untyped(Host, T.Element);
    if (!Each.Bounds.empty())
      return bound(Each, Host);
    if (Each.IsEnd)
      return "ACC2CUDA_DEVICE_END(" + E.region() + ", " + Host + ")";
    if (Each.IsPoisonedIfAbsent)
      return "ACC2CUDA_DEVICE_OR_POISON(" + E.region() + ", " + Host + ")";
    if (Each.IsLimit)
      return "ACC2CUDA_DEVICE_LIMIT(" + E.region() + ", " + Host + ")";
    if (Each.How == Passing::DeviceAddress)
      return "(void *)" + Host;
    if (Each.How == Passing::Temporary)
      return temporaryName(E, *Each.Var);
    return (Each.MayBeAbsent ? "ACC2CUDA_DEVICE_IF_PRESENT(" : "ACC2CUDA_DEVICE(") + E.region() +
           ", " + Host + ")";
  }

  void addWithPointers(const Variable &V, const std::string &Table) {
    if (E.P.IsCxx)
      add(V.Name, V.OnDevice,
          call(E.library("translated"), {E.region(), stringLiteral(V.HostName), V.HostName, Table}),
          "");
    else
      add(V.Name, V.OnDevice, call("ACC2CUDA_TRANSLATED", {E.region(), V.HostName, Table}),
          "const void *")
          .Forwarded = "*(" + V.OnDevice.declare("const *") + ")" + V.Name;
  }

  void addValue(const Variable &V, bool IsCurrent) {
    const std::string Value = IsCurrent ? currentName(E, V) : V.HostName;
    const bool IsBuiltIn = isPlainNumber(*V.Ty);
    const std::string Plain = IsBuiltIn ? spellArithmetic(*V.Ty) : "";
    if (IsBuiltIn && !V.TypeIsVisible) {
      const std::string Name = E.name(V.Name + "_value");
      add(Name, {Plain, ""}, "(" + Plain + ")" + Value, Plain).Binding =
          V.OnDevice.declare(V.Name) + " = (" + V.OnDevice.declare("") + ")" + Name + ";";
    } else if (IsBuiltIn || E.P.IsCxx) {
      Argument &Added = add(V.Name, V.OnDevice, Value, Plain == "bool" ? "int" : Plain);
      if (V.OnDevice.Before != Added.LauncherTypes.front())
        Added.Forwarded = "(" + V.OnDevice.declare("") + ")" + V.Name;
    } else {
      add(V.Name, V.OnDevice, "&" + V.HostName, "const void *").Forwarded =
          "*(" + V.OnDevice.declare("const *") + ")" + V.Name;
    }
  }

  void addVariableLength(const Parameter &Each, const std::string &Name, unsigned Rank) {
    const Variable &V = *Each.Var;
    Argument &Added = add(Name, V.OnDevice, deviceAddress(Each, V.HostName), "void *");
    if (Rank == 1)
      return;
    std::string Row = V.HostName;
    for (unsigned Level = 1; Level < Rank; ++Level) {
      Added.Value += ", sizeof " + (Row += "[0]");
      Added.LauncherTypes.emplace_back("acc2cuda_size");
      Added.LauncherNames.push_back(E.name(Name + "_stride" + std::to_string(Level)));
    }
    Added.Forwarded = V.OnDevice.declare("") + "(" + llvm::join(Added.LauncherNames, ", ") + ")";
    if (E.P.IsCxx)
      Added.Value = V.OnDevice.declare("") + "(" + Added.Value + ")";
  }

  void addObject(const Parameter &Each) {
    const Variable &V = *Each.Var;
    const std::string Arguments = "(" + E.region() + ", " + stringLiteral(V.HostName) + ", " +
                                  V.HostName + (Each.Pointers.empty() ? "" : ", " + Each.Pointers) +
                                  ")";
    if (Each.KeepsChanges) {
      add(V.Name, V.ReferenceOnDevice, E.library("shared_closure") + Arguments, "");
    } else if (V.Ty->Kind == TypeKind::Closure) {
      add(V.Name, V.OnDevice, E.library("closure") + Arguments, "");
    } else if (V.Ty->IsView) {
      add(V.Name, V.OnDevice, E.library("span_image") + Arguments, "");
    } else {
      const std::string Name = E.name(V.Name + "_image");
      add(Name, {E.library("VectorImage") + "<" + V.OnDevice.declare("") + ">", ""},
          E.library("vector_image") + Arguments, "")
          .Binding = V.ReferenceOnDevice.declare(V.Name) + " = " + Name + ".get();";
    }
  }

  void addParameter(const Parameter &Each) {
    const Variable &V = *Each.Var;
    deduce(V);
    if (V.Where == Storage::This) {
      Result.UsesThis = true;
      return;
    }
    const std::string Name = Each.IsResult ? resultName(E, V) : V.Name;
    if (Each.How == Passing::Value && !Each.Pointers.empty())
      addWithPointers(V, Each.Pointers);
    else if (Each.How == Passing::Value || Each.How == Passing::CurrentValue)
      addValue(V, Each.How == Passing::CurrentValue);
    else if (Each.How == Passing::Object)
      addObject(Each);
    else if (const unsigned Rank = variableRank(*V.Ty))
      addVariableLength(Each, Name, Rank);
    else
      addAddress(Each, Name);
  }

  void addAddress(const Parameter &Each, const std::string &Name) {
    const Variable &V = *Each.Var;
    const bool IsPointer = Each.How == Passing::Address || Each.How == Passing::DeviceAddress;
    const bool Decays = V.Ty->Kind == TypeKind::Array && !V.Ty->IsClass;
    Spelling Type = IsPointer ? V.OnDevice : V.ReferenceOnDevice;
    if (IsPointer && Decays)
      Type = V.ElementOnDevice.After.empty()
                 ? Spelling{V.ElementOnDevice.declare("*"), ""}
                 : Spelling{V.ElementOnDevice.Before + "(*", ")" + V.ElementOnDevice.After};
    else if (Each.How == Passing::Temporary && V.Ty->isScalar() && V.OnDevice.After.empty())
      Type = {V.OnDevice.declare("&"), ""};
    const std::string Value = deviceAddress(Each, (IsPointer || Decays ? "" : "&") + V.HostName);
    if (V.TypeIsVisible) {
      add(Name, Type, Value, "void *").IsRestrict = Each.IsRestrict;
      return;
    }
    const std::string Address = E.name(V.Name + "_address");
    add(Address, {"void *", ""}, Value, "void *").Binding =
        Type.declare(Name) + (IsPointer ? " = (decltype(" : " = *(decltype(&") + Name + "))" +
        Address + ";";
  }

  std::string bytesOf(const PrivateCopy &Copy) const {
    const Variable &V = *Copy.Var;
    if (Copy.Section)
      return "(" + Copy.Section->Length + ") * " +
             (isDeclaredIn(V, K.Root->Range) ? std::to_string(V.Ty->Element->Size)
                                             : "sizeof " + V.HostName + "[0]");
    // The host may have no name for what an earlier kernel declared.
    const auto IsTemporary = [&](const Parameter &Each) {
      return Each.Var == &V && Each.How == Passing::Temporary;
    };
    return isDeclaredIn(V, K.Root->Range) || llvm::any_of(K.Parameters, IsTemporary)
               ? std::to_string(V.Ty->Size)
               : "sizeof " + V.HostName;
  }

  static void addTo(std::string &Sum, const std::string &Term) {
    Sum = Sum == "0" ? Term : Sum + " + " + Term;
  }

  std::string initialValue(const PrivateCopy &Copy) const {
    const std::string &Name = Copy.Var->HostName;
    const std::string Host = "&" + Name + (Copy.Section ? "[" + Copy.Section->Start + "]" : "");
    if (Copy.Pointers.empty())
      return call("acc2cuda_temporary", {"&" + E.region(), Host, bytesOf(Copy)});
    return call("acc2cuda_temporary_with_pointers",
                {"&" + E.region(),
                 Copy.Section ? "ACC2CUDA_COPY | ACC2CUDA_POINTEE" : "ACC2CUDA_COPY",
                 stringLiteral(Name), Host, bytesOf(Copy), Copy.Pointers});
  }

  void addCopy(const PrivateCopy &Copy, bool IsFromHost = false) {
    const Variable &V = *Copy.Var;
    const CopyNames Names = namesOf(E, Copy);
    deduce(V);
    if (Copy.Section && Names.Start != Copy.Section->Start)
      addPlain(Names.Start, "acc2cuda_int", Copy.Section->Start);
    if (Copy.Section && Names.Length != Copy.Section->Length)
      addPlain(Names.Length, "acc2cuda_int", Copy.Section->Length);
    if (IsFromHost && !Copy.Section && V.Ty->Kind == TypeKind::Pointer)
      addPlain(Names.Initial, "void *",
               call("ACC2CUDA_TEMPORARY_POINTER", {E.region(), V.HostName}));
    else if (IsFromHost)
      addPlain(Names.Initial, "void *", initialValue(Copy));
    if (Copy.In != Memory::Global)
      return;
    addPlain(Names.Storage, "acc2cuda_storage",
             call("acc2cuda_private_storage",
                  {"&" + E.region(), E.name("shape"), ownerTag(Copy.For), bytesOf(Copy)}));
    if (Copy.For == Owner::Worker)
      addTo(Result.BytesPerGang, std::to_string(Copy.Workers) + " * " + bytesOf(Copy));
    else
      addTo(Copy.For == Owner::Gang ? Result.BytesPerGang : Result.BytesPerThread, bytesOf(Copy));
  }

  void addBounds(const StagedArray &Array) {
    const std::string Name = boundsName(E, *Array.Var);
    if (llvm::none_of(Result.Arguments, [&](const Argument &Each) { return Each.Name == Name; }))
      addPlain(Name, "acc2cuda_bounds",
               call("acc2cuda_mapped_bounds",
                    {"&" + E.region(), Array.Var->HostName,
                     Array.Condition.empty() ? "1" : withRegion(E, Array.Condition)}));
  }

  void addFor(const op::ReduceGangs &Op) {
    std::string Bytes = "0";
    size_t Parts = 0;
    for (const Reduction &Each : Op.Reductions) {
      addCopy(Each.Copy);
      addTo(Bytes, bytesOf(Each.Copy));
      Parts += partsOf(E, Each, "").size();
      if (!Each.Copy.Var->Ty->isScalar() || Each.Copy.Section)
        addTo(Result.BytesPerGang, bytesOf(Each.Copy));
    }
    addPlain(E.name("workspace"), "acc2cuda_workspace",
             call("acc2cuda_reduction_workspace",
                  {"&" + E.region(), E.name("shape"), Bytes + " + " + std::to_string(16 * Parts)}));
  }

  const Emitter &E;
  const Node &Kernel;
  const op::Kernel &K;
  Signature Result;
  VariableSet Deduced;
};

} // namespace

Signature signatureOf(const Emitter &E, const Node &Kernel) {
  return SignatureBuilder(E, Kernel).run();
}

} // namespace acc2cuda
