// Lists a module's kernels and variables, and leaves the host's addresses for the runtime to fill
// in.

#include "Steps.h"

#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace acc2cuda {
namespace {

bool isHostAddress(const Value &V) {
  return isa<GlobalVariable>(V) && V.getName().starts_with(HostPrefix);
}

/// Has the instructions that use such addresses load them from a table.
void loadFromTable(Module &M, ArrayRef<Constant *> Addresses) {
  convertUsersOfConstantsToInstructions(Addresses);
  std::vector<Constant *> Loaded;
  copy_if(Addresses, std::back_inserter(Loaded),
          [](const Constant *Each) { return any_of(Each->users(), IsaPred<Instruction>); });
  if (Loaded.empty())
    return;
  IRBuilder<> Code(M.getContext());
  auto *Shape = ArrayType::get(Code.getPtrTy(), Loaded.size());
  auto *Table = new GlobalVariable(M, Shape, true, GlobalValue::InternalLinkage,
                                   ConstantArray::get(Shape, Loaded), "acc2cuda_addresses");
  for (const auto [Index, Address] : enumerate(Loaded))
    for (Use *Each : to_vector(make_pointer_range(Address->uses()))) {
      auto *By = dyn_cast<Instruction>(Each->getUser());
      if (By == nullptr || Each->get() != Address)
        continue;
      auto *Join = dyn_cast<PHINode>(By);
      Code.SetInsertPoint(Join != nullptr ? Join->getIncomingBlock(*Each)->getTerminator() : By);
      LoadInst *Load =
          Code.CreateLoad(Code.getPtrTy(), Code.CreateConstInBoundsGEP2_64(Shape, Table, 0, Index));
      Load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(M.getContext(), {}));
      if (Join != nullptr)
        Join->setIncomingValueForBlock(Join->getIncomingBlock(*Each), Load);
      else
        Each->set(Load);
    }
}

void findAddresses(const Constant &Part, DeviceImage::Relocation Place, const DataLayout &Layout,
                   std::vector<DeviceImage::Relocation> &Found) {
  if (isa<ConstantAggregate>(Part)) {
    auto *Record = dyn_cast<StructType>(Part.getType());
    for (const auto [Index, Element] : enumerate(Part.operands())) {
      const std::uint64_t Offset = Record != nullptr
                                       ? Layout.getStructLayout(Record)->getElementOffset(Index)
                                       : Index * Layout.getTypeAllocSize(Element->getType());
      findAddresses(*cast<Constant>(Element), {Place.Symbol, Place.Offset + Offset}, Layout, Found);
    }
    return;
  }
  const Value *Pointer = isa<PtrToIntOperator>(Part) ? Part.getOperand(0) : &Part;
  APInt Offset(64, 0);
  if (Pointer->getType()->isPointerTy())
    Pointer = Pointer->stripAndAccumulateConstantOffsets(Layout, Offset, true);
  if (!isHostAddress(*Pointer))
    return;
  Place.Value = {Pointer->getName().drop_front(HostPrefix.size()).str(), Offset.getZExtValue(),
                 cast<GlobalObject>(Pointer)->hasMetadata(mark::External)};
  Found.push_back(std::move(Place));
}

} // namespace

void listSymbols(Module &M, DeviceImage &Image) {
  std::vector<Constant *> Addresses;
  for (GlobalVariable &Each : M.globals())
    if (isHostAddress(Each))
      Addresses.push_back(&Each);
  loadFromTable(M, Addresses);

  // Relocatable code shares its names with that of other files.
  const auto Add = [&](GlobalObject &Object, std::string OnHost, std::uint64_t Bytes) {
    Object.setName(OnHost.empty() ? "acc2cuda_data" + Twine(Image.Symbols.size()) + Image.Id
                                  : OnHost + Twine(Image.Id));
    Image.Symbols.push_back({std::move(OnHost), Object.getName().str(), Bytes});
  };
  for (Function &F : M)
    if (isKernel(F))
      Add(F, F.getName().str(), 0);
  for (GlobalVariable &Var : M.globals()) {
    const size_t Before = Image.Relocations.size();
    if (Var.hasInitializer())
      findAddresses(*Var.getInitializer(), {Image.Symbols.size()}, M.getDataLayout(),
                    Image.Relocations);
    const bool IsHosts = Var.hasAttribute(mark::Device);
    if (!IsHosts && Image.Relocations.size() == Before)
      continue;
    Add(Var, IsHosts ? Var.getName().str() : "",
        M.getDataLayout().getTypeAllocSize(Var.getValueType()));
    Var.setConstant(false);
    Var.setExternallyInitialized(true);
    Var.setLinkage(GlobalValue::ExternalLinkage);
    Var.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  }
  for (Constant *Each : Addresses) {
    Each->replaceAllUsesWith(Constant::getNullValue(Each->getType()));
    cast<GlobalVariable>(Each)->eraseFromParent();
  }
}

} // namespace acc2cuda
