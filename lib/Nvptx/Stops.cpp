// The calls that end the program from library code, and what they say.

#include "Places.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace acc2cuda {
namespace {

/// Gathers the last call of a path, and the texts that it and the calls before it are given.
class Ending {
public:
  void follow(const Instruction &From) {
    if (!Entered.insert(From.getFunction()).second)
      return;
    for (const BasicBlock *Block : depth_first(From.getParent()))
      for (const Instruction &I : make_range(
               Block == From.getParent() ? From.getIterator() : Block->begin(), Block->end())) {
        const auto *Call = dyn_cast<CallBase>(&I);
        if (Call != nullptr && Deed.empty() && !isa<IntrinsicInst>(Call))
          visit(*Call);
      }
  }

  std::string describe() const {
    const StringRef Text = StringRef(Texts).trim();
    return (Deed.empty() ? "reached a path that ends the program" : Deed) +
           (Text.empty() ? "" : ": ") + Text.str();
  }

private:
  static std::string textOf(const Value *V) {
    StringRef Text;
    return getConstantStringInfo(V, Text) ? Text.str() : "";
  }

  void visit(const CallBase &Call) {
    const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
    const std::string Name = Callee != nullptr ? shortName(Callee->getName()) : "";
    if (Name == "__assert_fail") {
      Deed = "failed an assertion";
      Texts = textOf(Call.getArgOperand(0));
      return;
    }
    for (const Value *Argument : Call.args())
      if (const std::string Text = textOf(Argument); !Text.empty() && Texts.size() < 400)
        Texts += (Texts.empty() || Texts.ends_with(' ') ? "" : " ") + Text;
    if (StringRef Kind = Name; Kind.consume_front("std::__throw_") && Callee->isDeclaration())
      Deed = "threw std::" + Kind.split("_fmt").first.str();
    else if (Name == "__cxa_throw")
      Deed = "threw " +
             StringRef(demangle(Call.getArgOperand(1)->getName())).split(" for ").second.str();
    else if (Callee != nullptr && Callee->doesNotReturn() && Callee->isDeclaration())
      Deed = "called " + Name;
    else if (Callee != nullptr && Callee->doesNotReturn())
      follow(Callee->getEntryBlock().front());
  }

  SmallPtrSet<const Function *, 4> Entered;
  std::string Deed;
  std::string Texts;
};

} // namespace

void stopAt(Instruction &Where, StopKind Kind, Value *Detail, StringRef What) {
  IRBuilder<> Code(&Where);
  Module &M = *Where.getModule();
  if (DISubprogram *Scope = Where.getFunction()->getSubprogram(); Scope && !Where.getDebugLoc())
    Code.SetCurrentDebugLocation(DILocation::get(M.getContext(), 0, 0, Scope));
  CallInst *Stop = Code.CreateCall(
      M.getFunction(StopFunction),
      {Code.getInt64(static_cast<std::uint64_t>(Kind)),
       Detail != nullptr ? Code.CreatePtrToInt(Detail, Code.getInt64Ty()) : Code.getInt64(1),
       Code.CreateGlobalString(""), Code.CreateGlobalString(What)});
  // Each keeps its own line.
  Stop->setIsNoInline();
  Stop->setCannotMerge();
  changeToUnreachable(&Where);
}

Value *planStop(Instruction &Where, StopKind Kind, Value *Detail) {
  IRBuilder<> Code(&Where);
  CallInst *Call =
      Code.CreateCall(Where.getModule()->getOrInsertFunction(PlannedStop, Code.getPtrTy(),
                                                             Code.getInt8Ty(), Code.getPtrTy()),
                      {Code.getInt8(static_cast<std::uint8_t>(Kind)), Detail});
  Call->setOnlyAccessesInaccessibleMemory();
  Call->setCannotMerge();
  return Call;
}

void makePlannedStops(Module &M) {
  Function *Planned = M.getFunction(PlannedStop);
  while (Planned != nullptr && !Planned->use_empty()) {
    auto &Call = *cast<CallInst>(Planned->user_back());
    stopAt(Call, static_cast<StopKind>(cast<ConstantInt>(Call.getArgOperand(0))->getZExtValue()),
           Call.getArgOperand(1), "");
  }
}

std::string describeEnding(const Instruction &From) {
  Ending Found;
  Found.follow(From);
  return Found.describe();
}

void placeStops(Module &M, const NvptxOptions &Options) {
  Places Lines(Options);
  Function &Stop = *M.getFunction(StopFunction);
  for (User *Each : Stop.users())
    // A function with several callers cannot say which of them it was.
    for (const auto *Call = dyn_cast<CallBase>(Each); Call != nullptr;
         Call = Call->getFunction()->hasOneUse()
                    ? dyn_cast<CallBase>(Call->getFunction()->user_back())
                    : nullptr) {
      const std::vector<Frame> Frames = Lines.framesOf(*Call);
      if (const auto Own = find_if(Frames, [](const Frame &F) { return F.IsUsers; });
          Own != Frames.end()) {
        IRBuilder<> Code(cast<Instruction>(Each));
        Each->setOperand(2,
                         Code.CreateGlobalString(Own->Where.Path + ":" + utostr(Own->Where.Line)));
        break;
      }
      if (Call->getFunction()->hasOneUse() && Call->getFunction()->user_back() == Call)
        break;
    }
  Stop.setLinkage(GlobalValue::InternalLinkage);
}

} // namespace acc2cuda
