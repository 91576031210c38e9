// Knows the instructions and the symbols that a device lacks, and words the error for each.

#include "Obstacles.h"

#include "Places.h"
#include "acc2cuda/DeviceCode/LibraryNames.h"

using namespace llvm;

namespace acc2cuda {
namespace {

std::string lastWord(StringRef Name) { return Name.substr(Name.rfind(':') + 1).str(); }

Obstacle explain(const Function &F) {
  const std::string Name = shortName(F.getName());
  if (Name == "acc2cuda_atomic_of_host")
    return {"this atomic directive is in a function that only a pointer leads to; put '#pragma acc "
            "routine seq' on that function"};
  if (StringRef(Name).starts_with("__cxa_"))
    return {"this needs the C++ library's support for exceptions, which the device does not have"};
  if (const std::optional<Obstacle> Found = ObstacleFinder::toLinking(F))
    return *Found;
  return {F.hasFnAttribute(mark::Library) ? explainUnavailable(Name) : explainUndefined(Name),
          lastWord(Name)};
}

Obstacle explain(const GlobalVariable &Var) {
  const bool IsGuard = Var.getName().starts_with("_ZGV");
  const std::string Symbol = (IsGuard ? "_Z" + Var.getName().drop_front(4) : Var.getName()).str();
  const std::string Name = shortName(Symbol);
  const std::string Own = lastWord(Name);
  if (Var.isThreadLocal())
    return {"the device has no thread-local '" + Own + "'; copy it to a local first", Own};
  if (Symbol.starts_with("_ZZ"))
    return {"the static variable '" + Own +
                "' would be shared by all the device's threads, apart "
                "from the host's; make it const, or a global named in a declare directive",
            Own};
  if (is_contained({"std::cout", "std::cerr", "std::clog", "std::cin"}, Name))
    return {explainUnavailable("std::ostream"), Own};
  return {"the host's variable '" + Name + "' does not exist on the device; pass its value in",
          Own};
}

bool hasType(const Instruction &I, function_ref<bool(const Type *)> Test) {
  return Test(I.getType()->getScalarType()) || any_of(I.operand_values(), [&](const Value *V) {
           return Test(V->getType()->getScalarType());
         });
}

std::optional<Obstacle> inOperation(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const StringRef Callee = Call != nullptr ? Call->getCalledOperand()->getName() : "";
  if (Call != nullptr && Call->isInlineAsm() && !Call->hasFnAttr(mark::Device))
    return Obstacle{"the host's assembly language cannot run on the device", "asm"};
  if (Callee.starts_with("llvm.x86.") || Callee.starts_with("llvm.aarch64."))
    return Obstacle{"the device has no instruction like the host's '" + Callee.drop_front(5).str() +
                    "'; write it out, or build without the flag that turns it on"};
  if (Callee.starts_with("llvm.va_"))
    return Obstacle{
        "on the device '...' needs an x86-64 host; give the function a fixed list of parameters",
        "va_start"};
  if (is_contained({Intrinsic::returnaddress, Intrinsic::frameaddress, Intrinsic::readcyclecounter,
                    Intrinsic::get_rounding, Intrinsic::set_rounding},
                   Call != nullptr ? Call->getIntrinsicID() : Intrinsic::not_intrinsic))
    return Obstacle{explainUnavailable(("__builtin_" + Callee.drop_front(5)).str())};
  if (isa<IndirectBrInst>(I))
    return Obstacle{"the device has no computed goto; use a switch", "goto"};
  if (const auto *Room = dyn_cast<AllocaInst>(&I); Room && !isa<Constant>(Room->getArraySize()))
    return Obstacle{
        "device code cannot declare a variable-length array; give it a constant size, or "
        "declare it before the region and name it in a private clause"};
  const bool Computes = I.isBinaryOp() || I.isUnaryOp() || isa<FCmpInst, IntrinsicInst>(I) ||
                        (I.isCast() && !isa<BitCastInst>(I));
  if (Computes && hasType(I, [](const Type *T) { return T->isFP128Ty() || T->isX86_FP80Ty(); }))
    return Obstacle{
        "the device cannot compute with numbers of 128 bits; use double or long double"};
  if (I.isAtomic() && hasType(I, [](const Type *T) { return T->getPrimitiveSizeInBits() > 64; }))
    return Obstacle{
        "the device has no atomic operation on more than 8 bytes; use '#pragma acc atomic'"};
  return std::nullopt;
}

} // namespace

std::optional<Obstacle> ObstacleFinder::toLinking(const Function &F) {
  if (F.getFnAttribute(mark::Device).getValueAsString().empty() || F.hasLocalLinkage())
    return std::nullopt;
  const std::string Name = shortName(F.getName());
  return Obstacle{"'" + Name +
                      "' takes or gives an object by value, which device code that Clang "
                      "compiles cannot do between files; pass it by reference, or define the "
                      "routine in a header",
                  lastWord(Name)};
}

bool ObstacleFinder::isMissing(const GlobalObject &Declared) const {
  if (const auto *F = dyn_cast<Function>(&Declared))
    return !F->isIntrinsic() && F->getName() != PlannedStop && !isProvidedByCuda(*F) &&
           !(Options.IsRelocatable && F->hasFnAttribute(mark::Device) && !toLinking(*F));
  return Declared.getAddressSpace() == 0 && !Declared.getName().starts_with(HostPrefix);
}

const GlobalObject *ObstacleFinder::missingIn(const Constant &C) {
  if (const auto [Entry, IsNew] = Known.try_emplace(&C); !IsNew)
    return Entry->second;
  const GlobalObject *Found = nullptr;
  if (const auto *Object = dyn_cast<GlobalObject>(&C); Object && Object->isDeclaration())
    Found = isMissing(*Object) ? Object : nullptr;
  else if (!isa<Function, BlockAddress>(C))
    for (const Value *Part : C.operand_values())
      Found = Found != nullptr ? Found : missingIn(*cast<Constant>(Part));
  return Known[&C] = Found;
}

std::optional<Obstacle> ObstacleFinder::in(const Instruction &I) {
  for (const Value *Operand : reverse(I.operands()))
    if (const GlobalObject *Missing =
            isa<Constant>(Operand) ? missingIn(*cast<Constant>(Operand)) : nullptr)
      return isa<Function>(Missing) ? explain(*cast<Function>(Missing))
                                    : explain(*cast<GlobalVariable>(Missing));
  return inOperation(I);
}

} // namespace acc2cuda
