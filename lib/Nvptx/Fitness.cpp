// Decides what becomes of code that no device can run: a stop at run time, or an error.

#include "Obstacles.h"
#include "Places.h"

#include "llvm/IR/CFG.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"

#include <set>

using namespace llvm;

namespace acc2cuda {
namespace {

/// The blocks from which every path ends the program. One that may loop for ever is none.
SmallPtrSet<const BasicBlock *, 8> doomedBlocks(const Function &F) {
  const auto Before = [&](auto IsEnd) {
    SetVector<const BasicBlock *> Found;
    for (const BasicBlock &Block : F)
      if (IsEnd(*Block.getTerminator()))
        Found.insert(&Block);
    for (size_t Next = 0; Next < Found.size(); ++Next)
      Found.insert_range(predecessors(Found[Next]));
    return Found;
  };
  const SetVector<const BasicBlock *> Returning = Before(IsaPred<ReturnInst>);
  SmallPtrSet<const BasicBlock *, 8> Doomed;
  for (const BasicBlock *Each : Before(IsaPred<UnreachableInst>))
    if (!Returning.contains(Each))
      Doomed.insert(Each);
  return Doomed;
}

const Function *definitionCalledBy(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const auto *Callee = Call != nullptr ? dyn_cast<Function>(Call->getCalledOperand()) : nullptr;
  return Callee != nullptr && !Callee->isDeclaration() ? Callee : nullptr;
}

std::optional<size_t> targetOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  size_t Number = 0;
  return Call != nullptr && to_integer(Call->getFnAttr(mark::Target).getValueAsString(), Number)
             ? std::optional(Number)
             : std::nullopt;
}

class Judge {
public:
  Judge(Module &M, const NvptxOptions &Options) : M(M), Obstacles(Options), Lines(Options) {
    for (const Function &F : M)
      Doomed.insert_range(doomedBlocks(F));
    for (bool Changed = true; std::exchange(Changed, false);)
      for (const Function &F : M)
        for (const Instruction &I : instructions(F))
          if (!Unfit.contains(&F) && isRequired(I) && isUnfit(I))
            Changed = Unfit.insert({&F, &I}).second;
  }

  void report(std::vector<Diagnostic> &Errors) {
    for (const Function &F : M) {
      if (F.isDeclaration() || F.hasLocalLinkage())
        continue;
      if (const std::optional<Obstacle> Found = ObstacleFinder::toLinking(F))
        add(*Found,
            {{{F.getSubprogram()->getFilename().str(), F.getSubprogram()->getLine(), 1}, "", true}},
            false, Errors);
      reportIn(F, {}, isKernel(F), Errors);
    }
  }

  /// All are worded before any is made, since each stop cuts off what follows it.
  void putStops(std::vector<DeviceImage::Target> &Targets) {
    std::vector<std::pair<WeakVH, std::string>> Stops;
    for (Function &F : M)
      for (Instruction &I : instructions(F)) {
        const std::optional<size_t> Target = targetOf(I);
        if (Target)
          cast<CallBase>(I).removeFnAttr(Attribute::NoInline);
        if (Unfit.contains(&F) || !isUnfit(I))
          continue;
        Instruction *Where = isa<PHINode>(I) ? &*I.getParent()->getFirstInsertionPt() : &I;
        Stops.emplace_back(Where, Target ? describeTarget(cast<CallBase>(I)) : describeEnding(I));
        if (Target)
          Targets[*Target].Obstacle = Stops.back().second;
      }
    for (const auto &[Where, What] : Stops)
      if (Where != nullptr)
        stopAt(*cast<Instruction>(Where), StopKind::Failure, nullptr, What);
    makePlannedStops(M);
    for (Function &F : M)
      if (!F.isDeclaration())
        EliminateUnreachableBlocks(F);
  }

private:
  bool isRequired(const Instruction &I) const {
    return !Doomed.contains(I.getParent()) && !targetOf(I);
  }

  bool isUnfit(const Instruction &I) {
    return Unfit.contains(definitionCalledBy(I)) || Obstacles.in(I);
  }

  std::string describeTarget(const CallBase &Call) {
    const Instruction *Cause = &Call;
    while (!Obstacles.in(*Cause))
      Cause = Unfit.lookup(definitionCalledBy(*Cause));
    return "called '" + shortName(Call.getCalledOperand()->getName()) +
           "', which has no device version: " + Obstacles.in(*Cause)->Message;
  }

  void reportIn(const Function &F, const std::vector<Frame> &Outer, bool IsInKernel,
                std::vector<Diagnostic> &Errors) {
    if (!Unfit.contains(&F) || !Reported.insert(&F).second)
      return;
    for (const Instruction &I : instructions(F)) {
      if (!isRequired(I) || !isUnfit(I))
        continue;
      std::vector<Frame> Frames = Lines.framesOf(I);
      // An instruction that the optimiser has moved or merged has no line. A kernel's name is on
      // the line after its directive's.
      if (const DISubprogram *Scope = F.getSubprogram(); Scope && isKernel(F))
        Frames.push_back({{Scope->getFilename().str(), Scope->getLine() - 1, 1}, "", true});
      append_range(Frames, Outer);
      if (const std::optional<Obstacle> Found = Obstacles.in(I))
        add(*Found, Frames, IsInKernel, Errors);
      else
        reportIn(*definitionCalledBy(I), Frames, IsInKernel, Errors);
    }
  }

  /// The columns are those of generated text, so the line is searched for a word.
  static Diagnostic at(Position Where, StringRef Word, Severity Level, std::string Message) {
    std::string Line;
    if (const auto File = MemoryBuffer::getFile(Where.Path))
      for (line_iterator Each(**File, false); !Each.is_at_end(); ++Each)
        if (Each.line_number() == Where.Line)
          Line = *Each;
    const size_t Found = Word.empty() ? std::string::npos : Line.find(Word);
    Where.Column =
        1 + (Found != std::string::npos ? Found : Line.size() - StringRef(Line).ltrim().size());
    return {.Level = Level,
            .Where = std::move(Where),
            .Message = std::move(Message),
            .SourceLine = Line};
  }

  /// One error for each cause, and one for a call of a library that has several.
  void add(const Obstacle &Found, ArrayRef<Frame> Frames, bool IsInKernel,
           std::vector<Diagnostic> &Errors) {
    const auto *Own = find_if(Frames, [](const Frame &Each) { return Each.IsUsers; });
    if (Own == Frames.end()) {
      Errors.push_back({.Message = Found.Message});
      return;
    }
    const std::string Library = Own != Frames.begin() && !Own[-1].Function.starts_with("acc2cuda::")
                                    ? Own[-1].Function
                                    : "";
    if (Causes.contains(Found.Message) || !Blamed.insert({Own->Where.Path, Own->Where.Line}).second)
      return;
    Causes.insert(Found.Message);
    const auto Plain = [](StringRef Name) { return Name.substr(Name.rfind(':') + 1); };
    Diagnostic Error = at(Own->Where, Library.empty() ? Found.Word : Plain(Library),
                          Severity::Error, Found.Message);
    if (!Library.empty())
      Error.Notes.push_back(
          at(Own->Where, Plain(Library), Severity::Note, "that happens inside '" + Library + "'"));
    for (const Frame *Each = Own + 1; Each != Frames.end(); ++Each) {
      const bool IsRegion = IsInKernel && Each + 1 == Frames.end();
      if (Each->IsUsers)
        Error.Notes.push_back(
            at(Each->Where, IsRegion ? "#" : Plain(Each[-1].Function), Severity::Note,
               IsRegion ? "in this compute region"
                        : "'" + Plain(Each[-1].Function).str() + "' is called here"));
    }
    foldNotes(Error);
    Errors.push_back(std::move(Error));
  }

  Module &M;
  ObstacleFinder Obstacles;
  Places Lines;
  SmallPtrSet<const BasicBlock *, 8> Doomed;
  /// The functions that cannot run, each with the first reason found.
  DenseMap<const Function *, const Instruction *> Unfit;
  SmallPtrSet<const Function *, 8> Reported;
  StringSet<> Causes;
  std::set<std::pair<std::string, unsigned>> Blamed;
};

} // namespace

void enforceFitness(Module &M, const NvptxOptions &Options,
                    std::vector<DeviceImage::Target> &Targets, std::vector<Diagnostic> &Errors) {
  Judge Verdicts(M, Options);
  Verdicts.report(Errors);
  Verdicts.putStops(Targets);
  prune(M);
}

} // namespace acc2cuda
