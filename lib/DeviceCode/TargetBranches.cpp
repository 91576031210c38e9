// Works out which side takes each branch of a test for the target, and keeps it from the other.

#include "acc2cuda/DeviceCode/TargetBranches.h"

using namespace clang;

namespace acc2cuda {
namespace {

struct Sides {
  bool Host = true;
  bool Device = true;
};

/// The sides on which a condition may be false, and those on which it may be true.
using Outcomes = std::array<Sides, 2>;

bool isNamed(const FunctionDecl *F, StringRef Name) {
  return F != nullptr && F->getIdentifier() != nullptr && F->getName() == Name;
}

/// <acc2cuda/host/target.h> says what the bits mean.
Outcomes outcomesOfSet(const clang::Expr &Set, const ASTContext &AST) {
  const CXXRecordDecl *Class = Set.getType()->getAsCXXRecordDecl();
  const VarDecl *All =
      Class != nullptr
          ? Class->getDeclContext()->lookup(&AST.Idents.get("all_devices")).find_first<VarDecl>()
          : nullptr;
  clang::Expr::EvalResult Value;
  if (All == nullptr || Set.isValueDependent() || !Set.EvaluateAsRValue(Value, AST))
    return {};
  const uint64_t Bits = Value.Val.getStructField(0).getInt().getZExtValue();
  const uint64_t Devices = All->evaluateValue()->getInt().getZExtValue();
  return {{{(Bits & 1) == 0, (~Bits & Devices) != 0}, {(Bits & 1) != 0, (Bits & Devices) != 0}}};
}

/// Both branches stay in the host's text: the emulator may take a function's code from any file.
Outcomes outcomesOfType(const clang::Expr &Type, const ASTContext &AST) {
  // As <openacc.h> numbers them.
  constexpr int NotHost = 3;
  constexpr int Nvidia = 4;
  clang::Expr::EvalResult Value;
  if (Type.isValueDependent() || !Type.EvaluateAsInt(Value, AST))
    return {};
  const bool IsDevice = Value.Val.getInt() == NotHost || Value.Val.getInt() == Nvidia;
  return {{{.Device = !IsDevice}, {.Device = IsDevice}}};
}

Outcomes outcomesOf(const clang::Expr *Condition) {
  Condition = Condition != nullptr ? Condition->IgnoreParenImpCasts() : nullptr;
  if (const auto *Not = dyn_cast_or_null<UnaryOperator>(Condition);
      Not != nullptr && Not->getOpcode() == UO_LNot) {
    const Outcomes Inner = outcomesOf(Not->getSubExpr());
    return {Inner[1], Inner[0]};
  }
  if (const auto *Both = dyn_cast_or_null<BinaryOperator>(Condition);
      Both != nullptr && Both->isLogicalOp()) {
    // `&&` is true, and `||` false, only where both of its operands may be.
    const size_t Rare = Both->getOpcode() == BO_LAnd ? 1 : 0;
    const Sides Left = outcomesOf(Both->getLHS())[Rare];
    const Sides Right = outcomesOf(Both->getRHS())[Rare];
    Outcomes Result;
    Result[Rare] = {Left.Host && Right.Host, Left.Device && Right.Device};
    return Result;
  }
  const auto *Call = dyn_cast_or_null<CallExpr>(Condition);
  const FunctionDecl *F = Call != nullptr ? Call->getDirectCallee() : nullptr;
  if (isNamed(F, "__builtin_is_device_code"))
    return {{{.Device = false}, {.Host = false}}};
  if (isNamed(F, "acc_on_device") && Call->getNumArgs() == 1)
    return outcomesOfType(*Call->getArg(0), F->getASTContext());
  return isNamed(F, "ACC2CUDA_IS_TARGET") ? outcomesOfSet(*Call->getArg(0), F->getASTContext())
                                          : Outcomes();
}

Sides sidesOf(const IfStmt &If, const clang::Stmt *Branch) {
  return outcomesOf(If.getCond())[Branch == If.getThen() ? 1 : 0];
}

class Separator : public UserCodeVisitor {
public:
  explicit Separator(const Unit &U) : UserCodeVisitor(U.Tokens), U(U) {}

  bool VisitIfStmt(const IfStmt *If) override {
    for (const clang::Stmt *Branch : {If->getThen(), If->getElse()})
      if (const Sides Taken = sidesOf(*If, Branch);
          Branch != nullptr && !(Taken.Host && Taken.Device))
        separate(rangeOfBranch(U, *Branch), Taken);
    return true;
  }

private:
  void separate(TokenRange Range, Sides Taken) const {
    const std::string OffHost = Taken.Device ? "ACC2CUDA_BUILDS_FOR_DEVICE" : "0";
    const std::string Condition = Taken.Host ? "ACC2CUDA_BUILDS_FOR_HOST" : OffHost;
    // Clang drops the branch by itself.
    if (!U.isCxxForClang() || !Taken.Host)
      U.Out.Device.FileEdits.push_back(
          {.Range = Range, .Before = "{\n#if " + Condition + "\n", .After = "\n#endif\n}"});
    if (!Taken.Device)
      U.Out.Device.KernelEdits.push_back(
          {.Range = Range, .Replacement = "{ __builtin_unreachable(); }"});
  }

  const Unit &U;
};

} // namespace

bool asksForTarget(const FunctionDecl &F) {
  return isNamed(&F, "__builtin_is_device_code") || isNamed(&F, "__builtin_current_device_sm") ||
         isNamed(&F, "ACC2CUDA_IS_TARGET");
}

bool isOnlyForHost(const IfStmt &If, const clang::Stmt *Branch) {
  return Branch != nullptr && !sidesOf(If, Branch).Device;
}

TokenRange rangeOfBranch(const Unit &U, const clang::Stmt &Branch) {
  const std::vector<Token> &Tokens = U.Out.Source.Tokens;
  TokenRange Range = U.Tokens.rangeOf(Branch.getSourceRange());
  if (!Range.empty() && Tokens[Range.End].Text == ";" && Tokens[Range.End - 1].Text != ";" &&
      !isa<CompoundStmt>(Branch))
    ++Range.End;
  return Range;
}

void separateTargetBranches(const Unit &U) {
  if (llvm::any_of(U.Out.Source.Tokens, [](const Token &Each) {
        return Each.Text == "__builtin_is_device_code" || Each.Text == "ACC2CUDA_IS_TARGET" ||
               Each.Text == "acc_on_device";
      }))
    Separator(U).TraverseDecl(U.AST.getTranslationUnitDecl());
}

} // namespace acc2cuda
