// Carries into the module what only the syntax tree knows, and makes the kernels' entries.

#include "Steps.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"
#include "clang/CodeGen/CGFunctionInfo.h"
#include "clang/CodeGen/CodeGenABITypes.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/Analysis/ValueTracking.h"

using clang::CodeGen::ABIArgInfo;
using llvm::cast;
using llvm::dyn_cast;

namespace acc2cuda {
namespace {

/// Whether the host's ABI and CUDA's pass a value alike.
bool isPassedAlike(clang::QualType T, const clang::ASTContext &AST) {
  return T->isReferenceType() || T->isVoidType() ||
         (T->isScalarType() && !T->isAnyComplexType() && AST.getTypeSize(T) <= 64);
}

/// The host's ABI spreads a small object over registers, where CUDA hands a kernel its bytes.
class EntryBuilder {
public:
  EntryBuilder(llvm::Function &Body, const clang::FunctionDecl &Source,
               clang::CodeGenerator &Generator)
      : Body(Body), AST(Source.getASTContext()), Code(Body.getContext()),
        Signature(clang::CodeGen::arrangeFreeFunctionType(
            Generator.CGM(),
            Source.getType()->getCanonicalTypeUnqualified().getAs<clang::FunctionProtoType>())) {}

  llvm::Function &build() {
    std::vector<llvm::Type *> Types;
    unsigned Next = 0;
    for (const auto &[T, How] : Signature.arguments()) {
      Types.push_back(isPassedAlike(T, AST) ? Body.getArg(Next)->getType() : Code.getPtrTy());
      Next += partsOf(How);
    }
    auto *Entry = llvm::Function::Create(llvm::FunctionType::get(Code.getVoidTy(), Types, false),
                                         llvm::GlobalValue::ExternalLinkage, "", Body.getParent());
    Entry->takeName(&Body);
    Body.setName(Entry->getName() + ".body");
    Entry->setCallingConv(llvm::CallingConv::PTX_Kernel);
    Entry->setConvergent();
    Code.SetInsertPoint(llvm::BasicBlock::Create(Body.getContext(), "", Entry));
    for (const auto [Given, Parameter] : llvm::zip(Entry->args(), Signature.arguments()))
      pass(Given, Parameter.type, Parameter.info);
    llvm::CallInst *Call = Code.CreateCall(&Body, Arguments);
    Call->setAttributes(Body.getAttributes().removeFnAttributes(Body.getContext()));
    Code.CreateRetVoid();
    Body.removeFnAttr(llvm::Attribute::NoInline);
    Body.addFnAttr(llvm::Attribute::AlwaysInline);
    if (llvm::DISubprogram *Scope = Body.getSubprogram()) {
      Entry->setSubprogram(llvm::MDNode::replaceWithDistinct(Scope->clone()));
      Call->setDebugLoc(llvm::DILocation::get(Body.getContext(), 0, 0, Entry->getSubprogram()));
    }
    return *Entry;
  }

private:
  static llvm::StructType *piecesOf(const ABIArgInfo &How) {
    return How.isDirect() && How.getCanBeFlattened()
               ? dyn_cast<llvm::StructType>(How.getCoerceToType())
               : nullptr;
  }

  static unsigned partsOf(const ABIArgInfo &How) {
    if (How.isIgnore())
      return 0;
    return piecesOf(How) != nullptr ? piecesOf(How)->getNumElements() : 1;
  }

  void pass(llvm::Argument &Given, clang::QualType T, const ABIArgInfo &How) {
    llvm::LLVMContext &Context = Body.getContext();
    if (isPassedAlike(T, AST)) {
      llvm::AttrBuilder Same(Context, Body.getAttributes().getParamAttrs(Arguments.size()));
      Given.addAttrs(Same);
      Arguments.push_back(&Given);
      return;
    }
    const llvm::Align Alignment = AST.getTypeAlignInChars(T).getAsAlign();
    const std::uint64_t Bytes = std::max<std::int64_t>(AST.getTypeSizeInChars(T).getQuantity(), 1);
    Given.addAttr(
        llvm::Attribute::getWithByValType(Context, llvm::ArrayType::get(Code.getInt8Ty(), Bytes)));
    Given.addAttr(llvm::Attribute::getWithAlignment(Context, Alignment));
    const auto Load = [&](llvm::Type *Part, std::uint64_t Offset) {
      Offset += How.getDirectOffset();
      Arguments.push_back(Code.CreateAlignedLoad(
          Part, Code.CreateConstInBoundsGEP1_64(Code.getInt8Ty(), &Given, Offset),
          llvm::commonAlignment(Alignment, Offset)));
    };
    if (How.isIndirect()) {
      Arguments.push_back(&Given);
    } else if (llvm::StructType *Pieces = piecesOf(How)) {
      for (const auto [Index, Part] : llvm::enumerate(Pieces->elements()))
        Load(Part, Body.getDataLayout().getStructLayout(Pieces)->getElementOffset(Index));
    } else if (!How.isIgnore()) {
      Load(How.getCoerceToType(), 0);
    }
  }

  llvm::Function &Body;
  const clang::ASTContext &AST;
  llvm::IRBuilder<> Code;
  const clang::CodeGen::CGFunctionInfo &Signature;
  std::vector<llvm::Value *> Arguments;
};

const clang::FunctionDecl *sourceOf(const llvm::Function &F, clang::CodeGenerator &Generator) {
  return llvm::dyn_cast_or_null<clang::FunctionDecl>(Generator.GetDeclForMangledName(F.getName()));
}

void markOwnCopies(const clang::FunctionDecl &F, llvm::Module &M) {
  for (const clang::Decl *Each : F.decls()) {
    const auto *Var = dyn_cast<clang::VarDecl>(Each);
    if (Var == nullptr || !Var->isStaticLocal() || Var->getTLSKind() != clang::VarDecl::TLS_None ||
        !F.getASTContext().getBaseElementType(Var->getType()).isConstQualified())
      continue;
    const std::string Name = clang::ASTNameGenerator(F.getASTContext()).getName(Var);
    for (const std::string &Symbol : {Name, "_ZGV" + Name.substr(2)})
      if (llvm::GlobalVariable *Found = M.getNamedGlobal(Symbol))
        Found->addAttribute(mark::OwnCopy);
  }
}

/// Libraries have such tags, often with a constructor that is not constexpr.
void markIfEmpty(llvm::GlobalVariable &Var, clang::CodeGenerator &Generator) {
  const auto *Source =
      llvm::dyn_cast_or_null<clang::VarDecl>(Generator.GetDeclForMangledName(Var.getName()));
  const clang::CXXRecordDecl *Class =
      Source != nullptr ? Source->getType()->getAsCXXRecordDecl() : nullptr;
  if (Class == nullptr || !Class->hasDefinition() || !Class->isEmpty() || Var.isThreadLocal())
    return;
  Var.addAttribute(mark::OwnCopy);
  Var.setInitializer(llvm::Constant::getNullValue(Var.getValueType()));
}

void markFunction(llvm::Function &F, clang::CodeGenerator &Generator) {
  const clang::FunctionDecl *Source = sourceOf(F, Generator);
  if (Source == nullptr || Source->getBuiltinID() != 0 ||
      llvm::any_of(Source->redecls(), [](const clang::FunctionDecl *D) {
        return D->isImplicit() ||
               D->getASTContext().getSourceManager().isInSystemHeader(D->getLocation());
      }))
    F.addFnAttr(mark::Library);
  if (Source == nullptr)
    return;
  // The parser has declared it, for the host's compiler alone knows it.
  if (Source->isImplicit() && Source->getIdentifier() != nullptr &&
      Source->getName().starts_with("__builtin_"))
    F.setName(Source->getName());
  if (const clang::FunctionDecl *Definition = Source->getDefinition())
    markOwnCopies(*Definition, *F.getParent());
}

void markDeviceFunction(llvm::Function &F, const clang::FunctionDecl &Source) {
  const auto IsAlike = [&](clang::QualType T) { return isPassedAlike(T, Source.getASTContext()); };
  const bool CanLink =
      IsAlike(Source.getReturnType()) &&
      llvm::all_of(Source.parameters(), [&](const auto *P) { return IsAlike(P->getType()); });
  F.addFnAttr(mark::Device, CanLink ? "" : "by value");
}

} // namespace

void readAnnotations(clang::CodeGenerator &Generator) {
  llvm::Module &M = *Generator.GetModule();
  for (llvm::Function &F : M)
    if (!F.isIntrinsic())
      markFunction(F, Generator);
  for (llvm::GlobalVariable &Var : M.globals())
    markIfEmpty(Var, Generator);
  llvm::GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations");
  if (List == nullptr)
    return;
  llvm::MapVector<llvm::Function *, const llvm::Constant *> Bounds;
  for (const llvm::Use &Each : List->getInitializer()->operands()) {
    const auto &Fields = *cast<llvm::ConstantStruct>(Each);
    llvm::StringRef Name;
    llvm::getConstantStringInfo(Fields.getOperand(1), Name);
    auto *F = dyn_cast<llvm::Function>(Fields.getOperand(0));
    if (Name == mark::Device && F != nullptr)
      markDeviceFunction(*F, *sourceOf(*F, Generator));
    else if (Name == mark::Device)
      cast<llvm::GlobalVariable>(Fields.getOperand(0))->addAttribute(mark::Device);
    else if (Name == "acc2cuda.kernel")
      Bounds.insert({F, nullptr});
    else if (Name == "acc2cuda.bounds")
      Bounds[F] = cast<llvm::GlobalVariable>(Fields.getOperand(4))->getInitializer();
  }
  for (const auto &[Body, Numbers] : Bounds) {
    llvm::Function &Entry = EntryBuilder(*Body, *sourceOf(*Body, Generator), Generator).build();
    for (const auto [Index, Name] : llvm::enumerate(std::array{"nvvm.maxntid", "nvvm.minctasm"}))
      if (const llvm::Constant *Number = Numbers ? Numbers->getAggregateElement(Index) : nullptr)
        Entry.addFnAttr(Name, llvm::utostr(Number->getUniqueInteger().getZExtValue()));
  }
}

} // namespace acc2cuda
