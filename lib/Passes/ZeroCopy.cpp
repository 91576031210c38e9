// Looks for addresses that reach a kernel unseen, and for host variables that they may lead to.
//
// The runtime looks at each address that it gives a kernel, and waits if the host shares it. It
// does not see a `deviceptr`, or a pointer that the kernel loads from memory.

#include "ZeroCopy.h"

namespace acc2cuda {
namespace {

bool leadsElsewhere(const Type *T) {
  return T != nullptr && (T->Kind == TypeKind::Pointer || T->Kind == TypeKind::Container);
}

class UnseenAddressFinder {
public:
  bool isIn(const Stmt &S) {
    bool Found = false;
    walkExpressions(S, [&](const Expr &E) {
      Found = Found || yieldsOne(E);
      return !Found;
    });
    return Found;
  }

private:
  bool yieldsOne(const Expr &E) {
    switch (E.Kind) {
    case ExprKind::Member:
    case ExprKind::Subscript:
    case ExprKind::Dereference:
      return leadsElsewhere(E.Ty);
    case ExprKind::Variable:
      return !Entered.empty() && E.Var->Where == Storage::Global && leadsElsewhere(E.Ty);
    case ExprKind::AddressOf:
      return E.Operands[0]->Ty->Kind == TypeKind::Pointer;
    case ExprKind::Cast:
      return leadsElsewhere(E.Ty) && E.Operands[0]->Ty->Kind == TypeKind::Integer &&
             E.Operands[0]->Value != 0;
    case ExprKind::Call:
      return isInCallee(E.Target);
    default:
      return E.Kind == ExprKind::Opaque;
    }
  }

  bool isInCallee(const Callee *Target) {
    if (Target == nullptr || Target->Definition == nullptr)
      return Target == nullptr || !Target->FromSystem;
    if (!Visited.insert(Target->Definition).second)
      return false;
    Entered.push_back(Target->Definition);
    const bool Found = isIn(*Target->Definition->Body);
    Entered.pop_back();
    return Found;
  }

  std::set<const Function *> Visited;
  std::vector<const Function *> Entered;
};

bool isUnseenAddress(const Parameter &Each) {
  return Each.Var->Ty->Kind == TypeKind::Pointer ? Each.How != Passing::Address
                                                 : Each.How == Passing::DeviceAddress;
}

} // namespace

ZeroCopyFinder::ZeroCopyFinder(const SourceText &Source, const Function &F)
    : Escaped(effectsOf(*F.Body).Escaped) {
  walk(*F.Body, [&](const Stmt &S) {
    if (S.Kind == StmtKind::Declaration && Source.Tokens[S.Range.Begin].Text == "static")
      for (const Declarator &Each : S.Declarators)
        Statics.insert(Each.Var);
    return true;
  });
}

bool ZeroCopyFinder::mayBeShared(const Variable &V) const {
  if (V.IsReference)
    return true;
  if (V.Value || V.Ty->IsConst)
    return false;
  if (V.Where == Storage::Global && (!Statics.contains(&V) || V.IsPointedTo))
    return true;
  return V.Where == Storage::Captured || Escaped.contains(&V);
}

ZeroCopyUse ZeroCopyFinder::ofHostCode(const Effects &Does) const {
  return {.ByHost =
              Does.ReadsIndirectly || Does.WritesIndirectly ||
              llvm::any_of(Does.Mentioned, [&](const Variable *V) { return mayBeShared(*V); })};
}

ZeroCopyUse ZeroCopyFinder::ofClauses(const Stmt &S) const {
  ZeroCopyUse Use;
  for (const auto &[Range, Argument] : S.Arguments) {
    // Such a clause moves nothing, whatever its bounds are.
    const auto OnlyChecks = [&](const Clause &Each) {
      return Each.Kind == ClauseKind::Present && Each.Range.contains(Range);
    };
    if (llvm::none_of(S.Pragma->Clauses, OnlyChecks))
      Use |= ofHostCode(effectsOf(*Argument));
  }
  return Use;
}

ZeroCopyUse ZeroCopyFinder::ofRegion(const Node &Region) const {
  const Stmt &S = *Region.get<op::Construct>().Directive;
  const Effects Does = effectsOf(*S.Children.front());
  ZeroCopyUse Use;
  Use.ByHost = llvm::any_of(Does.Mentioned, [&](const Variable *V) {
    return V->Ty->isScalar() && !Does.Declared.contains(V) && mayBeShared(*V);
  });
  Use |= ofClauses(S);
  Use.ByKernels = UnseenAddressFinder().isIn(*S.Children.front()) ||
                  llvm::any_of(opsOf<op::Kernel>(Region), [](const op::Kernel *K) {
                    return llvm::any_of(K->Parameters, isUnseenAddress);
                  });
  return Use;
}

} // namespace acc2cuda
