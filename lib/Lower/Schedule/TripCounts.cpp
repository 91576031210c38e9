// Counts a loop's iterations, or writes an estimate for the host. Only a launch's shape rests on
// it.

#include "Schedule/ClassifyLoop.h"

namespace acc2cuda {
namespace {

/// E with the device's values of C.Current. A macro that names one keeps the host's.
std::string spellForLaunch(const LowerContext &C, const Expr &E) {
  const std::vector<Token> &Tokens = C.P.Source.Tokens;
  std::string Text;
  TokenIndex Done = E.Range.Begin;
  const auto Append = [&](const std::string &Piece, TokenIndex End) {
    if (Done < End)
      Text += (!Text.empty() && Tokens[Done].SpaceBefore ? " " : "") + Piece;
    Done = End;
  };
  walk(E, [&](const Expr &Part) {
    if (Part.Var != nullptr && C.Current.contains(Part.Var) && Done <= Part.Range.Begin &&
        !Tokens[Part.Range.Begin].Expansion) {
      Append(C.spell({Done, Part.Range.Begin}), Part.Range.Begin);
      Append(nameOfCurrent(*Part.Var), Part.Range.End);
    }
    return true;
  });
  Append(C.spell({Done, E.Range.End}), E.Range.End);
  return Text;
}

std::string estimateOne(const LowerContext &C, const CountedLoop &Header, const Stmt &Kernel,
                        bool StandsAlone) {
  if (Header.Bound == nullptr) {
    const Expr &Range = *Header.Loop->Value;
    if (Range.Ty->Length)
      return std::to_string(*Range.Ty->Length);
    return Range.Ty->Kind == TypeKind::Container && isKnownAtLaunch(C, Range, Kernel)
               ? C.spell(Range.Range) + ".size()"
               : "";
  }
  const auto Trips = constantTrips(Header);
  for (const Expr *Part : {Header.First, Header.Bound, Header.Step})
    if (Part != nullptr && (Part->Range.empty() || !isKnownAtLaunch(C, *Part, Kernel)))
      return Trips ? std::to_string(*Trips) : "";
  if (Header.First == nullptr || Header.Index->Ty->Kind != TypeKind::Integer)
    return "";
  std::string End = spellForLaunch(C, *Header.Bound);
  const bool CountsFromZero = Header.First->Value == 0 && Header.Test == Comparison::Less &&
                              Header.Step == nullptr && !Header.Subtracts;
  if (StandsAlone && CountsFromZero && Header.Bound->Operands.empty() &&
      Header.Bound->Ty->Kind == TypeKind::Integer && Trips.value_or(2) > 1)
    return End;
  if (Header.Test == Comparison::LessEqual || Header.Test == Comparison::GreaterEqual)
    End = "(acc2cuda_int)(" + End + (Header.Test == Comparison::LessEqual ? ") + 1" : ") - 1");
  std::string Step = Header.Step != nullptr ? spellForLaunch(C, *Header.Step) : "1";
  if (Header.Subtracts)
    Step = Header.Step != nullptr ? "-(acc2cuda_int)(" + Step + ")" : "-1";
  return "acc2cuda_trips(" + spellForLaunch(C, *Header.First) + ", " + End + ", " + Step + ")";
}

} // namespace

std::string estimateTrips(const LowerContext &C, llvm::ArrayRef<CountedLoop> Loops,
                          const Stmt &Kernel) {
  std::vector<std::string> Factors;
  for (const CountedLoop &Header : Loops)
    if (Factors.emplace_back(estimateOne(C, Header, Kernel, Loops.size() == 1)).empty())
      return "";
  return (Factors.size() > 1 && llvm::isDigit(Factors[0][0]) ? "(acc2cuda_int)" : "") +
         llvm::join(Factors, " * ");
}

} // namespace acc2cuda
