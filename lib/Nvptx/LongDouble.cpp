// Computes the x87's long double in software, with runtime/device/long_double.h.

#include "Steps.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Support/SourceMgr.h"

#include <cmath>

using namespace llvm;

namespace acc2cuda {
namespace {

bool isWide(const Value *V) { return V->getType()->isX86_FP80Ty(); }

class Softener {
public:
  explicit Softener(Instruction &I) : I(I), Code(&I) {}

  /// Null if the instruction only moves bits, or is not known.
  Value *lower() {
    if (!isWide(&I) && none_of(I.operand_values(), isWide))
      return nullptr;
    const SmallVector<Value *> Operands(I.operand_values());
    if (I.getOpcode() == Instruction::FRem)
      return call("fmodl", I.getType(), Operands);
    if (I.isBinaryOp() || I.isUnaryOp())
      return operation(I.getOpcodeName(), I.getType(), Operands);
    if (const auto *Test = dyn_cast<FCmpInst>(&I))
      return Code.CreateIsNotNull(
          Code.CreateAnd(operation("fcmp", Code.getInt32Ty(), Operands), Test->getPredicate()));
    if (I.isCast() && !isa<BitCastInst>(I))
      return conversion(Operands.front());
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    return Call != nullptr ? intrinsic(*Call) : nullptr;
  }

private:
  Value *call(const Twine &Name, Type *Result, ArrayRef<Value *> Arguments) {
    const auto Types = to_vector(map_range(Arguments, [](Value *V) { return V->getType(); }));
    FunctionCallee Callee =
        I.getModule()->getOrInsertFunction(Name.str(), FunctionType::get(Result, Types, false));
    cast<Function>(Callee.getCallee())->addFnAttr(mark::Library);
    return Code.CreateCall(Callee, Arguments);
  }

  Value *operation(const Twine &Name, Type *Result, ArrayRef<Value *> Arguments) {
    return call("acc2cuda_x87_" + Name, Result, Arguments);
  }

  Value *conversion(Value *From) {
    Type *Other = isWide(From) ? I.getType() : From->getType();
    if (Other->getPrimitiveSizeInBits() > 64 || Other->is16bitFPTy())
      return nullptr;
    const bool IsSigned = isa<SIToFPInst, FPToSIInst>(I);
    StringRef Name = Other->isFloatTy() ? "float" : "double";
    if (Other->isIntegerTy()) {
      Name = IsSigned ? "signed" : "unsigned";
      Other = Code.getInt64Ty();
    }
    const auto Resized = [&](Value *V, Type *To) {
      return To->isIntegerTy() ? Code.CreateIntCast(V, To, IsSigned) : V;
    };
    return isWide(From) ? Resized(operation("to_" + Name, Other, From), I.getType())
                        : operation("from_" + Name, I.getType(), Resized(From, Other));
  }

  Value *intrinsic(IntrinsicInst &Call) {
    SmallVector<Value *> Arguments(Call.args());
    if (Call.getIntrinsicID() == Intrinsic::arithmetic_fence)
      return Arguments.front();
    if (Call.getIntrinsicID() == Intrinsic::is_fpclass)
      return Code.createIsFPClass(operation("classified", Code.getDoubleTy(), Arguments.front()),
                                  cast<ConstantInt>(Arguments.back())->getZExtValue());
    if (Call.getIntrinsicID() == Intrinsic::powi)
      return call("powl", I.getType(),
                  {Arguments[0], Code.CreateSIToFP(Arguments[1], I.getType())});
    return callLibraryFor(Call, "l");
  }

  Instruction &I;
  IRBuilder<> Code;
};

std::optional<long double> constantOf(const Value *V) {
  const auto *Number = dyn_cast<ConstantFP>(V);
  if (Number == nullptr || !isWide(V) || std::numeric_limits<long double>::digits != 64)
    return std::nullopt;
  long double Value = 0;
  std::memcpy(&Value, Number->getValue().bitcastToAPInt().getRawData(), 10);
  return Value;
}

Type *padded(Type *T) {
  if (T->isIntegerTy(80))
    return Type::getInt128Ty(T->getContext());
  if (T->isArrayTy())
    return ArrayType::get(padded(T->getArrayElementType()), T->getArrayNumElements());
  const auto *Record = dyn_cast<StructType>(T);
  if (Record == nullptr)
    return T;
  const SmallVector<Type *> Members(
      map_range(Record->elements(), [](Type *Each) { return padded(Each); }));
  return equal(Members, Record->elements())
             ? T
             : StructType::get(T->getContext(), Members, Record->isPacked());
}

Constant *padded(Constant *C) {
  Type *Wider = padded(C->getType());
  if (Wider == C->getType())
    return C;
  if (!isa<ConstantInt, ConstantAggregate>(C))
    return Constant::getNullValue(Wider);
  if (const auto *Number = dyn_cast<ConstantInt>(C))
    return ConstantInt::get(Wider, Number->getValue().zext(128));
  SmallVector<Constant *> Parts;
  for (Value *Each : C->operand_values())
    Parts.push_back(padded(cast<Constant>(Each)));
  return Wider->isArrayTy() ? ConstantArray::get(cast<ArrayType>(Wider), Parts)
                            : ConstantStruct::get(cast<StructType>(Wider), Parts);
}

} // namespace

void padWideConstants(Module &M) {
  for (GlobalVariable &Each : M.globals())
    if (Each.hasInitializer())
      Each.replaceInitializer(padded(Each.getInitializer()));
}

// <random> takes such logarithms for every number that it draws.
bool foldLongDoubleCalls(Module &M) {
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      const auto *Call = dyn_cast<IntrinsicInst>(&I);
      if (Call == nullptr ||
          !is_contained({Intrinsic::log, Intrinsic::log2}, Call->getIntrinsicID()))
        continue;
      const std::optional<long double> Given = constantOf(Call->getArgOperand(0));
      if (!Given)
        continue;
      const long double Value =
          Call->getIntrinsicID() == Intrinsic::log ? std::log(*Given) : std::log2(*Given);
      std::array<std::uint64_t, 2> Bits{};
      std::memcpy(Bits.data(), &Value, 10);
      I.replaceAllUsesWith(
          ConstantFP::get(M.getContext(), APFloat(APFloat::x87DoubleExtended(), APInt(80, Bits))));
      I.eraseFromParent();
      Changed = true;
    }
  return Changed;
}

void softenLongDouble(Module &M) {
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Function &F : M)
      for (Instruction &I : make_early_inc_range(instructions(F)))
        if (Value *Soft = Softener(I).lower()) {
          I.replaceAllUsesWith(Soft);
          I.eraseFromParent();
          Changed = true;
        }
}

// LLVM cannot change a type in place, but it can print a module and read it back.
std::unique_ptr<Module> withoutLongDouble(std::unique_ptr<Module> M) {
  bool IsUsed = false;
  const auto DropClasses = [&](auto &Holder, unsigned Count) {
    Holder.removeRetAttr(Attribute::NoFPClass);
    for (unsigned Index = 0; Index < Count; ++Index)
      Holder.removeParamAttr(Index, Attribute::NoFPClass);
  };
  for (Function &F : *M) {
    DropClasses(F, F.arg_size());
    for (Instruction &I : instructions(F)) {
      IsUsed |= isWide(&I) || any_of(I.operand_values(), isWide);
      if (auto *Call = dyn_cast<CallBase>(&I))
        DropClasses(*Call, Call->arg_size());
      if (isa<FPMathOperator>(I) && !I.getType()->getScalarType()->isIEEELikeFPTy() &&
          !isa<FCmpInst>(I))
        I.copyFastMathFlags(FastMathFlags());
    }
  }
  for (const GlobalVariable &Each : M->globals())
    IsUsed |= Each.hasInitializer() && Each.getAlign().valueOrOne() >= 16;
  if (!IsUsed)
    return M;
  std::string Text;
  raw_string_ostream(Text) << *M;
  // Every other piece is a string or a name, in which a quotation mark would be escaped.
  SmallVector<std::string> Pieces;
  for (const StringRef Piece : split(Text, '"'))
    Pieces.push_back(Pieces.size() % 2 != 0
                         ? Piece.str()
                         : join(split(join(split(Piece, "x86_fp80"), "i80"), " 0xK"), " u0x"));
  SMDiagnostic Why;
  std::unique_ptr<Module> Result = parseAssemblyString(join(Pieces, "\""), Why, M->getContext());
  if (!Result)
    reportFatalInternalError(Why.getMessage() + ": " + Why.getLineContents());
  return Result;
}

} // namespace acc2cuda
