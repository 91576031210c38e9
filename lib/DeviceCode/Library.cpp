// Which functions of the compiler and its libraries a device has, and under what name.

#include "Library.h"

#include "LongDouble.h"
#include "acc2cuda/DeviceCode/CudaLibraries.h"

using namespace clang;

namespace acc2cuda {

static bool isComplexMath(StringRef Name) {
  static const llvm::StringSet<> Names =
      wordsOf("cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog conj "
              "cpow cproj creal csin csinh csqrt ctan ctanh");
  return Names.contains(Name);
}

bool isTakenByCuda(StringRef Name) {
  static const llvm::StringSet<> Others = wordsOf(
      "blockDim blockIdx dim3 gridDim llmax llmin max min threadIdx ullmax ullmin umax umin "
      "warpSize atomicAdd atomicAnd atomicCAS atomicDec atomicExch atomicInc atomicMax "
      "atomicMin atomicOr atomicSub atomicXor");
  static const llvm::StringSet<> Elements =
      wordsOf("char uchar short ushort int uint long ulong longlong ulonglong float double");
  if (Others.contains(Name) || isCudaMath(Name))
    return true;
  Name.consume_front("make_");
  return !Name.empty() && StringRef("1234").contains(Name.back()) &&
         Elements.contains(Name.drop_back());
}

bool isStdClass(QualType T, StringRef Name) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(T->getAsCXXRecordDecl());
  return Class != nullptr && Class->isInStdNamespace() && Class->getName() == Name;
}

bool isVectorIterator(QualType T) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(T->getAsCXXRecordDecl());
  return Class != nullptr && Class->getName() == "__normal_iterator" &&
         isStdClass(Class->getTemplateArgs()[1].getAsType(), "vector");
}

/// Programs often declare these for themselves.
static bool isThreadIndex(const FunctionDecl &F) {
  static const llvm::StringSet<> Names =
      wordsOf("blockidx gangidx numblocks numgangs numthreads numworkers threadidx vectoridx "
              "vectorlength workeridx");
  StringRef Name = F.getIdentifier() != nullptr ? F.getName() : "";
  return Name.consume_front("__pgi_") && Names.contains(Name);
}

bool isLibraryFunction(const Unit &U, const FunctionDecl &F) {
  const FunctionDecl *Definition = patternOf(F).getDefinition();
  // An adopted header still declares what its library has compiled.
  const auto IsLibrarys = [&](const FunctionDecl *D) {
    return !U.Tokens.isUserCode(D->getLocation()) ||
           (U.Tokens.isAdopted(D->getLocation()) && U.routineOf(F) == nullptr &&
            (D != Definition || D->hasAttr<GNUInlineAttr>()));
  };
  if (Definition != nullptr)
    return IsLibrarys(Definition);
  return F.getBuiltinID() != 0 || isThreadIndex(F) || llvm::any_of(F.redecls(), IsLibrarys);
}

void wantDefinition(const Unit &U, const FunctionDecl &F) {
  const FunctionDecl *Definition = F.getDefinition();
  if (U.Out.IsCxx || Definition == nullptr || Definition->hasAttr<GNUInlineAttr>())
    return;
  const SourceManager &SM = U.AST.getSourceManager();
  for (SourceLocation Loc = SM.getExpansionLoc(Definition->getLocation());
       Loc.isValid() && !U.Tokens.isUserCode(Loc); Loc = SM.getIncludeLoc(SM.getFileID(Loc)))
    U.Out.WantedHeaders.insert(SM.getFilename(Loc).str());
}

static Availability renamed(std::string Name) {
  return {Availability::Kind::Renamed, std::move(Name)};
}

/// For the C library, its overloads in namespace std, and the built-in forms of both.
static Availability availabilityInC(StringRef Full) {
  static const llvm::StringSet<> Native = wordsOf(
      "__assert_fail abs acc_on_device free isfinite isinf isnan labs llabs malloc memcpy memset "
      "signbit");
  static const llvm::StringSet<> Intrinsics =
      wordsOf("addressof assume_aligned clz constant_p expect huge_val huge_valf inf inff "
              "is_constant_evaluated launder nans nansf popcount unreachable");
  // acc2cuda/device/library.h has these, the second kind under names that no macro takes.
  static const llvm::StringSet<> Supplied =
      wordsOf("calloc memcmp memmove strcmp strcpy strlen strncmp");
  static const llvm::StringSet<> SuppliedBuiltins = wordsOf(
      "bswap16 bswap32 bswap64 clzll ctzll ffsll fpclassify isgreater isgreaterequal isinf_sign "
      "isless islessequal islessgreater isnormal isunordered popcountll prefetch trap");
  StringRef Name = Full;
  const bool IsBuiltin = Name.consume_front("__builtin_");
  if (Name == "printf" || Name == "putchar" || Name == "puts")
    return {Availability::Kind::Renamed, "acc2cuda::lib::" + Name.str(), /*IsForClangToo=*/true};
  if (Name == "vprintf")
    return {Availability::Kind::Renamed, "acc2cuda::lib::vprintf", /*IsForClangToo=*/true,
            "variadic.h"};
  if (llvm::is_contained({"va_start", "c23_va_start", "va_copy", "va_end"}, Name))
    return {.How = Availability::Kind::Native, .ClangHeader = "variadic.h"};
  if (Name.starts_with("__c11_atomic_"))
    return {.How = Availability::Kind::Native, .ClangHeader = "c11_atomics.h"};
  if (Supplied.contains(Name))
    return renamed("acc2cuda::lib::" + Name.str());
  for (const StringRef Suffix : {"", "l", "ll"})
    if (SuppliedBuiltins.contains((Name + Suffix).str()) && Name != "clz" && Name != "popcount")
      return renamed(("acc2cuda::lib::builtin_" + Name + Suffix).str());
  if (IsBuiltin && Intrinsics.contains(Name))
    return {Availability::Kind::Native};
  if (IsBuiltin && (Name == "infl" || Name == "huge_vall"))
    return renamed("__builtin_inf");
  if (Native.contains(Name) || isMath(Name) || isCudaMath(Name) ||
      (Name.ends_with("f") && isMath(Name.drop_back())))
    return {Availability::Kind::Native};
  if (Name == "nanl")
    return renamed("::nan");
  if ((Name.ends_with("l") && isExact(Name.drop_back())) ||
      llvm::is_contained({"cimagl", "conjl", "cprojl", "creall"}, Name))
    return renamed("acc2cuda::c::" + Name.str());
  if (isComplexMath(Name) || (Name.ends_with("f") && isComplexMath(Name.drop_back())))
    return renamed("acc2cuda::c::" + Name.str());
  return {};
}

static bool takesComplex(const FunctionDecl &F) {
  const auto IsComplex = [](QualType T) {
    return isStdClass(T.getNonReferenceType(), "complex") || T->isAnyComplexType();
  };
  return IsComplex(F.getReturnType()) || llvm::any_of(F.parameters(), [&](const ParmVarDecl *P) {
           return IsComplex(P->getType());
         });
}

/// Whether F works on long double, and its result depends on how the host's library computes it.
static bool approximatesLongDouble(const FunctionDecl &F) {
  const auto IsWide = [](QualType T) {
    const auto *Complex = T->getAs<ComplexType>();
    return isLongDouble(Complex != nullptr ? Complex->getElementType() : T);
  };
  if (F.getIdentifier() == nullptr ||
      llvm::none_of(F.parameters(), [&](const ParmVarDecl *P) { return IsWide(P->getType()); }))
    return false;
  StringRef Name = F.getName();
  Name.consume_front("__builtin_");
  Name.consume_front("__tg_");
  const auto IsInexact = [](StringRef Plain) {
    return (isMath(Plain) && !isExact(Plain)) || Plain == "lerp" ||
           (isComplexMath(Plain) &&
            !llvm::is_contained({"cimag", "conj", "cproj", "creal"}, Plain));
  };
  return IsInexact(Name) || (Name.consume_back("l") && IsInexact(Name));
}

static Availability availabilityOfMember(const CXXMethodDecl &F) {
  static const llvm::StringSet<> Access =
      wordsOf("at back begin cbegin cend data empty end fill front operator[] size");
  const QualType Class = F.getASTContext().getCanonicalTagType(F.getParent());
  const std::string Name = F.getNameAsString();
  if (isStdClass(Class, "complex")) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F);
    const bool IsSafe = Constructor != nullptr ? !takesComplex(F) : F.isConst();
    return {IsSafe ? Availability::Kind::Compiled : Availability::Kind::Complex};
  }
  const bool IsContainer =
      isStdClass(Class, "array") ||
      (isStdClass(Class, "vector") && !cast<ClassTemplateSpecializationDecl>(F.getParent())
                                           ->getTemplateArgs()[0]
                                           .getAsType()
                                           ->isBooleanType());
  // `at` may throw and `fill` calls memmove, whatever the standard says of them.
  if (IsContainer && Access.contains(Name) &&
      (!F.isConstexpr() || Name == "at" || Name == "fill" || isVectorIterator(F.getReturnType()) ||
       hasStandIn(F.getReturnType())))
    return {Availability::Kind::Viewed};
  if (isStdClass(Class, "array") && F.isConstexpr() && (Name == "rbegin" || Name == "rend"))
    return {Availability::Kind::Viewed};
  // These are constexpr in C++20, but a vector's elements belong to the host.
  if (isStdClass(Class, "vector") && !F.isConst() && !Access.contains(Name))
    return {};
  return {F.isConstexpr() || F.isDefaulted() ? Availability::Kind::Compiled
                                             : Availability::Kind::Missing};
}

static Availability availabilityInStd(const FunctionDecl &F) {
  static const llvm::StringSet<> Complex = wordsOf(
      "abs acos acosh arg asin asinh atan atanh conj cos cosh exp imag log log10 norm polar "
      "pow proj real sin sinh sqrt tan tanh");
  static const llvm::StringSet<> Algorithms =
      wordsOf("accumulate copy copy_n fill fill_n inner_product max max_element min min_element "
              "lower_bound upper_bound reverse swap");
  const std::string Name = F.getNameAsString();
  const bool IsShift =
      F.getOverloadedOperator() == OO_LessLess || F.getOverloadedOperator() == OO_GreaterGreater;
  if (takesComplex(F) && F.isOverloadedOperator() && !IsShift)
    return {Availability::Kind::Complex};
  if (takesComplex(F) && Complex.contains(Name))
    return {Availability::Kind::Complex, Name};
  const bool MustWrap = F.getASTContext().getLangOpts().isSignedOverflowDefined() &&
                        (Name == "accumulate" || Name == "inner_product");
  if (Algorithms.contains(Name) &&
      (!F.isConstexpr() || MustWrap || Name.starts_with("copy") || Name.starts_with("fill")))
    return renamed("acc2cuda::lib::" + Name);
  if (llvm::is_contained({"begin", "end", "data", "size"}, Name) && F.getNumParams() == 1 &&
      (isStdClass(F.getParamDecl(0)->getType().getNonReferenceType(), "vector") ||
       isStdClass(F.getParamDecl(0)->getType().getNonReferenceType(), "array")))
    return renamed("acc2cuda::lib::" + Name);
  if (Name == "hypot" && F.getNumParams() == 3)
    return renamed("acc2cuda::lib::hypot");
  if (llvm::all_of(F.parameters(),
                   [](const ParmVarDecl *P) { return P->getType()->isScalarType(); }))
    if (Availability Found = availabilityInC(Name); Found.How != Availability::Kind::Missing)
      return Found;
  return {F.isConstexpr() ? Availability::Kind::Compiled : Availability::Kind::Missing};
}

/// The function of <math.h> that an overload in Clang's <tgmath.h> forwards to.
static const FunctionDecl *typeGenericTarget(const FunctionDecl &F) {
  const auto *Body = dyn_cast_or_null<CompoundStmt>(F.getBody());
  const auto *Return =
      Body != nullptr && Body->size() == 1 ? dyn_cast<ReturnStmt>(Body->body_front()) : nullptr;
  const auto *Call =
      Return != nullptr ? dyn_cast<CallExpr>(Return->getRetValue()->IgnoreImpCasts()) : nullptr;
  return Call != nullptr ? Call->getDirectCallee() : nullptr;
}

/// For a function of C that approximates its long double result.
static Availability approximationInC(const FunctionDecl &F) {
  static const llvm::StringSet<> Elementary =
      wordsOf("acosl acoshl asinl asinhl atanl atan2l atanhl cbrtl cosl coshl expl exp2l expm1l "
              "hypotl logl log10l log1pl log2l powl sinl sinhl tanl tanhl");
  const FunctionDecl *Target = typeGenericTarget(F);
  StringRef Name = (Target != nullptr ? Target : &F)->getName();
  Name.consume_front("__builtin_");
  if (!Elementary.contains(Name))
    return {};
  return {.How = Availability::Kind::Renamed,
          .Name = "acc2cuda::c::" + Name.str(),
          .ClangHeader = "long_double_elementary.h"};
}

/// Device code holds a pointer in place of a vector's iterator, so the operation is a built-in one.
static bool isIteratorOperation(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (Method != nullptr)
    return isVectorIterator(F.getASTContext().getCanonicalTagType(Method->getParent()));
  return F.isOverloadedOperator() && llvm::any_of(F.parameters(), [](const ParmVarDecl *P) {
           return isVectorIterator(P->getType().getNonReferenceType());
         });
}

static Availability availabilityForNvcc(const Unit &U, const FunctionDecl &F) {
  if (F.isTrivial() || F.isReplaceableGlobalAllocationFunction() ||
      (F.getDeclName().isAnyOperatorNewOrDelete() && !isa<CXXMethodDecl>(F) &&
       F.isReservedGlobalPlacementOperator()))
    return {Availability::Kind::Native};
  if (hasCudaKeyword(U, F, "__device__") || cudaLibraryOf(F) != CudaLibrary::None)
    return {Availability::Kind::Native};
  if (isThreadIndex(F))
    return {Availability::Kind::Renamed, "acc2cuda::lib::" + F.getName().ltrim('_').str(),
            /*IsForClangToo=*/true};
  if (isIteratorOperation(F))
    return {Availability::Kind::Native};
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&F))
    return availabilityOfMember(*Method);
  if (approximatesLongDouble(F))
    return U.Out.IsCxx ? Availability{} : approximationInC(F);
  if (F.isInStdNamespace())
    return availabilityInStd(F);
  if (F.getIdentifier() == nullptr || !F.getDeclContext()->getRedeclContext()->isTranslationUnit())
    return {F.isConstexpr() ? Availability::Kind::Compiled : Availability::Kind::Missing};

  StringRef Name = F.getName();
  if (Name == "__builtin_complex")
    return renamed("acc2cuda::lib::make_complex");
  if (!Name.consume_front("__tg_"))
    return availabilityInC(Name);
  if (const FunctionDecl *Target = typeGenericTarget(F))
    Name = Target->getName();
  const Availability Found = availabilityInC(Name);
  return Found.How == Availability::Kind::Native ? renamed(Name.str()) : Found;
}

Availability availabilityOf(const Unit &U, const FunctionDecl &F) {
  Availability Found = availabilityForNvcc(U, F);
  return U.isCxxForClang() && !Found.IsForClangToo ? Availability{Availability::Kind::Compiled}
                                                   : Found;
}

std::string explainMissing(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  const std::string Name = F.getNameAsString();
  if (Method == nullptr && approximatesLongDouble(F))
    return "the device has no '" + Name.substr(Name.rfind('_') + 1) +
           "' of a long double; call the function for double, or call it outside the compute "
           "region";
  PrintingPolicy Policy = F.getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Shown;
  llvm::raw_string_ostream Stream(Shown);
  if (Method == nullptr)
    F.printQualifiedName(Stream, Policy);
  else
    Stream << (Method->getParent()->isInStdNamespace() ? "std::" : "")
           << Method->getParent()->getName() << "::" << Name;
  return explainUnavailable(Shown);
}

} // namespace acc2cuda
