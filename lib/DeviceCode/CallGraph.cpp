// Follows the calls that device code makes, and finds what is beyond nvcc.
//
// nvcc cannot be left to do this: it drops, without a word, a host function that is called through
// a constexpr template.

#include "CallGraph.h"

#include "DevicePasses.h"
#include "acc2cuda/DeviceCode/CudaLibraries.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// The views of <ranges> are constexpr, but nvcc cannot compile their header's device side.
bool isBeyondNvcc(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  return Method != nullptr && Method->getParent()->getName().ends_with("_view") &&
         StringRef(Method->getQualifiedNameAsString()).starts_with("std::ranges::");
}

/// A handler that goes on would never run, since a `throw` ends the program.
bool recovers(const CXXTryStmt &Try) {
  return llvm::any_of(llvm::seq(Try.getNumHandlers()), [&](unsigned Index) {
    return !anyPart(Try.getHandler(Index), llvm::IsaPred<CXXThrowExpr>);
  });
}

class Builder {
public:
  Builder(const Unit &U, TargetFinder &Targets) : U(U), Targets(Targets) {}

  CallGraph build() {
    for (const RegionSite &Region : U.Regions)
      Graph.Sites.push_back({.Region = &Region});
    const size_t Done = walkFrom(0);
    for (const auto &Routine : U.Routines)
      addRoutine(*Routine.first);
    walkFrom(Done);
    if (!IndirectCalls.empty() && ForeignPointer)
      for (const auto &[In, Loc] : IndirectCalls)
        needClang(
            U, *In, Loc,
            "this call goes through a pointer that may hold the address of host code, which nvcc "
            "cannot follow; call the function by name, or choose among functions with a switch");
    return std::move(Graph);
  }

private:
  size_t walkFrom(size_t Next) {
    for (; Next < Graph.Sites.size() && !isAbandoned(U); ++Next) {
      Current = &Graph.Sites[Next];
      forEachEvaluated(U, *Current,
                       [&](const clang::Stmt &S, const clang::Stmt *Parent) { visit(S, Parent); });
      if (Current->Function != nullptr)
        visitSignature(*Current->Function);
    }
    Current = nullptr;
    return Next;
  }

  void addRoutine(const FunctionDecl &F) {
    if (const FunctionTemplateDecl *Template = F.getDescribedFunctionTemplate()) {
      for (const FunctionDecl *Instance : Template->specializations())
        addRoutine(*Instance);
    } else if (const auto *Method = dyn_cast<CXXMethodDecl>(&F);
               Method != nullptr && F.isDependentContext()) {
      addInstancesOfMember(*Method);
    } else if (const FunctionDecl *Bound = U.boundTo(F); Bound != nullptr && Bound != &F) {
      if (Bound->hasBody())
        enter(*Bound->getDefinition(), Bound->getLocation());
    } else if (boundName(U, F).empty() && !F.isDependentContext() && !isLibraryFunction(U, F) &&
               !isUnread(F, F.getLocation()) && F.hasBody()) {
      enter(*F.getDefinition(), F.getLocation());
    }
  }

  /// Other files can call the members of a class template that this one instantiates explicitly.
  void addInstancesOfMember(const CXXMethodDecl &Pattern) {
    const ClassTemplateDecl *Template = Pattern.getParent()->getDescribedClassTemplate();
    if (Template == nullptr)
      return;
    for (const CXXRecordDecl *Class : Template->specializations())
      for (const CXXMethodDecl *Method : Class->methods())
        if (declaresSameEntity(&patternOf(*Method), &Pattern))
          addRoutine(*Method);
  }

  /// Refuses a function that Clang could not read all of.
  bool isUnread(const FunctionDecl &F, SourceLocation Loc) {
    const FunctionDecl *Written = patternOf(F).getDefinition();
    const UnreadCode *Code = Written != nullptr ? U.unreadIn(Written->getSourceRange()) : nullptr;
    if (Code != nullptr && Unread.insert(Written).second)
      refuse(U, {.Function = &F, .Caller = Current, .CalledAt = Loc}, Code->ErrorAt, Code->Error);
    return Code != nullptr;
  }

  void enter(const FunctionDecl &Definition, SourceLocation Loc) {
    if (isUnread(Definition, Loc))
      return;
    Site *&Found = ByDefinition[&Definition];
    if (Found == nullptr)
      Found = &Graph.Sites.emplace_back(Site{.Function = &Definition,
                                             .IsUsers = !isLibraryFunction(U, Definition),
                                             .Caller = Current,
                                             .CalledAt = Loc});
    if (Current == nullptr)
      return;
    Current->Callees.insert(Found);
    if (!Found->IsUsers && !Replaced.contains(&Definition) && losesResult(Definition))
      fail(Loc, "nvcc miscompiles the library's '" + Definition.getNameAsString() +
                    "' on the device; for a std::array, call the member function directly");
  }

  void fail(SourceLocation Loc, const std::string &Message) const {
    exceedNvcc(U, *Current, Loc, Message);
  }

  /// With either compiler.
  void forbid(SourceLocation Loc, const std::string &Message) const {
    refuse(U, *Current, Loc, Message);
  }

  void callLibrary(const FunctionDecl &F, SourceLocation Loc) {
    const Availability Found = availabilityOf(U, F);
    const bool CanEdit = Current->IsUsers || Replaced.contains(Current->Function);
    if (!Found.ClangHeader.empty()) {
      needClang(U, *Current, Loc, explainMissing(F));
      U.Out.Device.Headers.insert(Found.ClangHeader);
    }
    switch (Found.How) {
    case Availability::Kind::Native:
      includeCudaLibrary(U, F);
      return;
    case Availability::Kind::Missing:
      wantDefinition(U, F);
      if (StringRef(F.getNameAsString()).starts_with("__sync_") ||
          StringRef(F.getNameAsString()).starts_with("__atomic_"))
        needClang(U, *Current, Loc, explainMissing(F));
      else if (!Replaced.contains(Current->Function))
        fail(Loc, explainMissing(F));
      else if (F.hasBody())
        enterReplaced(F, Loc);
      return;
    case Availability::Kind::Compiled:
      if (F.hasBody() && Replaced.contains(Current->Function))
        enterReplaced(F, Loc);
      else if (F.hasBody())
        enter(*F.getDefinition(), Loc);
      if (U.Out.Device.IsForClang)
        includeCudaLibrary(U, F);
      else if (isBeyondNvcc(F))
        fail(Loc, explainMissing(F));
      return;
    case Availability::Kind::Renamed:
    case Availability::Kind::Viewed:
    case Availability::Kind::Complex:
      if (!CanEdit && F.isConstexpr() && F.hasBody() && Found.How != Availability::Kind::Complex)
        enter(*F.getDefinition(), Loc);
      else if (!CanEdit)
        fail(Loc, explainMissing(F));
      else if (Found.How == Availability::Kind::Renamed && F.isTemplateInstantiation() &&
               F.hasBody())
        enterReplaced(F, Loc);
    }
  }

  /// A stand-in calls the same functions of the user's as the library's own code, and no others.
  void enterReplaced(const FunctionDecl &F, SourceLocation Loc) {
    if (!ByDefinition.contains(F.getDefinition()))
      Replaced.insert(F.getDefinition());
    enter(*F.getDefinition(), Loc);
  }

  void call(const FunctionDecl *F, SourceLocation Loc) {
    if (F == nullptr || F->isTrivial() || F->isConsteval() || (!F->hasBody() && isUnread(*F, Loc)))
      return;
    if (const auto *Conversion = dyn_cast<CXXConversionDecl>(F);
        Conversion != nullptr && Conversion->getParent()->isLambda())
      callBehindPointer(*Conversion->getParent()->getLambdaCallOperator(), Loc);
    if (const std::string Name = boundName(U, *F); !Name.empty()) {
      const FunctionDecl *Bound = U.boundTo(*F);
      if (isa<CXXMethodDecl>(F) || isa_and_nonnull<CXXMethodDecl>(Bound))
        forbid(Loc,
               "a bind clause cannot redirect a call from or to a lambda or a member function; "
               "call '" +
                   Name + "' by its own name here");
      else if (Bound != nullptr && isLibraryFunction(U, *Bound))
        callLibrary(*Bound, Loc);
      else if (Bound != nullptr && Bound->hasBody())
        enter(*Bound->getDefinition(), Loc);
      else
        Graph.Imported.insert(Bound != nullptr ? Bound : F);
    } else if (isLibraryFunction(U, *F)) {
      callLibrary(*F, Loc);
    } else if (F->hasBody()) {
      enter(*F->getDefinition(), Loc);
      callOverriders(*F, Loc);
    } else if (U.routineOf(*F) != nullptr || hasCudaKeyword(U, *F, "__device__")) {
      Graph.Imported.insert(F->getMostRecentDecl());
      if (U.routineOf(*F) != nullptr)
        checkVariadic(*F, Loc);
    } else if (!F->isDefaulted()) {
      fail(Loc, explainUndefined(F->getQualifiedNameAsString()));
    }
  }

  /// The function that a lambda converts to calls its body in no text.
  void callBehindPointer(const FunctionDecl &Body, SourceLocation Loc) {
    if (const FunctionTemplateDecl *Generic = Body.getDescribedFunctionTemplate()) {
      for (const FunctionDecl *Each : Generic->specializations())
        if (Each->hasBody())
          call(Each, Loc);
    } else {
      call(&Body, Loc);
    }
  }

  /// nvcc wants a virtual function and all that it overrides on the same side.
  void callOverriders(const FunctionDecl &F, SourceLocation Loc) {
    if (const auto *Method = dyn_cast<CXXMethodDecl>(&F))
      for (const CXXMethodDecl *Base : Method->overridden_methods())
        if (isLibraryFunction(U, *Base))
          fail(Loc, "'" + F.getQualifiedNameAsString() +
                        "' overrides a library function, so it cannot run on the device; move its "
                        "body to a function that is not virtual");
  }

  void destroy(QualType T, SourceLocation Loc) {
    const CXXRecordDecl *Class = T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (Class != nullptr && Class->hasDefinition() && !Class->hasTrivialDestructor())
      call(Class->getDestructor(), Loc);
  }

  void checkVariadic(const FunctionDecl &F, SourceLocation Loc) const {
    if (F.isVariadic())
      needClang(U, *Current, Loc,
                "nvcc cannot pass the host's kind of '...'; give '" + F.getNameAsString() +
                    "' a fixed list of parameters");
  }

  void visitSignature(const FunctionDecl &F) {
    if (Current->IsUsers)
      checkVariadic(F, F.getLocation());
    const auto *Destructor = dyn_cast<CXXDestructorDecl>(&F);
    if (Destructor == nullptr || Destructor->getParent()->isUnion())
      return;
    for (const FieldDecl *Member : Destructor->getParent()->fields())
      destroy(Member->getType(), Member->getLocation());
    for (const CXXBaseSpecifier &Base : Destructor->getParent()->bases())
      destroy(Base.getType(), Base.getBeginLoc());
  }

  void visitCall(const CallExpr &Call) {
    const SourceLocation Loc = Call.getExprLoc();
    if (isa<CXXPseudoDestructorExpr>(Call.getCallee()->IgnoreParens()) || Call.isTypeDependent())
      return;
    // A function that is named is reached through its name, as one whose address is taken is.
    if (Call.getDirectCallee() == nullptr) {
      IndirectCalls.emplace_back(Current, Loc);
      ForeignPointer |= isa<CXXMemberCallExpr>(Call);
      callTargets(Call);
    } else if (!isVirtualCall(Call)) {
      if (isa<MemberExpr>(Call.getCallee()->IgnoreParenImpCasts()))
        call(Call.getDirectCallee(), Loc);
    } else if (const CXXMethodDecl *Final = finalOverrider(Call);
               Final != nullptr && Current->IsUsers) {
      call(Final, Loc);
    } else {
      fail(Loc, "nvcc cannot call the virtual function '" +
                    Call.getDirectCallee()->getQualifiedNameAsString() +
                    "' where the object's type is not known; mark the class or the function "
                    "'final', or name the class in the call");
      U.Out.Device.HasVirtualCalls |= Current->IsUsers;
      callTargets(Call);
    }
  }

  /// One that cannot run on the device is left out, and is an error only if it is called.
  void callTargets(const CallExpr &Call) {
    if (!U.Out.Device.IsForClang)
      return;
    for (const FunctionDecl *F : Targets.targetsOf(Call)) {
      if (!U.Out.IsCxx && !canRun(*F))
        continue;
      call(F, Call.getExprLoc());
      Graph.PointedTo.insert(F);
    }
  }

  bool canRun(const FunctionDecl &F) {
    if (IsTrial || U.Out.Report.hasErrors() || Graph.PointedTo.contains(&F))
      return !IsTrial;
    const Diagnostics Before = U.Out.Report;
    Builder Trial(U, Targets);
    Trial.IsTrial = true;
    Trial.Current = &Trial.Graph.Sites.emplace_back(Site{.Function = &F});
    Trial.call(&F, F.getLocation());
    Trial.walkFrom(1);
    return !std::exchange(U.Out.Report, Before).hasErrors();
  }

  /// A virtual destructor may be that of any heir.
  void destroyAny(QualType T, SourceLocation Loc) {
    destroy(T, Loc);
    const CXXRecordDecl *Class = T.isNull() ? nullptr : T->getAsCXXRecordDecl();
    if (Class == nullptr || !Class->hasDefinition() || Class->isEffectivelyFinal() ||
        Class->getDestructor() == nullptr || !Class->getDestructor()->isVirtual())
      return;
    fail(Loc, "nvcc cannot call a virtual destructor where the object's type is not known");
    if (U.Out.Device.IsForClang)
      for (const CXXRecordDecl *Heir : Targets.heirsOf(*Class))
        call(Heir->getDestructor(), Loc);
  }

  void visitVariable(const VarDecl &Var) {
    const SourceLocation Loc = Var.getLocation();
    const std::string Name = "'" + Var.getNameAsString() + "'";
    if (Var.isStaticLocal() && !U.AST.getBaseElementType(Var.getType()).isConstQualified())
      fail(Loc, "the static variable " + Name +
                    " would be shared by all the device's threads, apart from the host's; make it "
                    "const, or a global named in a declare directive");
    else if (Var.isStaticLocal() && U.Out.IsCxx && !Var.hasConstantInitialization())
      fail(Loc, "the device cannot initialise the static variable " + Name +
                    " when it is first used; remove 'static'");
    for (const ArrayType *Array = U.AST.getAsArrayType(Var.getType()); Array != nullptr;
         Array = U.AST.getAsArrayType(Array->getElementType()))
      if (const auto *Vla = dyn_cast<VariableArrayType>(Array))
        if (!Vla->getSizeExpr()->isEvaluatable(U.AST))
          fail(Loc, "device code cannot declare the variable-length array " + Name +
                        "; give it a constant size, or declare it before the region and name it "
                        "in a private clause");
    if (const auto *Cleanup = Var.getAttr<CleanupAttr>()) {
      needClang(U, *Current, Loc,
                "nvcc has no 'cleanup' attribute; call the function at the end of the scope of " +
                    Name);
      call(Cleanup->getFunctionDecl(), Loc);
    }
    if (Var.hasLocalStorage())
      destroy(Var.getType(), Loc);
  }

  /// Whether a pointer to a function, loaded from here, can only have been made by device code.
  bool isDeviceLocal(const clang::Expr &Place) const {
    const clang::Expr *E = Place.IgnoreParenImpCasts();
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
      return Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() &&
             isDeviceLocal(*Element->getBase());
    const VarDecl *Var = namedVariable(*E);
    if (Var == nullptr || !Var->hasLocalStorage() || Var->getType()->isReferenceType() ||
        cast<DeclRefExpr>(E)->refersToEnclosingVariableOrCapture())
      return false;
    const std::optional<TokenIndex> At = U.Tokens.indexOf(Var->getLocation());
    return Current->Region == nullptr ||
           (At && U.Tokens.rangeOf(Current->body()->getSourceRange()).contains(*At));
  }

  /// A kernel constructs and destroys its private copies of an object.
  void makePrivateCopy(const VarDecl &Var, SourceLocation Loc) {
    const QualType T = Var.getType().getNonReferenceType();
    const CXXRecordDecl *Class = T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (Class == nullptr || !Class->hasDefinition())
      return;
    const auto From = [&](TokenIndex At) {
      return std::ranges::lower_bound(U.Out.Directives, TokenRange{At, At}, {}, &Directive::Range);
    };
    const auto First = From(Current->Region->Pragma->Range.Begin);
    const auto Within = llvm::make_range(
        First, std::max(First, From(U.Tokens.rangeOf(Current->body()->getSourceRange()).End)));
    const auto IsNamedIn = [&](ClauseKind Kind) {
      for (const Directive &D : Within)
        for (const Clause &Each : D.Clauses)
          for (const Operand &Item : Each.Operands)
            if (Each.Kind == Kind && U.Out.Source.spell(Item.Range) == Var.getName())
              return true;
      return false;
    };
    const bool IsPrivate = IsNamedIn(ClauseKind::Private);
    const bool IsCopied = IsNamedIn(ClauseKind::Firstprivate) && !isStdClass(T, "vector");
    for (const CXXConstructorDecl *Each : Class->ctors())
      if (((IsPrivate && Each->isDefaultConstructor()) ||
           (IsCopied && Each->isCopyConstructor())) &&
          (Each->hasBody() || isLibraryFunction(U, *Each)) && !Each->isDeleted() &&
          !isStdClass(T, "complex"))
        call(Each, Loc);
    if (IsPrivate || IsCopied)
      destroy(T, Loc);
  }

  void visitName(const clang::Expr &E, const clang::Stmt *Parent) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&E)) {
      const auto *Method = dyn_cast<CXXMethodDecl>(Name->getDecl());
      if (isa<FunctionDecl>(Name->getDecl()) && (Method == nullptr || !Method->isVirtual()))
        call(cast<FunctionDecl>(Name->getDecl()), Name->getLocation());
    }
    const VarDecl *Var = namedVariable(E);
    if (Var == nullptr)
      return;
    const std::string Name = "'" + Var->getNameAsString() + "'";
    if (Current->Region != nullptr)
      makePrivateCopy(*Var, E.getExprLoc());
    if (Var->getType()->isFunctionReferenceType() && Parent != nullptr)
      ForeignPointer |= Current->Region != nullptr || !isa<ParmVarDecl>(Var);
    if (Var->getTLSKind() != VarDecl::TLS_None)
      (Current->Region != nullptr ? refuse : exceedNvcc)(U, *Current, E.getExprLoc(),
                                                         "the device has no thread-local " + Name +
                                                             "; copy it to a local first");
    if (isStandardStream(U, *Var) && Var->isInStdNamespace())
      fail(E.getExprLoc(), explainUnavailable("std::ostream"));
    const VarDecl *Global = fetchedGlobal(U, *Current, E);
    if (Global == nullptr || Replaced.contains(Current->Function))
      return;
    if (U.Out.IsCxx && isTableOfStrings(U, *Global))
      fail(E.getExprLoc(), "nvcc cannot give the device the strings of " + Name +
                               "; name them in a clause, or make it an array of arrays");
    if (!Current->IsUsers) {
      if (!Global->isConstexpr())
        fail(E.getExprLoc(), "the library's variable " + Name + " does not exist on the device");
    } else if (llvm::all_of(Global->redecls(),
                            [](const VarDecl *D) { return D->isLocalExternDecl(); })) {
      forbid(E.getExprLoc(),
             "declare " + Name + " at file scope, so that the device can be given it");
    } else if (!declaresSameEntity(Graph.GlobalAt.try_emplace(E.getExprLoc(), Global).first->second,
                                   Global)) {
      forbid(E.getExprLoc(), Name +
                                 " is a different global in each instantiation of this function; "
                                 "pass it as an argument");
    } else {
      Current->Globals.insert(Global);
      if (!isa_and_nonnull<ImplicitCastExpr>(Parent))
        Graph.Assignable.insert(Global);
    }
  }

  void visitUnsupported(const clang::Stmt &S, const clang::Stmt *Parent) {
    const SourceLocation Loc = S.getBeginLoc();
    const auto *Cast = dyn_cast<CastExpr>(&S);
    if (isa<CUDAKernelCallExpr>(S))
      forbid(Loc, "device code cannot launch a kernel; launch it between regions");
    else if (isa<CXXThrowExpr>(S) &&
             (!Current->IsUsers ||
              isa_and_nonnull<clang::Expr>(Parent) != isa_and_nonnull<ExprWithCleanups>(Parent)))
      fail(Loc, "nvcc cannot compile this 'throw' for the device; check the condition first");
    else if (const auto *Try = dyn_cast<CXXTryStmt>(&S))
      (Current->IsUsers && recovers(*Try) ? refuse : exceedNvcc)(
          U, *Current, Loc,
          "the device cannot catch an exception; test the condition, or put the 'try' around the "
          "compute region");
    else if (isa<CXXTypeidExpr>(S) || (Cast != nullptr && Cast->getCastKind() == CK_Dynamic))
      fail(Loc,
           "nvcc has no run-time type information for the device; test the type before the region");
    else if (isa<AsmStmt>(S) && !isOptimiserBarrier(S))
      fail(Loc, "the host's assembly language cannot run on the device");
    else if (isa<IndirectGotoStmt>(S))
      fail(Loc, "the device has no computed goto; use a switch");
    else if (isa<AtomicExpr>(S))
      needClang(U, *Current, Loc,
                "nvcc cannot compile the host's atomic operations; use '#pragma acc atomic'");
    else if (isa<VAArgExpr>(S))
      needClang(U, *Current, Loc, "nvcc cannot read the host's kind of 'va_list'");
    else if (!Current->IsUsers && !Replaced.contains(Current->Function) && isa<BinaryOperator>(S) &&
             cast<BinaryOperator>(S).getLHS()->getType()->isAnyComplexType())
      fail(Loc, "this library function cannot work on complex numbers on the device; write out "
                "its arithmetic");
  }

  void visit(const clang::Stmt &S, const clang::Stmt *Parent) {
    const SourceLocation Loc = S.getBeginLoc();
    if (const auto *Call = dyn_cast<CallExpr>(&S)) {
      visitCall(*Call);
    } else if (isa<DeclRefExpr, MemberExpr>(S)) {
      visitName(cast<clang::Expr>(S), Parent);
    } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S)) {
      call(Construction->getConstructor(), Construction->getLocation());
    } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(&S)) {
      call(Inherited->getConstructor(), Loc);
    } else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(&S)) {
      destroy(Temporary->getType(), Loc);
    } else if (const auto *New = dyn_cast<CXXNewExpr>(&S)) {
      call(New->getOperatorNew(), Loc);
    } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&S)) {
      call(Delete->getOperatorDelete(), Loc);
      destroyAny(Delete->getDestroyedType(), Loc);
    } else if (const auto *Declaration = dyn_cast<DeclStmt>(&S)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *Var = dyn_cast<VarDecl>(D))
          visitVariable(*Var);
    } else if (const auto *Load = dyn_cast<ImplicitCastExpr>(&S);
               Load != nullptr && Load->getCastKind() == CK_LValueToRValue) {
      ForeignPointer |= Load->getType()->isFunctionPointerType() && !isDeviceLocal(*Load);
    }
    visitUnsupported(S, Parent);
  }

  const Unit &U;
  TargetFinder &Targets;
  CallGraph Graph;
  Site *Current = nullptr;
  llvm::DenseMap<const FunctionDecl *, Site *> ByDefinition;
  /// Library functions that are walked for their calls, while a stand-in runs in their place.
  llvm::DenseSet<const FunctionDecl *> Replaced;
  llvm::DenseSet<const FunctionDecl *> Unread;
  std::vector<std::pair<const Site *, SourceLocation>> IndirectCalls;
  /// Whether device code reads a pointer to a function that host code may have made.
  bool ForeignPointer = false;
  /// It only asks whether one function can run.
  bool IsTrial = false;
};

} // namespace

CallGraph buildCallGraph(const Unit &U) {
  TargetFinder Targets(U);
  return Builder(U, Targets).build();
}

} // namespace acc2cuda
