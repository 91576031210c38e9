// Writes the table of a type's pointers, and sums up each variable that a region takes.

#include "PointerTables.h"

#include "TypeSwitch.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace acc2cuda::pointer_use;

namespace acc2cuda {
namespace {

bool isEnd(PointerUse How) { return (How & (Followed | InPlace | Forwards)) == Followed; }

/// Whether a pointer is compared with others, and at most moves back to them.
bool isBound(PointerUse How) {
  return (How & Compared) != 0 &&
         ((How & Followed) == 0 || (How & (Indexed | Forwards)) == Indexed);
}

std::uint64_t bytesOf(const ASTContext &AST, QualType T) {
  return T->isIncompleteType() || T->isFunctionType() || !T->isConstantSizeType()
             ? 0
             : AST.getTypeSizeInChars(T).getQuantity();
}

/// Whether a pointer to T may lead to more bytes than a T has.
bool mayBeLarger(const ASTContext &AST, QualType T) {
  const RecordDecl *Record = T->getAsRecordDecl();
  if (bytesOf(AST, T) == 0)
    return true;
  if (Record == nullptr || Record->field_empty())
    return false;
  const QualType Last = llvm::to_vector(Record->fields()).back()->getType();
  const ConstantArrayType *Tail = AST.getAsConstantArrayType(Last);
  return Record->hasFlexibleArrayMember() || (Tail != nullptr && Tail->getZExtSize() <= 1);
}

/// A library's class that holds a pointer and a count, each as the first member of its type.
bool isCounted(QualType T) {
  return llvm::any_of(std::array{"valarray", "basic_string", "basic_string_view"},
                      [&](StringRef Name) { return isStdClass(T, Name); });
}

/// As std::type_info has it.
std::string nameInTypeInfo(ASTContext &AST, QualType T) {
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  std::unique_ptr<MangleContext>(AST.createMangleContext())
      ->mangleCXXRTTIName(T.getCanonicalType().getUnqualifiedType(), Stream);
  return Name.substr(StringRef("_ZTS").size());
}

/// Whether the runtime is to ask an object of this type for its class.
bool isDynamic(const Unit &U, const PointerUses &Uses, QualType T) {
  return U.AST.getLangOpts().RTTI && Uses.isTakenForHeir(T) &&
         T->getAsCXXRecordDecl()->isPolymorphic();
}

/// A variable that is no reference has just the class that it is declared with.
bool isDynamic(const Unit &U, const PointerUses &Uses, const PointerRoot &Root) {
  return (Root.Var == nullptr || Root.Var->getType()->isReferenceType()) &&
         isDynamic(U, Uses, Root.Type);
}

class TableWriter {
public:
  TableWriter(const Unit &U, const PointerUses &Uses) : U(U), Uses(Uses), Heirs(Uses.targets()) {}

  std::string write(const PointerRoot &Root, Listing When) {
    IsWriting = true;
    Slots Own;
    const Holder Held = Root.Var != nullptr ? holderOf(*Root.Var) : nullptr;
    add(asCast(Root.Type, Held), 0, "", Uses.of(Held), false, Own);
    const bool IsPassed = Root.Type->isPointerType() || isStdClass(Root.Type, "vector") ||
                          isStdClass(Root.Type, "span") || isVectorIterator(Root.Type);
    const bool IsDynamic = isDynamic(U, Uses, Root);
    if (!IsDynamic &&
        (Own.empty() || (IsPassed && When == Listing::IfNested && !holdsPointers(Own.front()))))
      return "";
    std::string Text = spell(Root.Type, Own) + (IsDynamic ? spellHeirs(Root.Type) : "");
    for (size_t Next = 0; Next < Layouts.size();) {
      const auto [T, As] = Layouts[Next++];
      Text += "; " + spell(T, slotsOf(T, As == Role::Element));
      if (As == Role::Pointee && isDynamic(U, Uses, T))
        Text += spellHeirs(T.withConst());
    }
    return Text;
  }

  std::vector<std::string> vectorsIn(QualType T) {
    std::vector<std::string> Names;
    for (const Slot &Each : slotsOf(T, false))
      if (Each.Words.starts_with("vector") && !Each.Name.empty() &&
          !Each.Words.str().contains("unseen"))
        Names.push_back(Each.Name);
    return Names;
  }

private:
  struct Slot {
    std::string Name;
    std::uint64_t Offset = 0;
    llvm::SmallString<32> Words;
    /// What it leads to or is made of, if the runtime needs to know.
    QualType Target;
    /// There may be many of those.
    bool IsIndexed = false;
  };
  using Slots = std::vector<Slot>;

  enum class Role : std::uint8_t { Pointee, Element, Heir };

  /// A `void` pointer has the type that device code gives it.
  QualType asCast(QualType T, Holder Held) const {
    const QualType Target = T->isVoidPointerType() ? Uses.targetOf(Held) : QualType();
    return Target.isNull() ? T : U.AST.getPointerType(Target);
  }

  Slots slotsOf(QualType T, bool IsElement) const {
    Slots Found;
    const Holder Held = holderOf(U.AST, T);
    add(asCast(T, Held), 0, "", Uses.of(Held), IsElement, Found);
    return Found;
  }

  bool holdsPointers(const Slot &Each) const {
    return !Each.Target.isNull() && (!slotsOf(Each.Target, Each.IsIndexed).empty() ||
                                     (!Each.IsIndexed && isDynamic(U, Uses, Each.Target)));
  }

  std::string referTo(QualType T, Role As) {
    const std::pair Layout(T.getCanonicalType().getUnqualifiedType(), As);
    if (!llvm::is_contained(Layouts, Layout))
      Layouts.push_back(Layout);
    return " of " + std::to_string(llvm::find(Layouts, Layout) - Layouts.begin() + 1);
  }

  /// Whether a pointer's target is written is for that pointer to say.
  std::string spellHeirs(QualType Base) {
    std::string Text;
    for (const CXXRecordDecl *Each : Heirs.heirsOf(*Base->getAsCXXRecordDecl()))
      Text += ", " + nameInTypeInfo(U.AST, U.AST.getCanonicalTagType(Each)) + " 0 class" +
              (Base.isConstQualified() ? "" : " written") +
              referTo(U.AST.getCanonicalTagType(Each), Role::Heir);
    return Text.empty() ? ", - 0 class" : Text;
  }

  std::string spell(QualType T, const Slots &All) {
    std::string Text = std::to_string(bytesOf(U.AST, T));
    for (const Slot &Each : All) {
      Text += ", " + (Each.Name.empty() ? "-" : Each.Name) + " " + std::to_string(Each.Offset) +
              " " + Each.Words.str().str();
      if (holdsPointers(Each) || Each.Words.str().contains(" one"))
        Text += referTo(Each.Target, Each.IsIndexed ? Role::Element : Role::Pointee);
    }
    return Text;
  }

  /// How is the use of the T itself, if that is a pointer or a vector.
  void add(QualType T, std::uint64_t Offset, const std::string &Name, PointerUse How,
           bool IsInElement, Slots &Out) const {
    const RecordDecl *Record = T->getAsRecordDecl();
    if (T->isObjectPointerType() || T->isReferenceType()) {
      addPointer(T, {Name, Offset}, How, IsInElement, Out);
    } else if (const auto *Atomic = T->getAs<AtomicType>()) {
      // Nothing shows what is done with what an atomic operation loads.
      add(Atomic->getValueType(), Offset, Name,
          Loaded | Followed | InPlace | Forwards | Indexed | WrittenThrough | Assigned, IsInElement,
          Out);
    } else if (isStdClass(T, "vector")) {
      const QualType Element =
          cast<ClassTemplateSpecializationDecl>(Record)->getTemplateArgs()[0].getAsType();
      if ((How & Followed) != 0 && !Element->isBooleanType() &&
          bytesOf(U.AST, T) == 3 * bytesOf(U.AST, U.AST.VoidPtrTy))
        Out.push_back({Name,
                       Offset,
                       {"vector", (How & WrittenThrough) != 0 ? " written" : "",
                        (How & InPlace) == 0 ? " unseen" : ""},
                       Element,
                       true});
    } else if (isCounted(T)) {
      addCounted(T, {Name, Offset}, Out);
    } else if (isVectorIterator(T)) {
      // Its operators are the device's own, so nothing shows what is done with it.
      const QualType Element = Record->field_begin()->getType()->getPointeeType();
      Out.push_back({Name,
                     Offset,
                     {"bound indexed", Element.isConstQualified() ? "" : " written"},
                     Element,
                     true});
    } else if (T->isArrayType()) {
      const QualType Element = U.AST.getBaseElementType(T);
      const std::uint64_t Count =
          bytesOf(U.AST, T) / std::max<std::uint64_t>(bytesOf(U.AST, Element), 1);
      if (!slotsOf(Element, true).empty())
        Out.push_back({Name, Offset, {"array ", std::to_string(Count)}, Element, true});
    } else if (Record != nullptr && Record->getDefinition() != nullptr && !T->isDependentType() &&
               !Record->isInvalidDecl()) {
      const llvm::SaveAndRestore Owning(IsInOwner, IsInOwner || isStdClass(T, "unique_ptr") ||
                                                       isStdClass(T, "shared_ptr"));
      addMembers(*Record->getDefinition(), Offset, Name, IsInElement, Out);
      if (const CXXRecordDecl *Class = T->getAsCXXRecordDecl())
        for (const CXXBaseSpecifier &Base : Class->vbases())
          addMembers(*Base.getType()->getAsCXXRecordDecl(),
                     Offset + U.AST.getASTRecordLayout(Class)
                                  .getVBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
                                  .getQuantity(),
                     Name, IsInElement, Out);
    }
  }

  void addCounted(QualType T, Slot Made, Slots &Out) const {
    const RecordDecl &Record = *T->getAsRecordDecl();
    const auto OffsetOf = [&](const FieldDecl *Member) {
      return static_cast<std::int64_t>(U.AST.getFieldOffset(Member) / CHAR_BIT);
    };
    const FieldDecl *Count = *llvm::find_if(
        Record.fields(), [](const FieldDecl *Each) { return Each->getType()->isIntegerType(); });
    const FieldDecl *Holder = *llvm::find_if(
        Record.fields(), [](const FieldDecl *Each) { return !Each->getType()->isIntegerType(); });
    // A string's pointer is in a struct with its allocator.
    const RecordDecl *Inner = Holder->getType()->getAsRecordDecl();
    const FieldDecl &Pointer = Inner != nullptr ? **Inner->field_begin() : *Holder;
    const PointerUse How = Uses.of(holderOf(Pointer));
    if ((How & Followed) == 0)
      return;
    Made.Target = Pointer.getType()->getPointeeType();
    Made.IsIndexed = true;
    Made.Offset += OffsetOf(Holder);
    Made.Words = {"counted ",
                  std::to_string(OffsetOf(Count) - OffsetOf(Holder)),
                  " ",
                  std::to_string(bytesOf(U.AST, Made.Target)),
                  Inner != nullptr ? " terminated" : "",
                  (How & WrittenThrough) != 0 && !Made.Target.isConstQualified() ? " written" : ""};
    Out.push_back(std::move(Made));
  }

  void addPointer(QualType T, Slot Made, PointerUse How, bool IsInElement, Slots &Out) const {
    const QualType Target = T->getPointeeType();
    const RecordDecl *Record = Target->getAsRecordDecl();
    if (IsInOwner && (How & Followed) != 0 && Record != nullptr &&
        Record->getName() == "_Sp_counted_base") {
      // The device's copies of a std::shared_ptr come and go, so the host's counts stay right.
      Made.Words = "pointer one";
      Made.Target =
          U.AST.getConstantArrayType(U.AST.CharTy, llvm::APInt(64, bytesOf(U.AST, Target)), nullptr,
                                     ArraySizeModifier::Normal, 0);
    } else if ((How & Followed) != 0) {
      const bool IsWholeArray = T->isReferenceType() && Target->isConstantArrayType();
      Made.IsIndexed = ((How & Indexed) != 0 && !IsWholeArray) || mayBeLarger(U.AST, Target) ||
                       (Uses.isTakenForHeir(Target) && !isDynamic(U, Uses, Target));
      const bool IsOne =
          !Made.IsIndexed && (T->isReferenceType() || Target->isRecordType() || IsInOwner);
      Made.Words = {isBound(How) && !isEnd(How) ? "bound" : "pointer", IsOne ? " one" : "",
                    Made.IsIndexed ? " indexed" : "", isEnd(How) ? " end" : "",
                    (How & WrittenThrough) != 0 && !Target.isConstQualified() ? " written" : ""};
      Made.Target = Made.IsIndexed ? U.AST.getBaseElementType(Target) : Target;
    } else if ((How & Compared) != 0) {
      Made.Words = "bound";
    } else if ((How & Indexed) != 0 || ((How & Loaded) != 0 && !IsInElement)) {
      // Elements that are only copied, as by a sort, keep what the host may want back.
      Made.Words = "copied";
    } else if ((How & Assigned) != 0 && Record != nullptr) {
      Made.Words = "unread";
    } else {
      return;
    }
    if ((How & Assigned) != 0)
      Made.Words += " assigned";
    Out.push_back(std::move(Made));
  }

  /// The variable that a field of a closure holds or refers to.
  static const ValueDecl *capturedBy(const FieldDecl &Member) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Member.getParent());
    if (Class == nullptr || !Class->isLambda())
      return nullptr;
    const LambdaCapture &Capture = *(Class->captures_begin() + Member.getFieldIndex());
    return Capture.capturesVariable() ? Capture.getCapturedVar() : nullptr;
  }

  PointerUse useOf(const FieldDecl &Member) const {
    const auto *Class = dyn_cast<CXXRecordDecl>(Member.getParent());
    const bool IsCapture = Class != nullptr && Class->isLambda();
    if (const ValueDecl *Var = capturedBy(Member); Var && !Member.getType()->isReferenceType())
      return Uses.of(holderOf(*Var));
    if (IsCapture)
      return Followed | InPlace | WrittenThrough;
    const PointerUse How = Uses.of(holderOf(Member));
    // Device code reaches the elements of a span through stand-ins too.
    return isStdClass(U.AST.getCanonicalTagType(Member.getParent()), "span")
               ? How | Followed | InPlace | Indexed | WrittenThrough
               : How;
  }

  void addMembers(const RecordDecl &Record, std::uint64_t Offset, const std::string &Name,
                  bool IsInElement, Slots &Out) const {
    const ASTRecordLayout &Layout = U.AST.getASTRecordLayout(&Record);
    if (IsWriting && Record.isLambda())
      U.EmbeddedClosures.insert(&Record);
    if (const auto *Class = dyn_cast<CXXRecordDecl>(&Record))
      for (const CXXBaseSpecifier &Base : Class->bases())
        if (const CXXRecordDecl *Part = Base.getType()->getAsCXXRecordDecl(); !Base.isVirtual())
          addMembers(*Part, Offset + Layout.getBaseClassOffset(Part).getQuantity(), Name,
                     IsInElement, Out);
    for (const FieldDecl *Member : Record.fields()) {
      const ValueDecl *Captured = capturedBy(*Member);
      const StringRef Own = Captured != nullptr ? Captured->getName() : Member->getName();
      const bool IsShown = !Own.empty() && !Own.starts_with("_M_");
      add(asCast(Member->getType(), holderOf(*Member)),
          Offset + Layout.getFieldOffset(Member->getFieldIndex()) / CHAR_BIT,
          IsShown ? Name + "." + Own.str() : Name, useOf(*Member), IsInElement, Out);
    }
  }

  const Unit &U;
  const PointerUses &Uses;
  /// After the root's.
  std::vector<std::pair<QualType, Role>> Layouts;
  TargetFinder &Heirs;
  /// The members at hand are those of a smart pointer.
  mutable bool IsInOwner = false;
  bool IsWriting = false;
};

bool mayChangeItself(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (Class == nullptr || !Class->hasDefinition())
    return false;
  return Class->hasMutableFields() ||
         (Class->isLambda() ? !Class->getLambdaCallOperator()->isConst() : !T.isConstQualified());
}

/// Half of the 4 KiB that CUDA 12.0 allows for all of a kernel's.
constexpr int LargestArgument = 2048;

/// What one region takes from outside, in all its instantiations.
class RegionSummary {
public:
  RegionSummary(const Unit &U, const Directive &Pragma, llvm::ArrayRef<const Site *> Sites)
      : U(U), Pragma(Pragma) {
    for (const Site *Each : Sites) {
      if (Each->Region != nullptr)
        addNamed(*Each);
      for (const VarDecl *Global : Each->Globals)
        if (Root *Added = add(*Global, hostName(U, *Global)))
          Added->When = Listing::Always;
    }
  }

  void write(const PointerUses &Uses) const {
    std::vector<const ValueDecl *> Variables;
    for (const Root &Each : llvm::make_second_range(Roots))
      for (const PointerRoot &Instance : Each.Instances)
        if (Instance.Var != nullptr && Each.When == Listing::IfNested && !Each.IsPack)
          Variables.push_back(Instance.Var);
    for (const auto &[At, Each] : Roots) {
      if (Each.IsPack) {
        U.Out.Device.PacksOfRegion[&Pragma][Each.Name] =
            pointerTable(U, Uses, Each.Instances, Each.Name, Listing::Always);
        continue;
      }
      PointerSummary &Out = U.Out.Device.PointersOfRegion[&Pragma][At];
      Out.Table = pointerTable(U, Uses, Each.Instances, Each.Name, Each.When);
      Out.Vectors = TableWriter(U, Uses).vectorsIn(Each.Instances.front().Type);
      PointerUse How = 0;
      for (const PointerRoot &Instance : Each.Instances) {
        How |= Instance.Var != nullptr ? Uses.of(holderOf(*Instance.Var)) : 0;
        Out.MayChange |= mayChangeItself(Instance.Type);
        Out.IsLarge |= U.AST.getTypeSizeInCharsIfKnown(Instance.Type).value_or(CharUnits()) >
                       CharUnits::fromQuantity(LargestArgument);
        Out.IsPolymorphic |=
            isDynamic(U, Uses, Instance) ||
            (Instance.Type->isPointerType() && (Uses.of(holderOf(*Instance.Var)) & Indexed) == 0 &&
             isDynamic(U, Uses, Instance.Type->getPointeeType()));
      }
      Out.IsFollowed = (How & Followed) != 0;
      Out.IsEnd = isEnd(How);
      if (const ValueDecl *Var = Each.Instances.front().Var; Var != nullptr)
        for (const ValueDecl *Start : boundedBy(Uses, *Var, Variables))
          Out.Bounds.push_back(Roots.at(*placeOf(*Start)).Name);
    }
  }

private:
  struct Root {
    std::string Name;
    Listing When = Listing::IfNested;
    std::vector<PointerRoot> Instances;
    bool IsPack = false;
  };

  std::optional<TokenIndex> placeOf(const ValueDecl &D) const {
    return U.Tokens.indexOf(D.getCanonicalDecl()->getLocation());
  }

  Root &add(TokenIndex At, const std::string &Name, const PointerRoot &Instance) {
    Root &Entry = Roots.try_emplace(At, Root{Name}).first->second;
    if (llvm::none_of(Entry.Instances, [&](const PointerRoot &Known) {
          return Known.Var == Instance.Var && Known.Type == Instance.Type;
        }))
      Entry.Instances.push_back(Instance);
    return Entry;
  }

  Root *add(const ValueDecl &D, const std::string &Name) {
    const std::optional<TokenIndex> At = placeOf(D);
    const QualType T = cast<ValueDecl>(D.getMostRecentDecl())->getType().getNonReferenceType();
    return At && !T->isArithmeticType() ? &add(*At, Name, {T, &D}) : nullptr;
  }

  void addPack(const ParmVarDecl &Pack, const FunctionDecl &Instance, TokenIndex Use) {
    if (!U.AST.getLangOpts().CPlusPlus14)
      U.Out.Report.error(Use, "a compute region can use the parameter pack '" +
                                  Pack.getNameAsString() + "' only from C++14 on");
    Root &Entry = Roots.try_emplace(*placeOf(Pack), Root{Pack.getNameAsString()}).first->second;
    Entry.IsPack = true;
    U.Out.Device.Headers.insert("packs.h");
    for (const ParmVarDecl *Element : Instance.parameters())
      if (const QualType T = Element->getType().getNonReferenceType();
          Element->getDeclName() == Pack.getDeclName() &&
          (T->isObjectPointerType() || !T->isScalarType()))
        add(*placeOf(Pack), Entry.Name, {T, Element});
  }

  void addNamed(const Site &In) {
    const TokenRange Body = U.Tokens.rangeOf(In.body()->getSourceRange());
    // This goes by the text, because an empty pack leaves nothing in its instantiation.
    const FunctionDecl &Pattern = patternOf(*In.Region->Owner);
    for (const ParmVarDecl *Parameter : Pattern.getDefinition()->parameters())
      for (TokenIndex At = Pragma.Range.Begin; Parameter->isParameterPack() && At < Body.End; ++At)
        if (U.Out.Source.Tokens[At].Text == Parameter->getName())
          addPack(*Parameter, *In.Region->Owner, At);
    forEachEvaluated(U, In, [&](const clang::Stmt &S, const clang::Stmt *) {
      const auto *Name = dyn_cast<DeclRefExpr>(&S);
      const ValueDecl *D = Name != nullptr ? dyn_cast<BindingDecl>(Name->getDecl()) : nullptr;
      const VarDecl *Var = namedVariable(S);
      D = D != nullptr ? D : Var;
      if (const auto *This = dyn_cast<CXXThisExpr>(&S))
        add(Pragma.Range.Begin, "*this", {This->getType()->getPointeeType()});
      else if (D != nullptr && !D->isImplicit() && !isInPack(*D) &&
               !Body.contains(placeOf(*D).value_or(0)))
        add(*D, Var != nullptr && Var->isFileVarDecl() && !Var->isStaticDataMember()
                    ? hostName(U, *Var)
                    : U.Out.Source.spell(U.Tokens.rangeOf(S.getSourceRange())));
    });
  }

  const Unit &U;
  const Directive &Pragma;
  std::map<TokenIndex, Root> Roots;
};

} // namespace

llvm::SetVector<const Site *>
PointerSurvey::sitesFrom(llvm::function_ref<bool(const Site &)> IsStart) const {
  llvm::SetVector<const Site *> Reached;
  for (const Site &Each : Graph.Sites)
    if (IsStart(Each))
      Reached.insert(&Each);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    Reached.insert_range(Reached[Next]->Callees);
  return Reached;
}

PointerUses PointerSurvey::usesBy(llvm::ArrayRef<const Site *> Sites) {
  std::vector<const PointerFacts *> All;
  for (const Site *Each : Sites) {
    const auto [Entry, IsNew] = Facts.try_emplace(Each);
    if (IsNew)
      Entry->second = pointerFactsOf(U, *Each);
    All.push_back(&Entry->second);
  }
  return PointerUses(std::move(All), Targets);
}

std::string pointerTable(const Unit &U, const PointerUses &Uses, llvm::ArrayRef<PointerRoot> Roots,
                         const std::string &Name, Listing When) {
  std::vector<TypeCase> Cases;
  for (const PointerRoot &Root : Roots)
    // A lambda's own class lists its captures.
    if (const CXXRecordDecl *Class = Root.Type->getAsCXXRecordDecl(); !Class || !Class->isLambda())
      Cases.push_back({Root.Type, bytesOf(U.AST, Root.Type),
                       '"' + TableWriter(U, Uses).write(Root, When) + '"'});
  if (llvm::all_of(Cases, [](const TypeCase &Each) { return Each.Value == "\"\""; }))
    return "";
  if (std::optional<std::string> Text = switchOnType(U, Name, Cases))
    return std::move(*Text);
  const ValueDecl *Var = Roots.front().Var;
  U.Out.Report.error(
      U.Tokens
          .indexOf(Var != nullptr ? Var->getLocation()
                                  : Roots.front().Type->getAsTagDecl()->getLocation())
          .value_or(0),
      "'" + Name + "' has types that hold different pointers, and that neither their sizes " +
          "nor their names tell apart; give those types names of their own");
  return "";
}

std::vector<const ValueDecl *> boundedBy(const PointerUses &Uses, const ValueDecl &Var,
                                         llvm::ArrayRef<const ValueDecl *> Others) {
  std::vector<const ValueDecl *> Found;
  if (!Var.getType().getNonReferenceType()->isObjectPointerType() ||
      !isBound(Uses.of(holderOf(Var))))
    return Found;
  for (const ValueDecl *Other : Others) {
    const QualType T = Other->getType().getNonReferenceType();
    if (holderOf(*Other) != holderOf(Var) && (T->isObjectPointerType() || T->isArrayType()) &&
        (Uses.of(holderOf(*Other)) & Followed) != 0 &&
        Uses.areCompared(holderOf(Var), holderOf(*Other)))
      Found.push_back(Other);
  }
  return Found;
}

void summarisePointers(const Unit &U, const CallGraph &Graph) {
  PointerSurvey Survey(U, Graph);
  llvm::DenseSet<const Directive *> Done;
  for (const RegionSite &Region : U.Regions) {
    if (!Done.insert(Region.Pragma).second)
      continue;
    const llvm::SetVector<const Site *> Sites = Survey.sitesFrom([&](const Site &Each) {
      return Each.Region != nullptr && Each.Region->Pragma == Region.Pragma;
    });
    RegionSummary(U, *Region.Pragma, Sites.getArrayRef()).write(Survey.usesBy(Sites.getArrayRef()));
  }
}

} // namespace acc2cuda
