// Gathers a launcher's parameters, and defines it.

#include "Launcher.h"

namespace acc2cuda {

namespace {

bool isPointer(const Parameter &Each) {
  return Each.How == Passing::Address || Each.How == Passing::DeviceAddress;
}

/// Whether a pointer to T is the same to the user's function and beside the kernel.
bool isPlainData(const Type &T, bool IsCxx) {
  if (decays(T))
    return T.Size != 0 && isPlainData(*T.Element, IsCxx);
  return isPlainNumber(T) || (!IsCxx && T.Kind == TypeKind::Record && T.Size != 0);
}

/// What to call the value of some code: its last name.
std::string stemOf(const HostExpr &Value) {
  if (Value.Op > HostOp::Quotient)
    return Value.Op == HostOp::RowLanes ? "row_lanes" : "checked";
  const std::string Code = toProse(Value);
  const auto IsLetter = [](char Letter) { return llvm::isAlnum(Letter) || Letter == '_'; };
  const llvm::StringRef Trimmed = llvm::StringRef(Code).rtrim("()[] +-*/0123456789");
  const std::string Last(Trimmed.rbegin(),
                         std::find_if_not(Trimmed.rbegin(), Trimmed.rend(), IsLetter));
  if (Code.starts_with("sizeof"))
    return "bytes";
  const bool IsOneThing = Value.Op != HostOp::Written || Value.How == Binds::Postfix;
  return Last.empty() || llvm::isDigit(Last.back()) || !IsOneThing
             ? "size"
             : std::string(Last.rbegin(), Last.rend());
}

} // namespace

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

Spelling pointerTo(const Spelling &Target) {
  return Target.After.empty() ? Spelling{Target.declare("*"), ""}
                              : Spelling{Target.Before + "(*", ")" + Target.After};
}

unsigned variableRank(const Type &T) {
  const Type *Element = T.Element;
  if (Element == nullptr || T.IsClass || Element->Kind != TypeKind::Array || Element->Size != 0)
    return T.IsVariableLength ? 1 : 0;
  return 1 + std::max(variableRank(*Element), 1U);
}

Launcher::Launcher(Emitter &E, const Node &Launch)
    : E(E), First(plainestOf(Launch).get<op::Kernel>()) {
  for (const op::Kernel *K : opsOf<op::Kernel>(Launch))
    for (const Parameter &Each : K->Parameters)
      OfKernels.push_back(&Each);
  for (const char *Own : {"region", "shape", "lanes", "phase", "shared"})
    Names.insert(E.name(Own));
}

std::string Launcher::freshName(const std::string &Stem) {
  std::string Name = Stem;
  for (unsigned Number = 2; !Names.insert(Name).second; ++Number)
    Name = E.name(Stem + std::to_string(Number));
  return Name;
}

std::string Launcher::pass(const std::string &Stem, const LauncherType &Type,
                           const std::string &Code) {
  const auto Known = llvm::find_if(Parameters, [&](const Passed &Each) {
    return Each.Code == Code && Each.Type.InCxx.Before == Type.InCxx.Before;
  });
  return Known != Parameters.end() ? Known->Name
                                   : Parameters.emplace_back(freshName(Stem), Type, Code).Name;
}

std::string Launcher::passType(const std::string &Stem, const std::string &Code) {
  const std::string Declaration = "class " + Stem;
  if (std::ranges::count(Types, Declaration, &TemplateParameter::Declaration) == 0)
    Types.push_back({Declaration, Code});
  else if (std::ranges::find(Types, Declaration, &TemplateParameter::Declaration)->Argument != Code)
    return passType(E.name(Stem + "2"), Code);
  return Stem;
}

void Launcher::inherit(llvm::ArrayRef<TemplateParameter> List) {
  if (List.size() > Inherited.size())
    Inherited = List.vec();
}

LauncherType Launcher::typeOf(const Parameter &Each) const {
  const Variable &V = *Each.Var;
  const Type &T = *V.Ty;
  const FunctionScope &Place = *First.Place;
  const bool ByValue = Each.How == Passing::Value || Each.How == Passing::CurrentValue;
  if (!E.P.IsCxx && ByValue && isPlainNumber(T)) {
    const std::string Plain = T.Kind == TypeKind::Bool ? "int" : spellArithmetic(T);
    return {Plain, {Plain, ""}};
  }
  // A template has one text for all types, and a class may keep its types to itself.
  const bool IsSpelt = V.TypeIsSpelt && V.TypeIsVisible && !T.IsClass &&
                       (V.Declared || !E.P.IsCxx) && !Place.Class &&
                       Place.TemplateParameters.empty();
  const bool HasElements = isPointer(Each) || decays(T);
  const Type *Target = HasElements ? T.Element : &T;
  LauncherType Result{Target != nullptr && Target->IsVolatile ? "const volatile void *"
                                                              : "const void *"};
  if (IsSpelt && ByValue && isPlainNumber(T))
    Result.InCxx = V.OnDevice;
  else if (IsSpelt && !ByValue && Each.How != Passing::Object && Target != nullptr &&
           isPlainData(*Target, E.P.IsCxx) && variableRank(T) == 0)
    Result.InCxx = HasElements ? pointerTo(V.ElementOnDevice)
                               : pointerTo({(T.IsConst ? "const " : "") + V.OnDevice.Before, ""});
  else if (!E.P.IsCxx || variableRank(T) != 0 || (HasElements && Target == nullptr))
    Result.InCxx = {"const volatile void *", ""};
  return Result;
}

std::string Launcher::given(const Parameter &Each) {
  const Variable &V = *Each.Var;
  const bool ByValue = Each.How == Passing::Value || Each.How == Passing::CurrentValue;
  HostExpr Value = Each.How == Passing::CurrentValue ? host::current(V) : host::variable(V);
  if (isPointer(Each) || (decays(*V.Ty) && !ByValue))
    Value = V.Ty->IsClass ? Value : untyped(Value, V.Ty->Element);
  else if (Each.How == Passing::Reference || (ByValue && !E.P.IsCxx && !isPlainNumber(*V.Ty)))
    Value = untyped(host::addressOf(Value), V.Ty);
  const std::string Name = pass(V.Name, typeOf(Each), E.spell(Value));
  std::ranges::find(Parameters, Name, &Passed::Name)->IsMutable = Each.How == Passing::Object;
  return Name;
}

const Parameter *Launcher::find(const Variable *V, std::initializer_list<Passing> Ways) const {
  const auto Found = llvm::find_if(OfKernels, [&](const Parameter *Each) {
    return Each->Var == V && V->Where != Storage::This && Each->Pointers.empty() &&
           llvm::is_contained(Ways, Each->How);
  });
  return Found != OfKernels.end() ? *Found : nullptr;
}

/// The parameter of a kernel that gives Value, with its type.
const Parameter *Launcher::parameterFor(const HostExpr &Value) const {
  const bool IsAddress = Value.Op == HostOp::Prefix && Value.Text == "&";
  const Variable *V = IsAddress ? Value.Operands[0].Var : Value.Var;
  if (V == nullptr)
    return nullptr;
  if (Value.Op == HostOp::Current)
    return find(V, {Passing::CurrentValue});
  if (!IsAddress && isPlainNumber(*V->Ty))
    return find(V, {Passing::Value});
  if (!IsAddress && V->Ty->Kind == TypeKind::Container)
    return find(V, {Passing::Object});
  const Parameter *Found = IsAddress != decays(*V->Ty) ? find(V, {Passing::Reference}) : nullptr;
  if (Found == nullptr && !IsAddress)
    Found = find(V, {Passing::Address, Passing::DeviceAddress});
  const bool IsTyped = Found != nullptr &&
                       !llvm::StringRef(typeOf(*Found).InCxx.Before).contains("void") &&
                       untyped(Value, IsAddress ? V->Ty : V->Ty->Element) == Value;
  return IsTyped ? Found : nullptr;
}

/// Whether the user's text is arithmetic on numbers that the launcher has by the same names.
bool Launcher::canName(const HostExpr &Text) const {
  const auto Tokens =
      llvm::ArrayRef(E.P.Source.Tokens).slice(Text.Range.Begin, Text.Range.End - Text.Range.Begin);
  return !Tokens.empty() && llvm::all_of(Tokens, [&](const Token &Next) {
    if (Next.Kind != TokenKind::Word)
      return Next.Kind == TokenKind::Number ||
             llvm::is_contained({"+", "-", "*", "/", "%", "(", ")", "<<", ">>"}, Next.Text);
    return llvm::any_of(OfKernels, [&](const Parameter *Each) {
      const Variable &V = *Each->Var;
      const bool IsCurrent = Each->How == Passing::CurrentValue && !Text.Operands.empty();
      const auto Own = std::ranges::find(Parameters, V.Name, &Passed::Name);
      return V.Name == Next.Text && isPlainNumber(*V.Ty) && Own != Parameters.end() &&
             Own->Code == (IsCurrent ? currentName(E, V) : V.Name);
    });
  });
}

bool Launcher::canEvaluate(const HostExpr &Value) const {
  if (parameterFor(Value) != nullptr)
    return true;
  if (Value.Op == HostOp::Written)
    return canName(Value);
  if (Value.Op == HostOp::Member)
    return (Value.Text == ".size()" || Value.Text == ".data()") &&
           parameterFor(Value.Operands[0]) != nullptr;
  if (Value.Op == HostOp::Prefix && Value.Text == "sizeof " &&
      Value.Operands[0].Op != HostOp::Subscript)
    return parameterFor(host::addressOf(Value.Operands[0])) != nullptr;
  if (Value.Var != nullptr || (Value.Op == HostOp::Prefix && Value.Text == "&"))
    return false;
  return llvm::all_of(Value.Operands, [&](const HostExpr &Each) { return canEvaluate(Each); });
}

std::string Launcher::substitute(const HostExpr &Value) {
  using enum HostOp;
  if (const Parameter *Each = parameterFor(Value))
    return given(*Each);
  if (Value.Op == Lanes)
    return E.name("lanes");
  const bool IsSize = Value.Op == Prefix && Value.Text == "sizeof ";
  const bool IsArithmetic =
      llvm::is_contained({Binary, Conditional, Widen, Quotient, Saturated, Trips, SizeTest},
                         Value.Op) ||
      (Value.Op == Prefix && !IsSize);
  if (!IsArithmetic && !canEvaluate(Value)) {
    const std::string Code = E.spell(Value);
    return pass(E.name(stemOf(Value)), {"acc2cuda_int", {"acc2cuda_int", ""}},
                E.Options.Checks ? "ACC2CUDA_UNCHECKED_SIZE(" + Code + ")" : Code);
  }
  if (IsSize && Value.Operands[0].Op != Subscript)
    return "sizeof(*" + given(*parameterFor(host::addressOf(Value.Operands[0]))) + ")";
  if (Value.Op != Written)
    return "";
  return withoutOrigins(E.copyBesideKernels(Value.Range, {}, First.Place->Top));
}

std::string Launcher::spell(const HostExpr &Value) {
  return toCode(Value, {E.region(), [this](const HostExpr &Part) { return substitute(Part); }});
}

std::string Launcher::test(const HostExpr &Condition) {
  Lines Parts;
  for (const HostExpr &Each : host::conjuncts(Condition)) {
    const auto [Entry, IsNew] = TestNames.try_emplace(Each);
    if (IsNew) {
      const HostOp Op = Each.Op == HostOp::Binary ? Each.Operands.back().Op : Each.Op;
      const char *Stem = Op >= HostOp::Apart && Op <= HostOp::Unaliased ? "apart" : "fits";
      Entry->second = freshName(E.name(Op == HostOp::SizeTest ? Each.Text : Stem));
      Tests.push_back("const bool " + Entry->second + " = " + spell(Each) + ";");
    }
    Parts.push_back(Entry->second);
  }
  return Parts.empty() ? "true" : llvm::join(Parts, " && ");
}

std::string Launcher::define(const Lines &Body, Definitions &Defined) const {
  const FunctionScope &Place = *First.Place;
  std::vector<TemplateParameter> Template = Types;
  llvm::append_range(Template, Inherited);
  const std::string Explicit = templateArguments(Template);
  Lines Declarations{"acc2cuda_region *" + E.region()};
  Lines InC{"acc2cuda_region *"};
  Lines Arguments{"&" + E.region()};
  for (const Passed &Each : Parameters) {
    Spelling Type = Each.Type.InCxx;
    if (Type.Before.empty()) {
      const std::string Deduced = E.name(Each.Name + "_host");
      Template.push_back({"class " + Deduced});
      Type.Before = (Each.IsMutable ? "" : "const ") + Deduced + " &";
    }
    Declarations.push_back(Type.declare(Each.Name));
    InC.push_back(Each.Type.InC);
    Arguments.push_back(Each.Code);
  }
  Lines Statements = Tests.empty() ? Lines() : unchecked(E, Tests);
  llvm::append_range(Statements, Body);

  const std::string Name = "launch_" + E.kernelName(Place, First.Root->Range.Begin) + First.Suffix +
                           (E.P.IsCxx ? "" : "_" + E.Fingerprint);
  const std::string Line = E.Options.Lines == LineMarkers::Pinned
                               ? origin(E.P.Source, First.Construct->Range.Begin)
                               : "";
  std::string Above = "void " + Name + "(" + llvm::join(InC, ", ") + ");\n";
  if (E.P.IsCxx)
    Above = Place.Open + Line + (Template.empty() ? "" : templateHeader(Template)) +
            block(call("static void " + Name, Declarations), Statements) + "\n" + Place.Close +
            "\n";
  else
    Defined.Separate +=
        Line + block(call("extern \"C\" void " + Name, Declarations), Statements) + "\n\n";
  Defined.InFile.push_back({.Range = {Place.Top, Place.Top}, .Before = Above, .IsAbove = true});
  return call(Name + Explicit, Arguments) + ";";
}

} // namespace acc2cuda
