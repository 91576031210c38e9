// Steers device code clear of what ptxas, and the back end before it, get wrong.

#include "Steps.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace acc2cuda {

// acc2cuda/device/opaque.h has the fault. A distance that turns out to be a constant stays one, so
// that small arrays stay in registers.
void hideDistances(Module &M) {
  for (Function &F : M)
    for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
      if (!I->getName().starts_with("sub.ptr.div"))
        continue;
      IRBuilder<> Code(I->getNextNode());
      const SmallVector<Use *> Uses(make_pointer_range(I->uses()));
      CallInst *Hidden = Code.CreateCall(
          InlineAsm::get(FunctionType::get(I->getType(), I->getType(), false), "", "=l,0", false),
          I);
      Hidden->setDoesNotAccessMemory();
      Hidden->setDoesNotThrow();
      Hidden->addFnAttr(Attribute::WillReturn);
      Hidden->addFnAttr(Attribute::get(M.getContext(), mark::Device));
      Value *Either = Code.CreateSelect(
          Code.CreateIntrinsic(Intrinsic::is_constant, I->getType(), I), I, Hidden);
      for (Use *Each : Uses)
        Each->set(Either);
    }
}

// LLVM 22 crashes when it infers the address space of a pointer that a loop masks, as `va_arg`
// does.
void lowerPointerMasks(Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      const auto *Mask = dyn_cast<IntrinsicInst>(&I);
      if (Mask == nullptr || Mask->getIntrinsicID() != Intrinsic::ptrmask)
        continue;
      IRBuilder<> Code(&I);
      Value *Bits = Code.CreatePtrToInt(I.getOperand(0), I.getOperand(1)->getType());
      I.replaceAllUsesWith(Code.CreatePtrAdd(
          I.getOperand(0), Code.CreateSub(Code.CreateAnd(Bits, I.getOperand(1)), Bits)));
      I.eraseFromParent();
    }
}

// LLVM's registers have no types. ptxas takes that of a floating-point result for a number, and a
// narrower store of it for a conversion: the low byte of 2.2 becomes 2. A move makes it bits again.
std::string withIntegerStores(StringRef Ptx) {
  const Regex Store("^\t(st\\.[^ \t]*[bu](8|16|32)[ \t]+\\[[^]]*\\], )%(rs|r|rd)([0-9]+);$");
  std::string Result;
  for (const StringRef Line : split(Ptx, '\n')) {
    SmallVector<StringRef> Parts;
    if (Line.starts_with("\tst.") && Store.match(Line, &Parts)) {
      const StringRef Width =
          StringSwitch<StringRef>(Parts[3]).Case("rs", "16").Case("r", "32").Default("64");
      if (Width != Parts[2]) {
        Result += formatv("\t{{ .reg .b{0} bits; mov.b{0} bits, %{1}{2}; {3}bits; }\n", Width,
                          Parts[3], Parts[4], Parts[1]);
        continue;
      }
    }
    Result += Line.str() + '\n';
  }
  return Result;
}

} // namespace acc2cuda
