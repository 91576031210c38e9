// Spells in plain instructions what libraries ask of an x86, as Eigen does by default.
//
// Clang has done so for most of SSE and AVX. What is left here and not known is refused later.

#include "Steps.h"

#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace acc2cuda {
namespace {

constexpr StringLiteral GccPrefix = "__builtin_ia32_";

class VectorLowerer {
public:
  explicit VectorLowerer(CallInst &Call) : Call(Call), Code(&Call) {
    // As in "llvm.x86.avx.max.pd.256", or GCC's own "__builtin_ia32_sqrtsd".
    if (StringRef Name = Call.getCalledFunction()->getName(); Name.consume_front(GccPrefix)) {
      Words = {Name.take_while(isAlpha).drop_back(2), Name.take_while(isAlpha).take_back(2)};
    } else {
      Name.split(Words, '.');
      Words.erase(Words.begin(), Words.begin() + 3);
    }
  }

  /// Null if the instruction is not known.
  Value *lower() {
    if (Words.empty() || Call.arg_empty() || !Call.getArgOperand(0)->getType()->isVectorTy() ||
        Call.getCalledFunction()->getName().contains("avx512"))
      return nullptr;
    Value *Whole = lowerAllLanes(Words.front(), Call.getArgOperand(0));
    if (Whole == nullptr || !(Words.back() == "ss" || Words.back() == "sd"))
      return Whole;
    return Code.CreateInsertElement(Call.getArgOperand(0),
                                    Code.CreateExtractElement(Whole, std::uint64_t{0}),
                                    std::uint64_t{0});
  }

private:
  Value *second() const { return Call.getArgOperand(1); }

  Value *lowerAllLanes(StringRef Name, Value *X) {
    auto *Shape = cast<FixedVectorType>(X->getType());
    if (Name == "max" || Name == "min")
      return Code.CreateSelect(Name == "max" ? Code.CreateFCmpOGT(X, second())
                                             : Code.CreateFCmpOLT(X, second()),
                               X, second());
    if (Name == "sqrt")
      return Code.CreateUnaryIntrinsic(Intrinsic::sqrt, X);
    if (Name == "rcp" || Name == "rsqrt")
      return Code.CreateFDiv(ConstantFP::get(Shape, 1),
                             Name == "rcp" ? X : Code.CreateUnaryIntrinsic(Intrinsic::sqrt, X));
    if (Name == "movmsk" || Name == "pmovmskb")
      return Code.CreateZExt(
          Code.CreateBitCast(signsOf(X), Code.getIntNTy(Shape->getNumElements())), Call.getType());
    if (Name.starts_with("blendv"))
      return Code.CreateSelect(signsOf(Call.getArgOperand(2)), second(), X);
    if (Name == "pslli" || Name == "psrli" || Name == "psrai")
      return shifted(Name, X);
    if (Name == "hadd" || Name == "phadd")
      return sumsOfPairs(X);
    if (Name == "round" && Call.arg_size() == 2)
      return rounded(X);
    if (Name.starts_with("cvt") && Shape->isFPOrFPVectorTy() && Call.getType()->isVectorTy() &&
        Call.arg_size() == 1)
      return converted(Name, X);
    return nullptr;
  }

  Value *signsOf(Value *X) {
    return Code.CreateIsNeg(
        Code.CreateBitCast(X, VectorType::getInteger(cast<VectorType>(X->getType()))));
  }

  /// By the width or more, it leaves only the sign or nothing.
  Value *shifted(StringRef Name, Value *X) {
    auto *Shape = cast<FixedVectorType>(X->getType());
    Value *Most = Code.getInt32(Shape->getScalarSizeInBits() - 1);
    Value *Count = Code.CreateVectorSplat(
        Shape->getNumElements(),
        Code.CreateZExtOrTrunc(Code.CreateBinaryIntrinsic(Intrinsic::umin, second(), Most),
                               Shape->getElementType()));
    if (Name == "psrai")
      return Code.CreateAShr(X, Count);
    return Code.CreateSelect(Code.CreateICmpUGT(second(), Most), Constant::getNullValue(Shape),
                             Name == "pslli" ? Code.CreateShl(X, Count)
                                             : Code.CreateLShr(X, Count));
  }

  /// In each 128 bits, those of the first operand and then those of the second.
  Value *sumsOfPairs(Value *X) {
    if (is_contained(Words, "sw"))
      return nullptr;
    const int Count = static_cast<int>(cast<FixedVectorType>(X->getType())->getNumElements());
    const int Group = 128 / static_cast<int>(X->getType()->getScalarSizeInBits());
    SmallVector<int> Even;
    SmallVector<int> Odd;
    for (int At = 0; At < Count; ++At) {
      Even.push_back((At / Group * Group) + (2 * At % Group) +
                     (At % Group < Group / 2 ? 0 : Count));
      Odd.push_back(Even.back() + 1);
    }
    return Code.CreateBinOp(X->getType()->isFPOrFPVectorTy() ? Instruction::FAdd : Instruction::Add,
                            Code.CreateShuffleVector(X, second(), Even),
                            Code.CreateShuffleVector(X, second(), Odd));
  }

  Value *rounded(Value *X) {
    constexpr std::array Ways{Intrinsic::rint, Intrinsic::floor, Intrinsic::ceil, Intrinsic::trunc};
    const std::uint64_t Way = cast<ConstantInt>(second())->getZExtValue() % 8;
    return Code.CreateUnaryIntrinsic(Way < Ways.size() ? Ways[Way] : Intrinsic::rint, X);
  }

  /// What no integer can hold becomes the least one. Lanes that are left over become zero.
  Value *converted(StringRef Name, Value *X) {
    auto *Wanted = cast<FixedVectorType>(Call.getType());
    auto *Shape = VectorType::get(Wanted->getElementType(), cast<VectorType>(X->getType()));
    Value *Lanes = nullptr;
    if (Shape->isFPOrFPVectorTy()) {
      Lanes = Code.CreateFPTrunc(X, Shape);
    } else {
      X = Code.CreateUnaryIntrinsic(Name.starts_with("cvtt") ? Intrinsic::trunc : Intrinsic::rint,
                                    X);
      Value *Fits = Code.CreateFCmpOLT(Code.CreateUnaryIntrinsic(Intrinsic::fabs, X),
                                       ConstantFP::get(X->getType(), 0x1p31));
      Lanes =
          Code.CreateSelect(Fits, Code.CreateFPToSI(X, Shape), ConstantInt::get(Shape, 1U << 31));
    }
    return Code.CreateShuffleVector(
        Lanes, Constant::getNullValue(Shape),
        to_vector(seq<int>(static_cast<int>(Wanted->getNumElements()))));
  }

  CallInst &Call;
  IRBuilder<> Code;
  SmallVector<StringRef> Words;
};

std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  return join(split(Text, Old), New);
}

/// Undoes what Clang made of PTX that it took for the host's assembly language.
void restorePtx(CallInst &Call, const InlineAsm &Asm) {
  SmallVector<StringRef> Constraints;
  for (const StringRef Each : split(Asm.getConstraintString(), ','))
    if (!Each.starts_with("~") || Each == "~{memory}")
      Constraints.push_back(Each);
  Call.setCalledOperand(InlineAsm::get(
      Asm.getFunctionType(), replaced(replaced(Asm.getAsmString(), "$(", "{"), "$)", "}"),
      replaced(join(Constraints, ","), "{dx}", "d"), Asm.hasSideEffects()));
  Call.addFnAttr(Attribute::get(Call.getContext(), mark::Device));
}

/// Libraries write comments and barriers so. Each result is the operand that is tied to it.
void dropIfEmpty(CallInst &Call, const InlineAsm &Asm) {
  const StringRef Text = StringRef(Asm.getAsmString()).trim();
  if (!Text.empty() && (!Text.starts_with("#") || Text.contains('\n')))
    return;
  IRBuilder<> Code(&Call);
  const InlineAsm::ConstraintInfoVector All = Asm.ParseConstraints();
  Value *Result = Call.getType()->isVoidTy() ? nullptr : PoisonValue::get(Call.getType());
  unsigned Operand = 0;
  unsigned Tied = 0;
  for (const InlineAsm::ConstraintInfo &Each : All) {
    if (!Each.hasArg())
      continue;
    Value *Given = Call.getArgOperand(Operand++);
    const auto &Codes =
        Each.isMultipleAlternative ? Each.multipleAlternatives[0].Codes : Each.Codes;
    if (Each.Type != InlineAsm::isInput || !isDigit(Codes.front().front()) || Result == nullptr)
      continue;
    if (Given->getType()->isFPOrFPVectorTy())
      Given = Code.CreateArithmeticFence(Given, Given->getType());
    Result = Call.getType()->isStructTy() ? Code.CreateInsertValue(Result, Given, Tied++) : Given;
  }
  if (Result != nullptr && (isa<PoisonValue>(Result) || Result->getType() != Call.getType()))
    return;
  if (Result != nullptr)
    Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
}

} // namespace

void lowerHostInstructions(Module &M, const NvptxOptions &Options) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Call = dyn_cast<CallInst>(&I);
      if (Call == nullptr)
        continue;
      const Function *Callee = Call->getCalledFunction();
      if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand())) {
        if (I.getDebugLoc() && I.getDebugLoc()->getFilename().starts_with(Options.RuntimeHeaders))
          restorePtx(*Call, *Asm);
        else
          dropIfEmpty(*Call, *Asm);
      } else if (Call->getIntrinsicID() == Intrinsic::prefetch) {
        Call->eraseFromParent();
      } else if (Callee != nullptr && (Callee->getName().starts_with("llvm.x86.") ||
                                       Callee->getName().starts_with((GccPrefix + "sqrt").str()))) {
        if (Value *Plain = VectorLowerer(*Call).lower()) {
          Call->replaceAllUsesWith(Plain);
          Call->eraseFromParent();
        }
      }
    }
}

} // namespace acc2cuda
