// Sends calls of the C library to what CUDA has, and links libraries of bitcode.

#include "Steps.h"

#include "acc2cuda/DeviceCode/LibraryNames.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace acc2cuda {
namespace {

bool isInLibdevice(StringRef Name) {
  return isMath(Name) || (Name.ends_with("f") && isMath(Name.drop_back())) || isCudaMath(Name) ||
         is_contained({"logb", "powi", "powif"}, Name);
}

/// The name in <math.h>, without a suffix, of the function that an intrinsic stands for.
StringRef nameInLibrary(const IntrinsicInst &Call) {
  const StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID()).rsplit('.').second;
  return StringSwitch<StringRef>(Name)
      .Cases({"maxnum", "maximumnum"}, "fmax")
      .Cases({"minnum", "minimumnum"}, "fmin")
      .Default(Name);
}

/// The back end has an instruction for the others.
bool needsLibdevice(const IntrinsicInst &Call) {
  static const StringSet<> Instructions =
      wordsOf("ceil copysign fabs floor fma fmax fmin nearbyint rint round sqrt trunc");
  const StringRef Name = nameInLibrary(Call);
  return !Call.getCalledFunction()->isTargetIntrinsic() && isInLibdevice(Name) &&
         !Instructions.contains(Name);
}

CallInst *callNamed(IRBuilder<> &Code, const Twine &Name, Type *Result,
                    ArrayRef<Value *> Arguments) {
  const auto Types = to_vector(map_range(Arguments, [](Value *V) { return V->getType(); }));
  FunctionCallee Callee = Code.GetInsertBlock()->getModule()->getOrInsertFunction(
      Name.str(), FunctionType::get(Result, Types, false));
  cast<Function>(Callee.getCallee())->addFnAttr(mark::Library);
  return Code.CreateCall(Callee, Arguments);
}

Value *temporaryFor(Type *T, Function &In) {
  return IRBuilder<>(&*In.getEntryBlock().getFirstInsertionPt()).CreateAlloca(T);
}

/// One call for each lane of a vector.
Value *callEach(IRBuilder<> &Code, const Twine &Name, Type *Result, ArrayRef<Value *> Arguments) {
  const auto *Shape = dyn_cast<FixedVectorType>(Result);
  if (Shape == nullptr)
    return callNamed(Code, Name, Result, Arguments);
  Value *Lanes = PoisonValue::get(Result);
  for (std::uint64_t Lane = 0; Lane < Shape->getNumElements(); ++Lane) {
    const auto Own = to_vector(map_range(Arguments, [&](Value *V) {
      return V->getType()->isVectorTy() ? Code.CreateExtractElement(V, Lane) : V;
    }));
    Lanes =
        Code.CreateInsertElement(Lanes, callNamed(Code, Name, Shape->getElementType(), Own), Lane);
  }
  return Lanes;
}

/// CUDA's takes its values in a struct.
Value *callVprintf(CallInst &Call) {
  IRBuilder<> Code(&Call);
  const SmallVector<Value *> Values(drop_begin(Call.args()));
  auto *Record = StructType::get(
      Call.getContext(), to_vector(map_range(Values, [](Value *V) { return V->getType(); })));
  Value *Packed = temporaryFor(Record, *Call.getFunction());
  for (const auto [Index, Each] : enumerate(Values))
    Code.CreateStore(Each, Code.CreateStructGEP(Record, Packed, Index));
  return callNamed(Code, "vprintf", Call.getType(), {Call.getArgOperand(0), Packed});
}

Value *replacementOf(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  auto *Builtin = dyn_cast<IntrinsicInst>(&I);
  if (Call != nullptr && Call->getCalledOperand()->getName() == "printf")
    return callVprintf(*Call);
  // The back end's remainder is not exact.
  if (I.getOpcode() != Instruction::FRem && (Builtin == nullptr || !needsLibdevice(*Builtin)))
    return nullptr;
  const StringRef Suffix = I.getOperand(0)->getType()->getScalarType()->isFloatTy() ? "f" : "";
  if (Builtin != nullptr)
    return callLibraryFor(*Builtin, Suffix);
  IRBuilder<> Code(&I);
  return callEach(Code, "fmod" + Suffix, I.getType(), {I.getOperand(0), I.getOperand(1)});
}

void relaxArithmetic(Function &F, const NvptxOptions &Options) {
  if (Options.FlushesDenormals)
    F.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
  for (Instruction &I : instructions(F))
    if (Options.HasFastMath && isa<FPMathOperator>(I) && I.getType()->isFloatTy())
      I.setHasApproxFunc(true);
}

} // namespace

Value *callLibraryFor(IntrinsicInst &Call, StringRef Suffix) {
  IRBuilder<> Code(&Call);
  const std::string Name = (nameInLibrary(Call) + Suffix).str();
  SmallVector<Value *> Arguments(Call.args());
  auto *Pair = dyn_cast<StructType>(Call.getType());
  if (Pair == nullptr)
    return callEach(Code, Name, Call.getType(), Arguments);
  // frexp and modf store their second result, and sincos both.
  const unsigned FirstStored = Call.getIntrinsicID() == Intrinsic::sincos ? 0 : 1;
  for (Type *Each : Pair->elements().drop_front(FirstStored))
    Arguments.push_back(temporaryFor(Each, *Call.getFunction()));
  Value *Returned = callNamed(
      Code, Name, FirstStored == 0 ? Code.getVoidTy() : Pair->getElementType(0), Arguments);
  Value *Both = PoisonValue::get(Pair);
  for (const unsigned Index : {0, 1})
    Both = Code.CreateInsertValue(
        Both,
        Index < FirstStored
            ? Returned
            : Code.CreateLoad(Pair->getElementType(Index), Arguments[1 + Index - FirstStored]),
        Index);
  return Both;
}

bool isProvidedByCuda(const Function &F) {
  return F.hasFnAttribute(mark::Library) &&
         (isInLibdevice(F.getName()) || is_contained({"malloc", "free", "printf"}, F.getName()));
}

void callCudaLibraries(Module &M, const NvptxOptions &Options) {
  static const StringSet<> Fast =
      wordsOf("cosf exp10f expf log10f log2f logf powf sincosf sinf tanf");
  for (Function &F : M) {
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (Value *Replacement = replacementOf(I)) {
        I.replaceAllUsesWith(Replacement);
        I.eraseFromParent();
      }
    relaxArithmetic(F, Options);
  }
  for (Function &F : M) {
    if (!F.isDeclaration() || !isProvidedByCuda(F) || !isInLibdevice(F.getName()))
      continue;
    std::string Name = F.getName().str();
    // A long is as wide as a long long.
    if (Name.starts_with("lr"))
      Name.insert(0, "l");
    F.setName((Options.HasFastMath && Fast.contains(Name) ? "__nv_fast_" : "__nv_") + Name);
  }
  M.addModuleFlag(Module::Override, "nvvm-reflect-ftz", Options.FlushesDenormals ? 1 : 0);
  M.addModuleFlag(Module::Override, "nvvm-reflect-prec-sqrt", Options.HasFastMath ? 0 : 1);
}

bool linkNeeded(Module &M, const Module &Library) {
  const auto IsNeeded = [&](const GlobalValue &Each) {
    const GlobalValue *Theirs = Library.getNamedValue(Each.getName());
    return Each.isDeclaration() && !Each.use_empty() && Theirs != nullptr &&
           !Theirs->isDeclaration();
  };
  if (none_of(M.global_values(), IsNeeded))
    return false;
  Linker::linkModules(M, CloneModule(Library), Linker::LinkOnlyNeeded,
                      [](Module &Linked, const StringSet<> &Added) {
                        internalizeModule(Linked, [&](const GlobalValue &Each) {
                          return !Added.contains(Each.getName());
                        });
                      });
  return true;
}

} // namespace acc2cuda
