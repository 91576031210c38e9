// Estimates how often loops run, for the host. Only a launch's shape rests on it.

#include "Schedule/ClassifyLoop.h"

namespace acc2cuda {

namespace {

/// E with the device's values of C.Current. A macro that names one keeps the host's.
HostExpr atLaunch(const LowerContext &C, const Expr &E) {
  const std::vector<Token> &Tokens = C.P.Source.Tokens;
  HostExpr Result = C.written(E.Range);
  TokenIndex Done = E.Range.Begin;
  const auto AddUpTo = [&](TokenIndex End) {
    const auto Space = [&](TokenIndex At) {
      return At > E.Range.Begin && At < E.Range.End && Tokens[At].SpaceBefore ? " " : "";
    };
    if (Done < End)
      Result.Operands.push_back(host::named(Space(Done) + C.spell({Done, End}) + Space(End)));
  };
  walk(E, [&](const Expr &Part) {
    if (Part.Var != nullptr && C.Current.contains(Part.Var) && Done <= Part.Range.Begin &&
        !Tokens[Part.Range.Begin].Expansion) {
      AddUpTo(Part.Range.Begin);
      Result.Operands.push_back(host::current(*Part.Var));
      Done = Part.Range.End;
    }
    return true;
  });
  if (!Result.Operands.empty())
    AddUpTo(E.Range.End);
  return Result;
}

HostExpr estimateOne(const LowerContext &C, const CountedLoop &Header, const Stmt &Kernel,
                     bool StandsAlone) {
  if (Header.Bound == nullptr) {
    const Expr &Range = *Header.Loop->Value;
    if (Range.Ty->Length)
      return *Range.Ty->Length;
    if (Range.Ty->Kind != TypeKind::Container || !isKnownAtLaunch(C, Range, Kernel))
      return {};
    return host::member(Range.Var != nullptr ? host::variable(*Range.Var) : C.written(Range.Range),
                        ".size()");
  }
  const auto Trips = constantTrips(Header);
  for (const Expr *Part : {Header.First, Header.Bound, Header.Step})
    if (Part != nullptr && (Part->Range.empty() || !isKnownAtLaunch(C, *Part, Kernel)))
      return Trips ? *Trips : HostExpr();
  if (Header.First == nullptr || Header.Index->Ty->Kind != TypeKind::Integer)
    return {};
  HostExpr End = atLaunch(C, *Header.Bound);
  const bool StepsByOne = Header.Step == nullptr && !Header.Subtracts;
  if (StandsAlone && StepsByOne && Header.First->Value == 0 && Header.Test == Comparison::Less &&
      Header.Bound->Operands.empty() && Header.Bound->Ty->Kind == TypeKind::Integer &&
      Trips.value_or(2) > 1)
    return End;
  if (Header.Test == Comparison::LessEqual || Header.Test == Comparison::GreaterEqual)
    End = host::binary(host::widen(End), Header.Test == Comparison::LessEqual ? "+" : "-", 1);
  HostExpr Result(HostOp::Trips, {atLaunch(C, *Header.First), End});
  if (Header.Step != nullptr)
    Result.Operands.push_back(Header.Subtracts
                                  ? host::prefix("-", host::widen(atLaunch(C, *Header.Step)))
                                  : atLaunch(C, *Header.Step));
  else if (Header.Subtracts)
    Result.Operands.emplace_back(-1);
  return Result;
}

} // namespace

HostExpr estimateTrips(const LowerContext &C, llvm::ArrayRef<CountedLoop> Loops,
                       const Stmt &Kernel) {
  HostExpr Product;
  for (const CountedLoop &Header : Loops) {
    HostExpr Factor = estimateOne(C, Header, Kernel, Loops.size() == 1);
    if (Factor.empty())
      return {};
    Product = Product.empty()
                  ? Factor
                  : host::binary(Product.number() ? host::widen(Product) : Product, "*", Factor);
  }
  return Product;
}

} // namespace acc2cuda
