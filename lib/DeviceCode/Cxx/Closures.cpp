// Turns the lambdas and local classes that host code hands to kernels into named classes.
//
// CUDA cannot instantiate a kernel with a type that is local to a host function, and a closure's
// captures hold host addresses. The class that replaces a lambda lists its captures, so that
// acc2cuda::closure can give a kernel a copy that holds device addresses.

#include "../PointerTables.h"
#include "LocalTypes.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// One lambda or local class in the text, with each of its instantiations.
struct LocalType {
  std::vector<const TagDecl *> Instances;
  std::string Name;
};

/// The class that takes a local type's place, as it is built up.
struct Outline {
  std::vector<TemplateParameter> Parameters;
  std::string Aliases;
  std::string Members;
  /// What the body starts with, what the lambda's place passes, and the list of captures.
  std::string Prologue;
  std::vector<std::string> Arguments;
  std::string Visits;
  /// The names of the captured packs, each of which is spread again around the body.
  std::vector<std::string> Packs;
};

/// What the instantiations of one lambda capture, and do with pointers.
struct CapturedPointers {
  PointerUses Uses;
  /// By name, `this` included.
  llvm::StringMap<std::vector<PointerRoot>> Roots;
};

const FunctionDecl *ownerOf(const TagDecl &Tag) {
  return dyn_cast_or_null<FunctionDecl>(Tag.getParentFunctionOrMethod());
}

/// The access in force where a class defines a member or a friend.
AccessSpecifier accessAt(const FunctionDecl &F) {
  const auto &Class = *cast<CXXRecordDecl>(F.getLexicalDeclContext());
  const SourceManager &SM = F.getASTContext().getSourceManager();
  AccessSpecifier Access = Class.isClass() ? AS_private : AS_public;
  for (const Decl *D : Class.decls())
    if (isa<AccessSpecDecl>(D) && SM.isBeforeInTranslationUnit(D->getLocation(), F.getLocation()))
      Access = D->getAccess();
  return Access;
}

std::string header(ArrayRef<TemplateParameter> Parameters) {
  const auto Declarations =
      llvm::map_range(Parameters, [](const auto &P) { return P.Declaration; });
  return Parameters.empty() ? "" : "template <" + llvm::join(Declarations, ", ") + ">\n";
}

std::string arguments(ArrayRef<TemplateParameter> Parameters) {
  const auto Arguments = llvm::map_range(Parameters, [](const auto &P) { return P.Argument; });
  return Parameters.empty() ? "" : "<" + llvm::join(Arguments, ", ") + ">";
}

class Hoister {
public:
  Hoister(const Unit &U, const CallGraph &Graph, Editor &Edits)
      : U(U), Graph(Graph), Edits(Edits), Lambdas(U), Survey(U, Graph) {}

  void run() {
    for (const TagDecl *Tag : localTypesOnDevice(U, Graph, Edits, Lambdas))
      Types[Lambdas.textOf(*Tag).End].Instances.push_back(Tag);
    if (Types.empty())
      return;
    for (const Site &Each : Graph.Sites)
      if (Each.Function != nullptr)
        DeviceFunctions.insert(Each.Function->getLocation());
    for (auto &Entry : Types) {
      LocalType &Each = Entry.second;
      Each.Name = nameFor(*Each.Instances.front());
      if (isClosure(*Each.Instances.front()))
        hoistLambda(Each);
      else
        hoistClass(Each);
    }
    // The class for such a lambda is not laid out as its closure was.
    for (const TagDecl *Closure : WithPacks)
      if (llvm::any_of(Types.at(Lambdas.textOf(*Closure).End).Instances,
                       [&](const TagDecl *Each) { return U.EmbeddedClosures.contains(Each); }))
        fail(Closure->getLocation(), "this lambda captures a parameter pack, so a region cannot "
                                     "take it as a member of an object; copy it to a variable");
  }

private:
  std::string nameFor(const TagDecl &Tag) {
    const std::string Stem = hoistedStem(U, Tag);
    std::string Name = Stem;
    for (unsigned Suffix = 2; !Names.insert(Name).second; ++Suffix)
      Name = Stem + "_" + std::to_string(Suffix);
    return Name;
  }

  void fail(SourceLocation Loc, const std::string &Message) const {
    U.Out.Report.error(U.Tokens.indexOf(Loc).value_or(0), Message);
  }

  const FunctionScope &scopeAround(const TagDecl &Tag) {
    const FunctionDecl *Owner = ownerOf(Tag);
    const auto [Entry, IsNew] = Scopes.try_emplace(Owner != nullptr ? cast<Decl>(Owner) : &Tag);
    if (IsNew)
      Entry->second =
          Owner != nullptr ? describeScope(U, *Owner) : FunctionScope{.Top = topOf(U, Tag)};
    return Entry->second;
  }

  /// Declares again, as members, the aliases and constants of the function that the text names.
  void addAliases(const Borrowings &Found, const llvm::StringSet<> &Captured, Outline &Out) {
    for (const NamedDecl *D : llvm::make_second_range(Found.Locals)) {
      const auto *Var = dyn_cast<VarDecl>(D);
      const std::string Name = D->getNameAsString();
      if (Captured.contains(Name))
        continue;
      if (const auto *Tag = dyn_cast<TagDecl>(D)) {
        Out.Aliases += Imports.lookup(Lambdas.textOf(*Tag->getDefinitionOrSelf()).End);
      } else if (const auto *Alias = dyn_cast<TypedefNameDecl>(D)) {
        if (Alias->getAnonDeclWithTypedefName() == nullptr)
          Out.Aliases += "  " + Edits.render(D->getSourceRange()) + ";\n";
      } else if (Var != nullptr && isPlainConstant(*Var)) {
        const QualType T = asWritten(*Var).getType().getUnqualifiedType();
        Out.Aliases += "  static constexpr " + (T->isUndeducedType() ? "auto" : typeName(U, T)) +
                       " " + Name + " = " + Edits.render(Var->getInit()->getSourceRange()) + ";\n";
      } else {
        fail(D->getLocation(),
             "a lambda or local class that runs on the device names '" + Name +
                 "' without capturing it; copy it to a variable that is captured");
      }
    }
  }

  /// Puts the class where the function can name it, and returns that name.
  std::string place(const TagDecl &Tag, const std::string &Name,
                    ArrayRef<TemplateParameter> Parameters, TextEdit Body) {
    const FunctionScope &Place = scopeAround(Tag);
    const std::string Head = header(Parameters);
    const bool NeedsHiding =
        U.Out.Source.Tokens[Place.Top].Place.File == 0 && !Tag.isInAnonymousNamespace();
    const std::string Hiding =
        NeedsHiding ? unnamedNamespaceIn(U, *Tag.getDeclContext()) + " {\n" : "";
    TokenIndex Above = Place.Top;
    std::string Before = Place.Open + Hiding + Head + "struct ";
    std::string After = (NeedsHiding ? "} // namespace\n" : "") + Place.Close;
    // Nested in the class, it can use whatever the member function can.
    if (Place.Class && Place.Class->DefinesFunction) {
      const FunctionDecl &Method = patternOf(outermostFunction(*ownerOf(Tag)));
      Above = firstTokenOf(U, Method);
      Before = "public:\n" + Head + "struct ";
      After = getAccessSpelling(accessAt(Method)).str() + ":\n";
    } else if (Place.Class) {
      const TokenIndex Brace = Place.Class->ClosingBrace;
      std::string Declaration = "public: " + Head + "struct " + Name + "; ";
      llvm::replace(Declaration, '\n', ' ');
      Edits.wrap(TokenRange{Brace, Brace + 1}, Declaration);
      Before.clear();
      for (const std::vector<TemplateParameter> &List : Place.Class->TemplateParameters)
        Before += header(List);
      Before += Head + "struct " + Place.Class->QualifiedName + "::";
      After.clear();
    }
    Body.Before = Before + Name + " {\n" + Body.Before;
    Body.After += "};\n" + After;
    U.Out.Device.Hoisted.push_back({std::move(Body), Above});
    return Name + arguments(Parameters);
  }

  void hoistClass(const LocalType &Type) {
    const TagDecl &Tag = *Type.Instances.front();
    const TokenRange Text = Lambdas.textOf(Tag);
    Outline Out{.Parameters = scopeAround(Tag).TemplateParameters};
    addAliases(borrowingsOf(U, Type.Instances, Lambdas), {}, Out);
    const std::string Own = Tag.getIdentifier() != nullptr ? Tag.getNameAsString() : "type";
    const std::string Keyword = U.Out.Source.Tokens[Text.Begin].Text;
    const std::string Frame = packingOf(Tag) != 0 ? underPacking(packingOf(Tag), "@;") : "@;";
    const auto [Above, Below] = StringRef(Frame).split('@');
    const std::string Scope = place(Tag, Type.Name, Out.Parameters,
                                    {.Range = {Text.Begin + 1, Text.End},
                                     .Before = Out.Aliases + Above.str() + "  " + Keyword +
                                               (Tag.getIdentifier() ? " " : " type "),
                                     .After = Below.str() + "\n"});
    const std::string Full = "typename " + Scope + "::" + Own;
    const TypedefNameDecl *Alias = Tag.getTypedefNameForAnonDecl();
    const std::string Local = Alias != nullptr ? Alias->getNameAsString() : Tag.getNameAsString();

    std::string Import = Local.empty() ? "" : "using " + Local + " = " + Full + "; ";
    std::string Constants;
    if (const auto *Enum = dyn_cast<EnumDecl>(&Tag); Enum != nullptr && !Enum->isScoped())
      for (const EnumConstantDecl *Each : Enum->enumerators())
        Constants += "static constexpr auto " + Each->getNameAsString() + " = " + Scope +
                     "::" + Each->getNameAsString() + "; ";
    Imports[Text.End] = "  " + Import + Constants + "\n";
    if (Alias != nullptr)
      Import = Full;
    else
      Import += Constants + (Tag.isFreeStanding() ? "" : Full);
    Edits.addEverywhere({.Range = Text, .Replacement = Import});
  }

  /// A reference that is bound to a global is a constant, which a lambda uses with no capture.
  static std::vector<LambdaCapture> capturesOf(const LambdaExpr &Lambda, const Borrowings &Found) {
    std::vector<LambdaCapture> All(Lambda.capture_begin(), Lambda.capture_end());
    for (const NamedDecl *D : llvm::make_second_range(Found.Locals))
      if (const auto *Var = dyn_cast<VarDecl>(D);
          Var != nullptr && Var->getType()->isReferenceType() &&
          Var->isUsableInConstantExpressions(Var->getASTContext()))
        All.emplace_back(Var->getLocation(), true, LCK_ByRef, const_cast<VarDecl *>(Var));
    return All;
  }

  CapturedPointers pointersOf(const LocalType &Type, const Borrowings &Found) {
    const llvm::SetVector<const Site *> Sites = Survey.sitesFrom([&](const Site &Each) {
      const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Each.Function);
      return Method != nullptr && llvm::is_contained(Type.Instances, Method->getParent());
    });
    CapturedPointers Result{Survey.usesBy(Sites.getArrayRef())};
    for (const TagDecl *Instance : Type.Instances) {
      const LambdaExpr &Lambda = *Lambdas.find(*Instance);
      for (const LambdaCapture &Capture : capturesOf(Lambda, Found)) {
        if (Capture.capturesThis())
          Result.Roots["this"].push_back(
              {cast<CXXMethodDecl>(outermostFunction(*Lambda.getCallOperator()))
                   .getFunctionObjectParameterType()});
        else if (const ValueDecl *Var =
                     Capture.capturesVariable() ? Capture.getCapturedVar() : nullptr)
          Result.Roots[Var->getName()].push_back({Var->getType().getNonReferenceType(), Var});
      }
    }
    return Result;
  }

  /// The last argument of a call of Captures, for the capture whose value is Object.
  std::string tableFor(const CapturedPointers &Pointers, StringRef Name,
                       const std::string &Object) const {
    const std::string Table =
        pointerTable(U, Pointers.Uses, Pointers.Roots.at(Name), Object, Listing::Always);
    return Table.empty() ? "" : ", " + Table;
  }

  /// The other pointers that the lambda captures, and that this one only bounds.
  static std::string startsFor(const CapturedPointers &Pointers, const LambdaExpr &Lambda,
                               const ValueDecl &Var) {
    std::string Text;
    for (const LambdaCapture &Other : Lambda.captures()) {
      const ValueDecl *Start = Other.capturesVariable() ? Other.getCapturedVar() : nullptr;
      const bool IsCopy = Other.getCaptureKind() == LCK_ByCopy;
      if (Start == nullptr || boundedBy(Pointers.Uses, Var, Start).empty() ||
          (IsCopy && Start->getType().getNonReferenceType()->isArrayType()))
        continue;
      const std::string Name = Start->getNameAsString();
      Text +=
          IsCopy ? ", captures.on_host(" + Name + ")" : ", *captures.on_host(" + Name + "_address)";
    }
    return Text;
  }

  void captureThis(const LambdaExpr &Lambda, const LambdaCapture &Capture, const Borrowings &Found,
                   const CapturedPointers &Pointers, Outline &Out) {
    const auto &Method = cast<CXXMethodDecl>(outermostFunction(*Lambda.getCallOperator()));
    const bool IsCopy = Capture.getCaptureKind() == LCK_StarThis;
    const std::string Class = Method.getParent()->getNameAsString();
    if (IsCopy)
      Out.Parameters.push_back({"class self_type", Class});
    Out.Members += IsCopy
                       ? "  self_type self;\n"
                       : "  " + std::string(Method.isConst() ? "const " : "") + Class + " *self;\n";
    Out.Arguments.emplace_back(IsCopy ? "*this" : "this");
    Out.Visits += std::string("    captures.") + (IsCopy ? "value" : "reference") +
                  "(\"this\", self" + tableFor(Pointers, "this", IsCopy ? "self" : "*self") +
                  ");\n";
    for (const MemberExpr *Member : Found.ImplicitMembers)
      Edits.wrap(SourceRange(Member->getBeginLoc()), IsCopy ? "self." : "self->");
    for (const CXXThisExpr *Self : Found.Selves)
      Edits.replace(Self->getSourceRange(), IsCopy ? "(&self)" : "self");
  }

  /// The type of a captured variable, without its reference.
  Spelling typeOfCapture(const ValueDecl &Var, const std::string &Source, const TagDecl &Closure,
                         Outline &Out) const {
    Variable Spelt{.Name = Var.getNameAsString()};
    const QualType T = Var.getType().getNonReferenceType();
    if (ownerOf(Closure) != nullptr)
      spellVariable(U, *ownerOf(Closure), Var, Spelt);
    if (ownerOf(Closure) == nullptr || !Spelt.TypeIsSpelt || !Spelt.TypeIsVisible ||
        Source != Spelt.Name) {
      const std::string Trait = Source == Spelt.Name ? "Unreferenced" : "Decayed";
      const std::string Name = U.Out.Source.unusedName(Spelt.Name + "_type");
      Out.Parameters.push_back(
          {"class " + Name, "acc2cuda::" + Trait + "<decltype(" + Source + ")>"});
      return {Name, ""};
    }
    Spelling Type = Spelt.OnDevice;
    if (T.isConstQualified() && !T->isArrayType())
      Type.Before = T->isPointerType() ? Type.Before + " const" : "const " + Type.Before;
    return Type;
  }

  /// The whole pack is one member. Source is the pattern that gives an element.
  void capturePack(const LambdaExpr &Lambda, const std::string &Name, const std::string &Source,
                   const Borrowings &Found, const CapturedPointers &Pointers, Outline &Out) {
    if (!U.AST.getLangOpts().CPlusPlus14)
      fail(Lambda.getBeginLoc(),
           "a lambda that runs on the device can capture the parameter pack '" + Name +
               "' only from C++14 on");
    const bool IsCopy = !capturesPackByReference(U, Lambda, Name);
    const bool IsOnlyRead = !Found.Written.contains(Name);
    const auto Roots = Pointers.Roots.lookup(Name);
    if (!IsCopy && !IsOnlyRead &&
        llvm::any_of(Roots, [](const PointerRoot &Each) { return Each.Type->isPointerType(); }))
      fail(Lambda.getBeginLoc(), "a lambda that runs on the device cannot change the host's "
                                 "pointers '" +
                                     Name + "'; capture them by value");
    const std::string Table = Roots.empty() ? "" : tableFor(Pointers, Name, "(" + Source + ")");
    const std::string ByReference = IsOnlyRead ? "read" : "referred";
    const std::string Maker = IsCopy ? "copied" : ByReference;
    const auto Whole = [&](const std::string &Rest) {
      return "acc2cuda::pack(acc2cuda::capture::" + Maker + "(\"" + Name + "\", " + Source + Rest +
             ")...)";
    };
    const std::string Type = U.Out.Source.unusedName(Name + "_type");
    U.Out.Device.Headers.insert("packs.h");
    Out.Parameters.push_back({"class " + Type, "decltype(" + Whole("") + ")"});
    Out.Members += "  " + Type + " " + Name + "_pack;\n";
    Out.Arguments.push_back(Whole(Table));
    Out.Visits += "    " + Name + "_pack.acc2cuda_captures(captures);\n";
    Out.Packs.push_back(Name);
    WithPacks.push_back(Lambda.getLambdaClass());
  }

  /// The body becomes that of an inner lambda, which has the elements as its parameters.
  void spreadPacks(const LambdaExpr &Lambda, const Outline &Out) {
    std::string Result;
    if (Lambda.hasExplicitResultType())
      Result = "-> " +
               Edits.render(
                   Lambda.getCallOperator()->getFunctionTypeLoc().getReturnLoc().getSourceRange()) +
               " ";
    for (const std::string &Name : Out.Packs)
      Edits.wrap(Lambda.getBody()->getSourceRange(),
                 "{ return " + Name + "_pack.apply([&](auto &..." + Name + ") " + Result, "); }");
  }

  void captureVariable(const LambdaExpr &Lambda, const LambdaCapture &Capture,
                       const Borrowings &Found, const CapturedPointers &Pointers, Outline &Out) {
    const ValueDecl &Var = *Capture.getCapturedVar();
    const std::string Name = Var.getNameAsString();
    const std::string Quoted = "\"" + Name + "\", ";
    const QualType T = Var.getType().getNonReferenceType();
    const std::string Source = Lambda.isInitCapture(&Capture)
                                   ? Edits.render(cast<VarDecl>(Var).getInit()->getSourceRange())
                                   : Name;
    if (asWritten(Var).isParameterPack()) {
      capturePack(Lambda, Name, Source, Found, Pointers, Out);
      return;
    }
    if (T->isVariablyModifiedType()) {
      fail(Capture.getLocation(), "a lambda that runs on the device cannot capture '" + Name +
                                      "'; capture a plain pointer or a struct in its place");
      return;
    }
    const Spelling Type = typeOfCapture(Var, Source, *Lambda.getLambdaClass(), Out);
    const bool IsTemplate = Lambda.getCallOperator()->getTemplateInstantiationPattern() != nullptr;
    const std::string Starts = startsFor(Pointers, Lambda, Var);
    if (Capture.getCaptureKind() == LCK_ByCopy) {
      const bool IsArray = T->isArrayType();
      Out.Members += "  " +
                     (IsArray ? "acc2cuda::ArrayCopy<" + Type.declare("") + "> " + Name + "_copy"
                              : Type.declare(Name)) +
                     ";\n";
      Out.Arguments.push_back(Source);
      if (IsArray)
        Out.Prologue += " auto &" + Name + " = " + Name + "_copy.elements;";
      else if (Found.Recaptured.contains(Name))
        Out.Prologue += " auto &" + Name + " = this->" + Name + ";";
      const std::string Object = IsArray ? Name + "_copy.elements" : Name;
      if (!Starts.empty())
        Out.Visits += "    captures.bound(" + Quoted + Name + Starts + ");\n";
      else if (!T->isArithmeticType() || IsTemplate)
        Out.Visits +=
            "    captures.value(" + Quoted + Object + tableFor(Pointers, Name, Object) + ");\n";
      return;
    }

    const bool IsOnlyRead = !Found.Written.contains(Name) && T->isScalarType();
    if (T->isPointerType() && !IsOnlyRead)
      fail(Capture.getLocation(), "a lambda that runs on the device cannot change the host's "
                                  "pointer '" +
                                      Name + "'; capture it by value");
    const std::string Address = Name + "_address";
    Out.Members += "  " + pointerTo(Type, "*").declare(Address) + ";\n";
    // Device code's spelling of a type leaves out `restrict`, which no implicit conversion drops.
    const bool DropsRestrict =
        T.isRestrictQualified() && Type.Before != U.Out.Source.unusedName(Name + "_type");
    Out.Arguments.push_back((DropsRestrict ? "(" + pointerTo(Type, "*").declare("") + ")&" : "&") +
                            (Source == Name ? Name : "(" + Source + ")"));
    Out.Prologue += " auto &" + Name + " = *" + Address + ";";
    if (!Starts.empty())
      Out.Visits += "    captures.read_bound(" + Quoted + Address + Starts + ");\n";
    else
      Out.Visits += std::string("    captures.") + (IsOnlyRead ? "read(" : "reference(") + Quoted +
                    Address + tableFor(Pointers, Name, "*" + Address) + ");\n";
  }

  /// Turns what follows a lambda's captures into a call operator, and returns its head.
  std::string callOperator(const LambdaExpr &Lambda, TokenRange &Text) {
    const CXXMethodDecl &Call = *Lambda.getCallOperator();
    const std::vector<Token> &Tokens = U.Out.Source.Tokens;
    const TokenIndex Body = U.Tokens.rangeOf(Lambda.getBody()->getSourceRange()).Begin;
    Text.Begin = U.Tokens.rangeOf(Lambda.getIntroducerRange()).End;
    std::vector<TemplateParameter> Parameters;
    for (const NamedDecl *Explicit : Lambda.getExplicitTemplateParameters())
      Parameters.push_back({Edits.render(Explicit->getSourceRange()), ""});

    std::string Signature = "operator()";
    const std::string Qualifier = Lambda.isMutable() ? "" : " const";
    TokenIndex Rest = Text.Begin;
    if (Lambda.hasExplicitParameters()) {
      const TokenRange List = U.Tokens.rangeOf(Call.getFunctionTypeLoc().getParensRange());
      Text.Begin = List.Begin;
      Rest = List.End;
      Edits.wrap(TokenRange{List.End - 1, List.End}, "", Qualifier);
      for (TokenIndex Index = List.Begin; Index < List.End; ++Index) {
        if (Tokens[Index].Text != "auto")
          continue;
        const std::string Name = "Auto" + std::to_string(Parameters.size() + 1);
        const bool IsPack = Tokens[Index + 1].Text == "..." || Tokens[Index + 2].Text == "...";
        Parameters.push_back({(IsPack ? "class... " : "class ") + Name, ""});
        Edits.replace(TokenRange{Index, Index + 1}, Name);
      }
    } else {
      Signature += "()" + Qualifier + " ";
    }
    for (; Rest < Body; ++Rest)
      if (llvm::is_contained({"mutable", "constexpr"}, StringRef(Tokens[Rest].Text)))
        Edits.replace(TokenRange{Rest, Rest + 1}, "");

    const QualType Result = Call.getReturnType();
    const bool IsSpelt = !Lambda.hasExplicitResultType() && !Result->isUndeducedType() &&
                         !Result->isDependentType() &&
                         (!U.AST.getLangOpts().CPlusPlus14 ||
                          (Result->isVoidType() && !Call.isTemplateInstantiation()));
    return (Parameters.empty() ? "" : "  " + header(Parameters)) + "  " +
           (DeviceFunctions.contains(Call.getLocation()) ? "__host__ __device__ " : "") +
           (IsSpelt ? typeName(U, Result.getCanonicalType()) : "auto") + " " + Signature;
  }

  void hoistLambda(const LocalType &Type) {
    const TagDecl &Closure = *Type.Instances.front();
    const LambdaExpr *First = Lambdas.find(Closure);
    if (First == nullptr) {
      fail(Closure.getLocation(), "a lambda that runs on the device must be written in the body of "
                                  "a function, or initialise a global");
      return;
    }
    const Borrowings Found = borrowingsOf(U, Type.Instances, Lambdas);
    const FunctionScope &Place = scopeAround(Closure);
    Outline Out{.Parameters = Place.TemplateParameters};
    const CapturedPointers Pointers = pointersOf(Type, Found);
    llvm::StringSet<> Captured;
    for (const TagDecl *Instance : Type.Instances) {
      const LambdaExpr &Lambda = *Lambdas.find(*Instance);
      for (const LambdaCapture &Capture : capturesOf(Lambda, Found)) {
        if (Capture.capturesThis() && Captured.insert("this").second)
          captureThis(Lambda, Capture, Found, Pointers, Out);
        else if (Capture.capturesVariable() &&
                 Captured.insert(Capture.getCapturedVar()->getName()).second)
          captureVariable(Lambda, Capture, Found, Pointers, Out);
      }
    }
    for (const std::string &Name : packsNamedBy(U, *First))
      if (Captured.insert(Name).second)
        capturePack(*First, Name, Name, Found, Pointers, Out);
    spreadPacks(*First, Out);
    addAliases(Found, Captured, Out);
    const TokenRange Whole = Lambdas.textOf(Closure);
    for (const LocalDeclaration &Local : Place.Locals) {
      const std::string Text = U.Out.Source.spell(Local.Range);
      if (Local.Scope.contains(Whole) && Local.Range.End <= Whole.Begin &&
          (Text.starts_with("using namespace") || Text.starts_with("namespace") ||
           (Text.starts_with("using") && Text.find('=') == std::string::npos)))
        Out.Prologue.insert(0, " " + Text + ";");
    }
    if (!Out.Prologue.empty())
      Edits.wrap(SourceRange(First->getBody()->getBeginLoc()), "", Out.Prologue);

    TextEdit Body{.Range = Whole, .After = "\n"};
    Body.Before = Out.Aliases + Out.Members + callOperator(*First, Body.Range);
    if (First->isMutable() || llvm::any_of(Type.Instances, [](const TagDecl *Each) {
          return cast<CXXRecordDecl>(Each)->hasMutableFields();
        }))
      Body.After += "  using acc2cuda_mutable = void;\n";
    for (const NamedDecl *Each : cast<CXXRecordDecl>(Closure).getVisibleConversionFunctions())
      if (const auto *Conversion = dyn_cast<CXXConversionDecl>(Each);
          Conversion && Conversion->isUsed())
        Body.After +=
            "  using acc2cuda_pointer = " +
            typeName(U, Conversion->getConversionType().getCanonicalType()) +
            ";\n  constexpr operator acc2cuda_pointer() const { return acc2cuda::as_function<" +
            Type.Name + ">; }\n";
    if (!Captured.empty())
      Body.After += std::string("  void acc2cuda_captures(const acc2cuda::Captures &") +
                    (Out.Visits.empty() ? "" : "captures") + ") const {\n" + Out.Visits + "  }\n";
    // A class's pack must come last.
    std::ranges::stable_partition(Out.Parameters, [](const TemplateParameter &Each) {
      return !StringRef(Each.Declaration).contains("...");
    });
    const std::string Name = place(Closure, Type.Name, Out.Parameters, std::move(Body));
    Edits.replace(Whole, "(" + Name + "{" + llvm::join(Out.Arguments, ", ") + "})");
  }

  const Unit &U;
  const CallGraph &Graph;
  Editor &Edits;
  LambdaIndex Lambdas;
  PointerSurvey Survey;
  std::map<const Decl *, FunctionScope> Scopes;
  llvm::DenseSet<SourceLocation> DeviceFunctions;
  /// By the end of their text, so that each comes after those it needs.
  std::map<TokenIndex, LocalType> Types;
  /// For each class already hoisted, the members that give another class its names.
  llvm::DenseMap<TokenIndex, std::string> Imports;
  llvm::StringSet<> Names;
  std::vector<const TagDecl *> WithPacks;
};

} // namespace

void hoistClosures(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  Hoister(U, Graph, Edits).run();
}

} // namespace acc2cuda
