// Writes what the kernels' file of a C file must declare: types, constants and routines.
//
// Types and the heads of functions are written from what Clang understood, because C's scopes for
// tags, its old-style definitions and its array parameters have no counterpart in C++. Bodies and
// initialisers are the user's text.

#include "Dialect.h"
#include "StorageOrder.h"

#include "acc2cuda/DeviceCode/CudaLibraries.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acc2cuda {

namespace {

class DeclarationWriter {
public:
  DeclarationWriter(const Unit &U, Editor &Edits) : U(U), Edits(Edits) {}

  void addRegion(const Site &In) {
    translate(In, *In.body());
    translate(In, *In.Region->Arguments);
  }

  void addPrototype(const FunctionDecl &F, const std::string &Name) {
    if (Declared.insert(F.getCanonicalDecl()).second)
      Routines.push_back({.Before = head(F, Name) + ";"});
  }

  void addRoutine(const Site &In) {
    const FunctionDecl &F = *In.Function;
    const auto &Body = *cast<CompoundStmt>(F.getBody());
    for (const Site *Callee : In.Callees)
      if (Callee != &In && Callee->IsUsers)
        addPrototype(*Callee->Function, deviceName(U, Callee->Function->getName()));
    translate(In, Body);

    std::string Views;
    for (const ParmVarDecl *Parameter : F.parameters()) {
      const QualType T = Parameter->getType();
      if (!hasVariableRows(U.AST, T))
        continue;
      const VlaShape Shape = *vlaShapeOf(U.AST, T);
      for (const ArrayType *Row : Shape.Rows)
        if (const auto *Vla = dyn_cast<VariableArrayType>(Row))
          translate(In, *Vla->getSizeExpr());
      const std::string Name = deviceName(U, Parameter->getName());
      Views += " " + spellType(U, T).declare(Name) + " = " +
               viewAsVla(U, Edits, T, Name + "_address") + ";";
    }
    if (!Views.empty())
      Edits.wrap(SourceRange(Body.getLBracLoc()), "", Views);
    Declared.insert(F.getCanonicalDecl());
    Routines.push_back({.Range = U.Tokens.rangeOf(Body.getSourceRange()),
                        .Before = head(F, deviceName(U, F.getName())) + " "});
  }

  std::vector<TextEdit> finish() {
    while (!PointedTo.empty())
      define(*PointedTo.pop_back_val());
    llvm::append_range(Declarations, Routines);
    return std::move(Declarations);
  }

private:
  enum class Need : std::uint8_t { Name, Size };

  void translate(const Site &In, const clang::Stmt &Code) {
    const Mentions Found = translateDialect(U, In, Code, Edits);
    for (const QualType T : Found.Types)
      require(T, Need::Size);
    for (const ValueDecl *Value : Found.Values)
      require(In, *Value);
  }

  std::string head(const FunctionDecl &F, const std::string &Name) {
    std::vector<std::string> Parameters;
    for (const ParmVarDecl *Parameter : F.parameters()) {
      const QualType T = Parameter->getType();
      const std::string Own = deviceName(U, Parameter->getName());
      require(T, Need::Size);
      Parameters.push_back(hasVariableRows(U.AST, T)
                               ? "const void *" + Own + (Own.empty() ? "" : "_address")
                               : spellType(U, T).declare(Own));
    }
    if (F.isVariadic())
      Parameters.emplace_back("...");
    require(F.getReturnType(), Need::Size);
    StringRef Linkage = "static __device__ ";
    if (!F.hasBody() || isExported(U, F))
      Linkage =
          isTakenByCuda(Name) || F.getBuiltinID() != 0 ? "__device__ " : "ACC2CUDA_C_ROUTINE ";
    return Linkage.str() +
           spellType(U, F.getReturnType()).declare(Name + "(" + llvm::join(Parameters, ", ") + ")");
  }

  void require(const Site &In, const ValueDecl &D) {
    if (isa<FunctionDecl>(D) || !Declared.insert(D.getCanonicalDecl()).second)
      return;
    const std::string Name = deviceName(U, D.getName());
    const bool IsLocal = D.getParentFunctionOrMethod() != nullptr;
    if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(&D)) {
      Declarations.push_back({.Before = "constexpr " + spellType(U, D.getType()).declare(Name) +
                                        " = " + llvm::toString(Enumerator->getInitVal(), 10) +
                                        ";"});
      return;
    }
    const auto &Var = cast<VarDecl>(D);
    const QualType T = Var.getMostRecentDecl()->getType();
    require(T, Need::Size);
    const bool IsTable = !IsLocal && In.Region == nullptr && isCopiedTable(U, Var);
    if (!isPlainConstant(Var) && !IsTable) {
      Declared.erase(D.getCanonicalDecl());
      return;
    }
    const clang::Expr &Init = *Var.getAnyInitializer();
    translate(In, Init);
    if (IsLocal)
      return;
    // Only other constants' initialisers name a long double one, and the compiler folds those.
    const Spelling Value = T->isSpecificBuiltinType(BuiltinType::LongDouble)
                               ? Spelling{"long double "}
                               : spellType(U, T.getUnqualifiedType());
    const std::string Head = isPlainConstant(Var)
                                 ? "constexpr " + Value.declare(Name)
                                 : "static __device__ " + spellType(U, T).declare(Name);
    Declarations.push_back(
        {.Range = U.Tokens.rangeOf(Init.getSourceRange()), .Before = Head + " = ", .After = ";"});
  }

  void require(QualType T, Need What) {
    const clang::Type *Bare = T.getTypePtr();
    if (const auto *Alias = dyn_cast<TypedefType>(Bare)) {
      const TypedefNameDecl &D = *Alias->getDecl();
      const std::string Name = deviceName(U, D.getName());
      const bool IsSystems = !U.Tokens.isUserCode(D.getLocation());
      const QualType Meaning =
          IsSystems ? D.getUnderlyingType().getCanonicalType() : D.getUnderlyingType();
      require(Meaning, Need::Name);
      // In C++ a struct's tag is a type's name already.
      const bool IsTag = Meaning->isRecordType() && !Meaning.hasQualifiers() &&
                         alignment(D).empty() && tagName(U, *Meaning->getAsRecordDecl()) == Name;
      if (Name != "size_t" && !IsTag && typeName(U, QualType(Bare, 0)) == Name &&
          Declared.insert(D.getCanonicalDecl()).second)
        Declarations.push_back(
            {.Before = "typedef " + spellType(U, Meaning).declare(Name) + alignment(D) + ";"});
      require(Meaning, What);
    } else if (const auto *Pointer = dyn_cast<PointerType>(Bare)) {
      require(Pointer->getPointeeType(), Need::Name);
    } else if (const auto *Array = dyn_cast<ArrayType>(Bare)) {
      require(Array->getElementType(), Need::Size);
    } else if (const auto *Function = dyn_cast<FunctionType>(Bare)) {
      require(Function->getReturnType(), Need::Name);
      if (const auto *Prototype = dyn_cast<FunctionProtoType>(Function))
        for (const QualType Parameter : Prototype->param_types())
          require(Parameter, Need::Name);
    } else if (const auto *Atomic = dyn_cast<AtomicType>(Bare)) {
      U.Out.Device.Headers.insert("c11_atomics.h");
      require(Atomic->getValueType(), Need::Size);
    } else if (const auto *Vector = dyn_cast<VectorType>(Bare)) {
      require(Vector->getElementType(), Need::Size);
    } else if (const auto *Record = dyn_cast<RecordType>(Bare)) {
      require(*Record->getDecl(), What);
    } else if (const QualType Inner = T.getSingleStepDesugaredType(U.AST); Inner != T) {
      require(Inner, What);
    }
  }

  void require(const RecordDecl &Record, Need What) {
    const bool IsVaState = declaresSameEntity(&Record, U.AST.getVaListTagDecl());
    if (IsVaState)
      U.Out.Device.Headers.insert("variadic.h");
    if (IsVaState || isIncludedRecord(U, Record))
      return;
    const RecordDecl *Definition = Record.getDefinition();
    if (Definition != nullptr && (What == Need::Size || canDefineNow(*Definition))) {
      define(*Definition);
      return;
    }
    if (Declared.insert(Record.getCanonicalDecl()).second) {
      Declarations.push_back({.Before = typeName(U, U.AST.getCanonicalTagType(&Record)) + ";"});
      if (Definition != nullptr)
        PointedTo.push_back(Definition);
    }
  }

  /// A struct that ends before the one being written cannot hold that one.
  bool canDefineNow(const RecordDecl &Record) const {
    return Open == nullptr || U.AST.getSourceManager().isBeforeInTranslationUnit(Record.getEndLoc(),
                                                                                 Open->getEndLoc());
  }

  void define(const RecordDecl &Record) {
    if (!Defined.insert(&Record).second)
      return;
    const llvm::SaveAndRestore Opening(Open, &Record);
    const QualType Whole = U.AST.getCanonicalTagType(&Record);
    const std::string Name = typeName(U, Whole);
    std::string Text = Name + body(Record, "") + ";";
    if (packingOf(Record) != 0)
      Text = underPacking(packingOf(Record), Text);
    if (Text.find("#pragma") != std::string::npos ||
        Text.find("__attribute__") != std::string::npos)
      Text += "\nstatic_assert(sizeof(" + Name +
              ") == " + std::to_string(U.AST.getTypeSizeInChars(Whole).getQuantity()) +
              ", \"the device lays this out as the host does\");";
    Declared.insert(Record.getCanonicalDecl());
    Declarations.push_back({.Before = Text});
  }

  /// A member whose bytes are swapped is aligned as its number would be.
  std::string swappedMember(const FieldDecl &Member, const std::string &Name) const {
    const QualType Number = U.AST.getBaseElementType(Member.getType()).getCanonicalType();
    Spelling Text = spellType(U, Member.getType().getCanonicalType());
    Text.Before = "acc2cuda::BigEndian<" + typeName(U, Number.getUnqualifiedType()) + ">";
    const bool IsPacked = Member.hasAttr<PackedAttr>() || Member.getParent()->hasAttr<PackedAttr>();
    return Text.declare(Name) +
           (IsPacked
                ? ""
                : " __attribute__((aligned(" +
                      std::to_string(U.AST.getTypeAlignInChars(Member.getType()).getQuantity()) +
                      ")))");
  }

  /// A typedef's own alignment, which is lost where the member's type is spelt without it.
  std::string alignmentByTypedef(const FieldDecl &Member) const {
    const QualType T = Member.getType();
    if (T->isIncompleteType() || Member.hasAttr<PackedAttr>() ||
        Member.getParent()->hasAttr<PackedAttr>() ||
        U.AST.getTypeAlign(T) == U.AST.getTypeAlign(T.getCanonicalType()))
      return "";
    return " __attribute__((packed, aligned(" + std::to_string(U.AST.getTypeAlign(T) / 8) + ")))";
  }

  std::string alignment(const Decl &D) const {
    std::string Text = D.hasAttr<PackedAttr>() ? " __attribute__((packed))" : "";
    // A file for nvcc uses no such struct.
    if (D.hasAttr<MSStructAttr>() && U.Out.Device.IsForClang)
      Text += " __attribute__((ms_struct))";
    if (D.getMaxAlignment() != 0)
      Text += " __attribute__((aligned(" + std::to_string(D.getMaxAlignment() / 8) + ")))";
    return Text;
  }

  std::string body(const RecordDecl &Record, const std::string &Indent) {
    if (isBigEndian(U, Record))
      U.Out.Device.Headers.insert("big_endian.h");
    std::string Text = " {\n";
    for (const FieldDecl *Member : Record.fields()) {
      // With -fms-extensions such a member may have a named type.
      if (const RecordDecl *Inner = Member->getType()->getAsRecordDecl();
          Inner != nullptr && Member->getIdentifier() == nullptr) {
        const std::string Nested =
            Indent + "  " + Inner->getKindName().str() + body(*Inner, Indent + "  ") + ";";
        Text += (packingOf(*Inner) != packingOf(Record) ? underPacking(packingOf(*Inner), Nested)
                                                        : Nested) +
                "\n";
        continue;
      }
      require(Member->getType(), Need::Size);
      const std::string Name = deviceName(U, Member->getName());
      Text += Indent + "  " +
              (isSwapped(U, *Member) ? swappedMember(*Member, Name)
                                     : spellType(U, Member->getType()).declare(Name));
      if (Member->isBitField())
        Text += " : " + std::to_string(Member->getBitWidthValue());
      Text += alignmentByTypedef(*Member) + alignment(*Member) + ";\n";
    }
    // An empty struct takes no room in GNU C.
    if (Record.field_empty())
      Text += Indent + "  char none[0];\n";
    return Text + Indent + "}" + alignment(Record);
  }

  const Unit &U;
  Editor &Edits;
  std::vector<TextEdit> Declarations;
  std::vector<TextEdit> Routines;
  llvm::DenseSet<const Decl *> Declared;
  llvm::DenseSet<const RecordDecl *> Defined;
  /// The innermost struct whose members are being written.
  const RecordDecl *Open = nullptr;
  /// Structs so far only pointed to, whose members code may still name.
  llvm::SmallVector<const RecordDecl *> PointedTo;
};

} // namespace

/// C99's plain `inline` gives no symbol. Programs count on every call being inlined, which another
/// compiler, or the host's copy of a region, need not do.
static void keepInlineDefinition(const Unit &U, const FunctionDecl &F) {
  if (U.AST.GetGVALinkageForFunction(&F) != GVA_AvailableExternally || F.hasAttr<GNUInlineAttr>() ||
      llvm::any_of(F.redecls(),
                   [](const FunctionDecl *D) { return D->getStorageClass() != SC_None; }))
    return;
  for (const FunctionDecl *D : F.redecls())
    if (const std::optional<TokenIndex> At = U.Tokens.indexOf(D->getInnerLocStart()))
      U.Out.Device.FileEdits.push_back({.Range = {*At, *At + 1}, .Before = "static "});
}

void prepareC(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  DeclarationWriter Writer(U, Edits);
  for (const FunctionDecl *F : Graph.Imported) {
    const std::string Bound = boundName(U, *F);
    Writer.addPrototype(*F, deviceName(U, Bound.empty() ? F->getName() : Bound));
  }
  std::map<TokenIndex, const Site *> Routines;
  for (const Site &Each : Graph.Sites) {
    if (Each.Region != nullptr)
      Writer.addRegion(Each);
    else if (Each.IsUsers)
      Routines[U.Tokens.rangeOf(Each.body()->getSourceRange()).Begin] = &Each;
  }
  for (const Site *Routine : llvm::make_second_range(Routines))
    Writer.addRoutine(*Routine);
  for (const Decl *D : U.AST.getTranslationUnitDecl()->decls())
    if (const auto *F = dyn_cast<FunctionDecl>(D);
        F != nullptr && F->doesThisDeclarationHaveABody() &&
        U.Tokens.isUserCode(F->getLocation()) && !U.Tokens.isAdopted(F->getLocation()))
      keepInlineDefinition(U, *F);
  U.Out.Device.KernelFileDeclarations = Writer.finish();
}

} // namespace acc2cuda
