// Passes the arguments for `...` in the `va_list` of the x86-64.
//
// Clang has written each `va_arg` out for the host, where it looks among the saved registers and
// then on the stack. So the caller lays both out in memory, and hands over the list.

#include "Steps.h"

#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace acc2cuda {
namespace {

/// From the System V ABI, 3.5.7.
constexpr unsigned IntegerBytes = 6 * 8;
constexpr unsigned RegisterBytes = IntegerBytes + 8 * 16;
constexpr unsigned ListBytes = 24;
constexpr Align Widest = Align::Constant<64>();

/// Places one call's arguments. The stack's part follows the registers', in one block.
class ArgumentLayout {
public:
  static constexpr unsigned StackStart = alignTo(RegisterBytes, 64);

  explicit ArgumentLayout(const CallBase &Call) : Call(Call), Sizes(Call.getDataLayout()) {}

  std::uint64_t place(unsigned Index) {
    Type *Copied = Call.getParamByValType(Index);
    Type *T = Copied != nullptr ? Copied : Call.getArgOperand(Index)->getType();
    const std::uint64_t Bytes = alignTo(Sizes.getTypeAllocSize(T), 8);
    if (Copied == nullptr && T->isIntOrPtrTy() && NextInteger + Bytes <= IntegerBytes)
      return std::exchange(NextInteger, NextInteger + Bytes);
    if (Copied == nullptr && !T->isIntOrPtrTy() && !T->isX86_FP80Ty() && NextReal < RegisterBytes)
      return std::exchange(NextReal, NextReal + 16);
    if (Index < Call.getFunctionType()->getNumParams())
      return 0;
    End = alignTo(End, Call.getParamAlign(Index) && Copied != nullptr ? *Call.getParamAlign(Index)
                                                                      : Sizes.getABITypeAlign(T));
    return std::exchange(End, End + Bytes);
  }

  std::uint64_t NextInteger = 0;
  std::uint64_t NextReal = IntegerBytes;
  std::uint64_t End = StackStart;

private:
  const CallBase &Call;
  const DataLayout &Sizes;
};

Value *reserve(Function &In, std::uint64_t Bytes) {
  IRBuilder<> Code(&*In.getEntryBlock().getFirstInsertionPt());
  AllocaInst *Room = Code.CreateAlloca(ArrayType::get(Code.getInt8Ty(), Bytes));
  Room->setAlignment(Widest);
  return Room;
}

Value *makeList(CallBase &Call) {
  const unsigned Fixed = Call.getFunctionType()->getNumParams();
  ArgumentLayout Layout(Call);
  for (const unsigned Index : seq(Fixed))
    Layout.place(Index);
  const ArgumentLayout Start = Layout;
  SmallVector<std::uint64_t> Offsets;
  for (const unsigned Index : seq<unsigned>(Fixed, Call.arg_size()))
    Offsets.push_back(Layout.place(Index));

  IRBuilder<> Code(&Call);
  Value *Block = reserve(*Call.getFunction(), Layout.End);
  for (const auto [Index, Offset] : zip(seq<unsigned>(Fixed, Call.arg_size()), Offsets)) {
    Value *To = Code.CreatePtrAdd(Block, Code.getInt64(Offset));
    if (Type *Copied = Call.getParamByValType(Index))
      Code.CreateMemCpy(To, Align(8), Call.getArgOperand(Index), Call.getParamAlign(Index),
                        Call.getDataLayout().getTypeAllocSize(Copied));
    else
      Code.CreateAlignedStore(Call.getArgOperand(Index), To, commonAlignment(Widest, Offset));
  }
  Value *List = reserve(*Call.getFunction(), ListBytes);
  const auto Set = [&](unsigned Offset, Value *Field) {
    Code.CreateStore(Field, Code.CreatePtrAdd(List, Code.getInt64(Offset)));
  };
  Set(0, Code.getInt32(Start.NextInteger));
  Set(4, Code.getInt32(Start.NextReal));
  Set(8, Code.CreatePtrAdd(Block, Code.getInt64(ArgumentLayout::StackStart)));
  Set(16, Block);
  return List;
}

void redirect(CallBase &Call, Function &To) {
  const unsigned Fixed = Call.getFunctionType()->getNumParams();
  SmallVector<Value *> Arguments(Call.arg_begin(), Call.arg_begin() + Fixed);
  Arguments.push_back(makeList(Call));
  AttributeList Attributes = Call.getAttributes();
  for (const unsigned Index : seq<unsigned>(Fixed, Call.arg_size()))
    Attributes = Attributes.removeParamAttributes(Call.getContext(), Index);
  CallInst *Made = IRBuilder<>(&Call).CreateCall(&To, Arguments);
  Made->setAttributes(Attributes);
  Call.replaceAllUsesWith(Made);
  Call.eraseFromParent();
}

void addListParameter(Function &F) {
  SmallVector<Type *> Parameters(F.getFunctionType()->params());
  Parameters.push_back(PointerType::getUnqual(F.getContext()));
  Function &Made = *Function::Create(FunctionType::get(F.getReturnType(), Parameters, false),
                                     F.getLinkage(), "", F.getParent());
  Made.copyAttributesFrom(&F);
  Made.copyMetadata(&F, 0);
  Made.takeName(&F);
  // nvcc has its own way to pass them, so its code must not link with this.
  if (Made.hasFnAttribute(mark::Device) && !Made.hasLocalLinkage())
    Made.setName(Made.getName() + "_with_va_list");
  Made.splice(Made.begin(), &F);
  for (const auto [Old, New] : zip(F.args(), Made.args()))
    Old.replaceAllUsesWith(&New);
  for (User *Each : make_early_inc_range(F.users()))
    if (auto *Call = dyn_cast<CallBase>(Each); Call != nullptr && Call->getCalledFunction() == &F)
      redirect(*Call, Made);
  F.replaceAllUsesWith(&Made);
  F.eraseFromParent();
}

void lowerListOperations(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<VAStartInst, VACopyInst, VAEndInst>(I))
      continue;
    if (!isa<VAEndInst>(I))
      IRBuilder<>(&I).CreateMemCpy(
          I.getOperand(0), Align(8),
          isa<VACopyInst>(I) ? I.getOperand(1) : F.getArg(F.arg_size() - 1), Align(8), ListBytes);
    I.eraseFromParent();
  }
}

} // namespace

void lowerVariadics(Module &M) {
  if (M.getTargetTriple().getArch() != Triple::x86_64)
    return;
  for (Function *F : to_vector(make_pointer_range(M)))
    if (F->isVarArg() && !F->isIntrinsic() &&
        (!F->isDeclaration() || !F->hasFnAttribute(mark::Library)))
      addListParameter(*F);
  for (Function &F : M)
    lowerListOperations(F);
}

} // namespace acc2cuda
