// Finds what each indirect call may reach.
//
// A function and a table of virtual functions have the host's address on the device too. So
// pointers and objects can be made on either side, copied across, and compared.

#include "Steps.h"

#include "llvm/Analysis/TypeMetadataUtils.h"
#include "llvm/IR/Dominators.h"

#include <map>

using namespace llvm;

namespace acc2cuda {
namespace {

bool isVirtualTable(const GlobalVariable &Var) {
  return (Var.getName().starts_with("_ZTV") || Var.getName().starts_with("_ZTC"));
}

/// Whether a value is used as a pointer to a function is, and not only in calls and virtual tables.
bool isHeld(const Value &Pointer) {
  return any_of(Pointer.uses(), [](const Use &Each) {
    const User *By = Each.getUser();
    if (const auto *Call = dyn_cast<CallBase>(By))
      return !Call->isCallee(&Each);
    if (const auto *Var = dyn_cast<GlobalVariable>(By))
      return !isVirtualTable(*Var);
    return !isa<Constant>(By) || isHeld(*By);
  });
}

/// "at", for `Twice::at(int) const` or a thunk to it.
std::string memberNameOf(const Function &F) {
  const std::string Whole = demangle(F.getName());
  StringRef Name = Whole;
  for (int Depth = 0; Name.contains('(');) {
    const char Last = Name.back();
    Name = Name.drop_back();
    Depth += (Last == ')') - (Last == '(');
    if (Last == '(' && Depth == 0)
      break;
  }
  return Name.rsplit("::").second.split("[abi:").first.str();
}

class Dispatcher {
public:
  explicit Dispatcher(Module &M) : M(M), Code(M.getContext()) {
    for (Function &F : M)
      if (!F.getName().ends_with(".body") && !F.isIntrinsic() && !isKernel(F) &&
          (isHeld(F) || (F.hasFnAttribute(mark::Device) && F.hasMetadata(mark::External))))
        ByType[F.getFunctionType()].push_back(&F);
    for (GlobalVariable &Table : M.globals()) {
      if (!isVirtualTable(Table) || !Table.hasInitializer())
        continue;
      Tables.push_back(&Table);
      SmallVector<MDNode *> Classes;
      Table.getMetadata(LLVMContext::MD_type, Classes);
      for (const MDNode *Each : Classes)
        ByClass[Each->getOperand(1)].emplace_back(
            &Table, mdconst::extract<ConstantInt>(Each->getOperand(0))->getZExtValue());
    }
  }

  std::vector<DeviceImage::Target> run() {
    for (Function &F : M)
      if (!F.isDeclaration() && !F.hasLocalLinkage())
        Reached.insert(&F);
    for (size_t Next = 0; Next < Reached.size();)
      resolveIn(*Reached[Next++]);
    useHostAddresses();
    return std::move(Targets);
  }

private:
  struct Choice {
    /// What the pointer, or the object's pointer to its table, holds.
    GlobalObject *Holder;
    std::uint64_t Offset;
    Function *Callee;
  };

  void resolveIn(Function &F) {
    if (F.isDeclaration())
      return;
    std::vector<std::pair<DevirtCallSite, CallInst *>> Virtual;
    std::vector<Instruction *> Tests;
    DominatorTree Tree(F);
    for (Instruction &I : instructions(F))
      if (auto *Test = dyn_cast<IntrinsicInst>(&I);
          Test != nullptr && is_contained({Intrinsic::type_test, Intrinsic::public_type_test},
                                          Test->getIntrinsicID())) {
        SmallVector<DevirtCallSite> Calls;
        SmallVector<CallInst *> Assumptions;
        findDevirtualizableCallsForTypeTest(Calls, Assumptions, Test, Tree);
        for (const DevirtCallSite &Each : Calls)
          Virtual.emplace_back(Each, Test);
        append_range(Tests, Assumptions);
        Tests.push_back(Test);
      }
    for (const auto &[Call, Test] : Virtual)
      choose(Call.CB, Test->getArgOperand(0), overridersFor(Call, *Test), StopKind::UnknownClass);
    for (Instruction *Each : Tests)
      Each->eraseFromParent();

    for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
      if (auto *Load = dyn_cast<LoadInst>(I); Load != nullptr && I->getName().starts_with("vtable"))
        readFromCopy(*Load);
      if (auto *Call = dyn_cast<CallBase>(I); Call != nullptr && Call->isIndirectCall())
        Indirect.push_back(Call);
      else if (Call != nullptr && Call->getCalledOperand()->getName() == "__dynamic_cast")
        resolveCast(*Call);
    }
    for (CallBase *Call : std::exchange(Indirect, {}))
      choose(*Call, Call->getCalledOperand(), functionsFor(*Call), StopKind::UnknownFunction);
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (auto *Callee = dyn_cast<Function>(Call->getCalledOperand()))
          Reached.insert(Callee);
  }

  Function *functionAt(GlobalVariable &Table, std::uint64_t Offset) const {
    return dyn_cast_or_null<Function>(getPointerAtOffset(Table.getInitializer(), Offset, M));
  }

  std::vector<Choice> overridersFor(const DevirtCallSite &Call, const CallInst &Test) const {
    std::vector<Choice> Found;
    const Metadata *Class = cast<MetadataAsValue>(Test.getArgOperand(1))->getMetadata();
    for (const auto &[Table, Offset] : ByClass.lookup(Class))
      if (Function *Callee = functionAt(*Table, Offset + Call.Offset);
          Callee != nullptr && !Callee->getName().starts_with("__cxa_"))
        Found.push_back({Table, Offset, Callee});
    return Found;
  }

  std::vector<Choice> functionsFor(const CallBase &Call) const {
    SetVector<Function *> Callees(from_range, ByType.lookup(Call.getFunctionType()));
    // A pointer to a member may lead into any table.
    const auto *Either = dyn_cast<PHINode>(Call.getCalledOperand());
    if (Either != nullptr && Either->getIncomingBlock(0)->getName().starts_with("memptr."))
      for (Function &F : M)
        if (F.getFunctionType() == Call.getFunctionType() && F.hasAddressTaken() &&
            !F.hasFnAttribute(mark::Library))
          Callees.insert(&F);
    std::vector<Choice> Found;
    for (Function *Each : Callees)
      Found.push_back({Each, 0, Each});
    return Found;
  }

  Constant *hostAddressOf(GlobalObject &Object) {
    GlobalVariable *&Address = HostAddresses[&Object];
    if (Address != nullptr)
      return Address;
    Type *Size =
        isa<Function>(Object) || Object.isDeclaration() ? Code.getInt16Ty() : Object.getValueType();
    Address = new GlobalVariable(M, Size, true, GlobalValue::ExternalLinkage, nullptr,
                                 HostPrefix + Object.getName());
    // The lowest bit of a pointer to a member says that it is virtual.
    Address->setAlignment(Object.getPointerAlignment(M.getDataLayout()));
    Address->setMetadata(mark::External, Object.getMetadata(mark::External));
    return Address;
  }

  size_t numberOf(const Choice &Made, StopKind Kind) {
    const auto [Entry, IsNew] =
        Numbers.try_emplace({Made.Holder, Made.Offset, Made.Callee}, Targets.size());
    if (IsNew)
      Targets.push_back(
          {{Made.Holder->getName().str(), Made.Offset, Made.Holder->hasMetadata(mark::External)},
           Kind == StopKind::UnknownClass ? memberNameOf(*Made.Callee) : ""});
    return Entry->second;
  }

  /// The calls are not inlined until it is known which of them can run.
  void choose(CallBase &Call, Value *Held, ArrayRef<Choice> Choices, StopKind IfNone) {
    BasicBlock *Test = Call.getParent();
    BasicBlock *After = Test->splitBasicBlock(Call.getNextNode());
    PHINode *Result = nullptr;
    if (!Call.use_empty()) {
      Result = PHINode::Create(Call.getType(), Choices.size(), "", After->begin());
      Call.replaceAllUsesWith(Result);
    }
    for (const Choice &Each : Choices) {
      Code.SetInsertPoint(&Call);
      Value *Address = Code.CreateConstInBoundsGEP1_64(Code.getInt8Ty(),
                                                       hostAddressOf(*Each.Holder), Each.Offset);
      Instruction *End = SplitBlockAndInsertIfThen(Code.CreateICmpEQ(Held, Address), &Call, false);
      End->setSuccessor(0, After);
      auto *Direct = cast<CallBase>(Call.clone());
      Direct->insertBefore(End->getIterator());
      Direct->setCalledOperand(Each.Callee);
      Direct->setIsNoInline();
      Direct->addFnAttr(
          Attribute::get(M.getContext(), mark::Target, utostr(numberOf(Each, IfNone))));
      if (Result != nullptr)
        Result->addIncoming(Direct, Direct->getParent());
    }
    Value *Pointer = Call.getCalledOperand();
    Value *Anything = planStop(Call, IfNone, Held);
    Code.SetInsertPoint(&Call);
    if (Result != nullptr)
      Result->addIncoming(Code.CreateLoad(Result->getType(), Anything), Call.getParent());
    Call.eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(Pointer);
  }

  /// The tables of objects that are still being constructed are not among the choices.
  void resolveCast(CallBase &Call) {
    Code.SetInsertPoint(&Call);
    Value *Object = Call.getArgOperand(0);
    Value *Held = Code.CreateLoad(Code.getPtrTy(), Object);
    Value *Result = Object;
    Value *IsKnown = Code.getFalse();
    for (GlobalVariable *Table : Tables)
      if (Table->getName().starts_with("_ZTV"))
        for (const auto [Point, Distance] :
             dynamicCastsWith(*Table, *Call.getArgOperand(1), *Call.getArgOperand(2))) {
          Value *IsIt = Code.CreateICmpEQ(
              Held, Code.CreatePtrAdd(hostAddressOf(*Table), Code.getInt64(Point)));
          IsKnown = Code.CreateOr(IsIt, IsKnown);
          Result = Code.CreateSelect(IsIt,
                                     Distance ? Code.CreatePtrAdd(Object, Code.getInt64(*Distance))
                                              : Constant::getNullValue(Code.getPtrTy()),
                                     Result);
        }
    planStop(*SplitBlockAndInsertIfThen(Code.CreateNot(IsKnown), &Call, false),
             StopKind::UnknownClass, Held);
    Call.replaceAllUsesWith(Result);
    Call.eraseFromParent();
  }

  /// Offsets of virtual bases, type information and pointers to members come from the table itself,
  /// of which the device has a copy.
  void readFromCopy(LoadInst &Table) {
    const auto IsRead = [](const Use &Each) {
      return isa<GetElementPtrInst, LoadInst>(Each.getUser());
    };
    if (none_of(Table.uses(), IsRead))
      return;
    Code.SetInsertPoint(Table.getNextNode());
    Table.replaceUsesWithIf(Code.CreateCall(&copyFinder(), &Table), IsRead);
  }

  Function &copyFinder() {
    if (Finder != nullptr)
      return *Finder;
    IRBuilder<> Body(M.getContext());
    Finder = Function::Create(FunctionType::get(Body.getPtrTy(), Body.getPtrTy(), false),
                              GlobalValue::InternalLinkage, "acc2cuda_copy_of_table", M);
    Finder->addFnAttr(Attribute::AlwaysInline);
    Body.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Finder));
    Instruction *Unknown = Body.CreateRet(Finder->getArg(0));
    for (GlobalVariable *Table : Tables) {
      const std::uint64_t Bytes = M.getDataLayout().getTypeAllocSize(Table->getValueType());
      auto *Copy = new GlobalVariable(M, Table->getValueType(), true, GlobalValue::InternalLinkage,
                                      Table->getInitializer(), "acc2cuda_table");
      // A class with no virtual function points to the end of its table.
      Body.SetInsertPoint(Unknown);
      Value *Offset =
          Body.CreatePtrDiff(Body.getInt8Ty(), Finder->getArg(0), hostAddressOf(*Table));
      Value *IsInside =
          Body.CreateICmpULT(Body.CreateSub(Offset, Body.getInt64(1)), Body.getInt64(Bytes));
      Instruction *End = SplitBlockAndInsertIfThen(IsInside, Unknown, true);
      Body.SetInsertPoint(End);
      Body.CreateRet(Body.CreatePtrAdd(Copy, Offset));
      End->eraseFromParent();
    }
    Unknown->setOperand(0, planStop(*Unknown, StopKind::UnknownClass, Finder->getArg(0)));
    return *Finder;
  }

  void useHostAddresses() {
    for (Function &F : M)
      if (!F.isIntrinsic() && any_of(F.uses(), isNoCallee))
        F.replaceUsesWithIf(hostAddressOf(F), isNoCallee);
    for (GlobalVariable *Table : to_vector(make_pointer_range(M.globals())))
      if (isVirtualTable(*Table))
        Table->replaceAllUsesWith(hostAddressOf(*Table));
  }

  static bool isNoCallee(const Use &Each) {
    const auto *Call = dyn_cast<CallBase>(Each.getUser());
    return Call == nullptr || !Call->isCallee(&Each);
  }

  Module &M;
  IRBuilder<> Code;
  DenseMap<FunctionType *, std::vector<Function *>> ByType;
  /// For each class, the places in tables to which its objects, and those of its heirs, point.
  DenseMap<const Metadata *, std::vector<std::pair<GlobalVariable *, std::uint64_t>>> ByClass;
  std::vector<GlobalVariable *> Tables;
  DenseMap<GlobalObject *, GlobalVariable *> HostAddresses;
  SetVector<Function *> Reached;
  std::vector<CallBase *> Indirect;
  Function *Finder = nullptr;
  std::map<std::tuple<GlobalObject *, std::uint64_t, Function *>, size_t> Numbers;
  std::vector<DeviceImage::Target> Targets;
};

} // namespace

std::vector<DeviceImage::Target> resolveIndirectCalls(Module &M) { return Dispatcher(M).run(); }

} // namespace acc2cuda
