// Integer arithmetic on symbols, including the kinds that wrap and narrow.
//
// Sums and products in a modular type are kept as polynomials that are congruent to the value. What
// happens next depends on the use:
// - a division or a comparison needs the value itself. That is the polynomial if it is proved to
//   lie in the type's range, and otherwise a new symbol;
// - a subscript takes the polynomial, with its offsets read as signed. It can differ from the value
//   only if the array spans half of the type's range or a guard skips the wild values, so it leaves
//   a NoWrap for the launch to check.

#include "Evaluator.h"
#include "SyntaxQueries.h"

#include <bit>
#include <utility>

namespace acc2cuda {

/// A loop cannot have more iterations than this many bits count, nor an array more elements.
static constexpr unsigned CountBits = 40;

std::pair<std::int64_t, std::int64_t> limitsOf(const Type &Ty) {
  const std::int64_t Count = std::int64_t{1} << (8 * Ty.Size);
  return Ty.IsSigned ? std::pair(-Count / 2, Count / 2 - 1) : std::pair(std::int64_t{0}, Count - 1);
}

static const Type &signedType(std::uint64_t Size) {
  static const Type Narrow{.Kind = TypeKind::Integer, .Size = 4, .IsSigned = true};
  static const Type Wide{.Kind = TypeKind::Integer, .Size = 8, .IsSigned = true};
  return Size <= 4 ? Narrow : Wide;
}

bool Evaluator::isCount(Symbol S) const {
  const SymbolInfo &Info = Result.info(S);
  return Info.Kind == SymbolKind::Counter || Learnt.Counts.contains(Info.Key);
}

/// Notes that the symbols of P count a loop's iterations, and so are not negative in disguise.
void Evaluator::noteCounts(const Polynomial &P) {
  for (const Symbol S : P.symbols()) {
    SymbolInfo &Info = Result.Symbols[S / 2];
    if (Info.Kind == SymbolKind::Stored) {
      Info.MayBeHuge = false;
      IsOutdated |= Learnt.Counts.insert(Info.Key).second && Distrusted.contains(S);
    } else if (Info.Kind == SymbolKind::Quotient || Info.Kind == SymbolKind::Maximum) {
      for (const Polynomial &Operand : Info.Operands)
        noteCounts(Operand);
    }
  }
}

/// How many bits the magnitude of P can need, by its types and by what counts iterations.
unsigned Evaluator::bitsOf(const Polynomial &P) {
  unsigned Most = 0;
  for (const auto &[Product, Coefficient] : P.terms()) {
    unsigned Bits = std::bit_width<std::uint64_t>(std::abs(Coefficient) - 1);
    for (const Symbol S : Product) {
      const SymbolInfo &Info = Result.info(S);
      if (Info.Ty && Info.Ty->Size <= 4) {
        Bits += 8 * Info.Ty->Size - Info.Ty->IsSigned;
      } else if (isCount(S)) {
        Bits += CountBits;
      } else if (Info.Kind == SymbolKind::Quotient) {
        Bits += bitsOf(Info.Operands[0]);
      } else if (Info.Kind == SymbolKind::Minimum || Info.Kind == SymbolKind::Maximum) {
        Bits += std::max(bitsOf(Info.Operands[0]), bitsOf(Info.Operands[1]));
      } else {
        Bits += 64;
        Distrusted.insert(S);
      }
    }
    Most = std::max(Most, Bits);
  }
  return Most + std::bit_width(P.terms().size());
}

bool Evaluator::fits(const Polynomial &P, const Type &Ty) {
  if (Ty.Size > 4) {
    const bool IsLoneSymbol = !P.constant() && P == Polynomial::of(*P.symbols().begin());
    return ((IsLoneSymbol && !Ty.IsSigned) || bitsOf(P) < 64) &&
           (Ty.IsSigned || Result.proves(context().Known, P));
  }
  return Result.provesInRange(context().Known + context().Implied, {P, &Ty});
}

/// The value that P has once it is converted to the type.
Polynomial Evaluator::convertedTo(const Polynomial &P, const Type &Ty) {
  if (const std::optional<std::int64_t> Whole = P.constant(); Whole && Ty.Size <= 4) {
    const auto [Least, Greatest] = limitsOf(Ty);
    return ((*Whole - Least) & (Greatest - Least)) + Least;
  }
  return derived("to" + std::to_string(Ty.Size) + (Ty.IsSigned ? "s" : "u"),
                 {.Kind = SymbolKind::Converted, .Operands = {P}, .Ty = &Ty});
}

Evaluator::Value Evaluator::settledIfProved(Value V) {
  std::erase_if(V.Presumed, [&](const NoWrap &Each) { return fits(Each.Value, *Each.Ty); });
  if (V.Wraps && fits(*V.Number, *V.Wraps))
    V.Wraps = nullptr;
  return V;
}

std::optional<Polynomial> Evaluator::exactly(const Value &V) {
  if (!V.Number)
    return std::nullopt;
  const Value Settled = settledIfProved(V);
  if (!Settled.Presumed.empty())
    return std::nullopt;
  return Settled.Wraps ? convertedTo(*V.Number, *Settled.Wraps) : *V.Number;
}

/// Whether a factor or a term is so large that P is meant to wrap.
static bool mustWrap(const Polynomial &P, const Type &Ty) {
  return std::ranges::any_of(P.terms(), [&](const auto &Term) {
    const unsigned Bits = Ty.Size > 4 ? CountBits : 28 + 2 * Term.first.empty();
    return std::abs(Term.second) >= std::int64_t{1} << Bits;
  });
}

/// P, with each symbol that may stand for a negative number replaced by that number.
Polynomial Evaluator::withSignedOffsets(Polynomial P, const Type &Ty, Offsets Which) {
  const auto IsCounter = [&](Symbol S) { return Result.info(S).Kind == SymbolKind::Counter; };
  std::set<Symbol> Strides;
  unsigned Added = 0;
  for (const auto &[Product, Coefficient] : P.terms()) {
    Added += !Product.empty() && Coefficient > 0;
    if (std::ranges::any_of(Product, IsCounter))
      Strides.insert(Product.begin(), Product.end());
  }
  const std::set<Symbol> Symbols = P.symbols();
  const bool OnlyLessens =
      Symbols.size() == 1 && (P - Polynomial::of(*Symbols.begin())).constant() <= 0;
  if (Which == Offsets::OfBound ? Added < 2 : OnlyLessens && Ty.Size > 4)
    return P;
  for (const Symbol S : Symbols) {
    const Type *Own = Result.info(S).Ty;
    if (!Own || isCount(S) || Own->Size < Ty.Size || (Own->Size == Ty.Size && Own->IsSigned))
      continue;
    const bool KeepsStrides = Which == Offsets::OfBound || Ty.Size > 4;
    if (Own->Size == Ty.Size && (OnlyLessens || (KeepsStrides && Strides.contains(S))))
      continue;
    Distrusted.insert(S);
    P = P.substituted(S, convertedTo(Polynomial::of(S), signedType(Ty.Size)));
  }
  return P;
}

Evaluator::Value Evaluator::presumed(Value V, Offsets Which) {
  if (!V.Number || !V.Wraps)
    return V;
  const Type &Ty = *std::exchange(V.Wraps, nullptr);
  Polynomial Least;
  for (const auto &[Product, Coefficient] : V.Number->terms())
    Least = std::move(Least) +
            Polynomial(Product, Ty.Size > 4 ? Coefficient : static_cast<std::int32_t>(Coefficient));
  if (V.Number->constant() || mustWrap(Least, Ty)) {
    V.Number = fits(*V.Number, Ty) ? *V.Number : convertedTo(*V.Number, Ty);
    return V;
  }
  V.Number = withSignedOffsets(std::move(Least), Ty, Which);
  // An address has 64 bits, and wraps with its subscript.
  if (Ty.Size <= 4)
    V.Presumed.push_back({*V.Number, &Ty});
  return V;
}

Place Evaluator::subscripted(Place From, const Value &Subscript, std::int64_t Direction) {
  const Value Offset = presumed(Subscript, Offsets::OfSubscript);
  From.Presumed.insert(From.Presumed.end(), Offset.Presumed.begin(), Offset.Presumed.end());
  return advanced(std::move(From), *Offset.Number * Direction);
}

/// Sums and products, which keep a congruence.
Evaluator::Value Evaluator::ringOperation(std::string_view Operator, Value Left, Value Right,
                                          const Type &Ty) {
  Value Made{.Wraps = Ty.Wraps ? &Ty : nullptr};
  for (Value *Operand : {&Left, &Right}) {
    if (Operand->Wraps && Operand->Wraps->Size < Ty.Size)
      *Operand = presumed(std::move(*Operand), Offsets::OfSubscript);
    if (Operand->Wraps)
      Made.Wraps = &Ty;
    for (NoWrap &Each : Operand->Presumed)
      if (std::ranges::count(Made.Presumed, Each) == 0)
        Made.Presumed.push_back(std::move(Each));
  }
  if (Operator == "*")
    Made.Number = *Left.Number * *Right.Number;
  else
    Made.Number = Operator == "+" ? *Left.Number + *Right.Number : *Left.Number - *Right.Number;
  return Made.Number->overflowed() ? Value{} : Made;
}

Evaluator::Value Evaluator::integerOperation(std::string_view Operator, const Value &Left,
                                             const Value &Right, const Type &Ty) {
  if (isOneOf(Operator, {"+", "-", "*"}))
    return ringOperation(Operator, Left, Right, Ty);
  const std::optional<Polynomial> B = exactly(Right);
  const std::optional<std::int64_t> Shift = B ? B->constant() : std::nullopt;
  const bool IsSmallShift = Shift >= 0 && Shift < 31;
  if (Operator == "<<" && IsSmallShift) {
    // C++ lets a bit be shifted into the sign, and out of it.
    Value Shifted = ringOperation("*", Left, {.Number = std::int64_t{1} << *Shift}, Ty);
    if (Shifted.Number && mustWrap(*Shifted.Number, Ty))
      Shifted.Wraps = &Ty;
    return Shifted;
  }
  if (!B)
    return {};
  std::optional<Polynomial> A = exactly(Left);
  if (!A)
    A = unknownNumber(&Ty, {*Left.Number});
  std::optional<Polynomial> Exact;
  if (Operator == "/" || Operator == "%")
    Exact = Operator == "/" ? quotient(*A, *B) : *A - *B * quotient(*A, *B);
  else if (Operator == ">>" && IsSmallShift && Result.proves(context().Known, *A))
    Exact = quotient(*A, std::int64_t{1} << *Shift);
  if (Exact && !Exact->overflowed())
    return {.Number = std::move(Exact)};
  const std::string Key =
      std::string(Operator) + (Ty.IsSigned ? "s" : "u") + std::to_string(Ty.Size);
  return {.Number = derived(Key, {.Operands = {*A, *B}, .Ty = &Ty})};
}

Evaluator::Value Evaluator::integerConversion(Value From, const Type &FromType, const Type &To) {
  if (To.Kind == TypeKind::Bool || To.Size < 4 || To.Size > 8) {
    const std::optional<Polynomial> Whole = exactly(From);
    if (!Whole)
      return {};
    const std::string Key = "cut" + std::to_string(To.Size) + (To.IsSigned ? "s" : "u") +
                            (To.Kind == TypeKind::Bool ? "b" : "");
    return {.Number = derived(Key, {.Operands = {*Whole}, .Ty = &To})};
  }
  const bool KeepsValue = FromType.IsSigned == To.IsSigned ? FromType.Size <= To.Size
                                                           : To.IsSigned && FromType.Size < To.Size;
  if (KeepsValue)
    return From;
  if (From.Wraps && From.Wraps->Size < To.Size)
    From = presumed(std::move(From), Offsets::OfSubscript);
  From.Wraps = &To;
  return From;
}

/// Notes that a value is a limit on others, for which a program may well give the greatest there
/// is.
void Evaluator::noteLimit(const Polynomial &P) {
  for (const Symbol S : P.symbols())
    if (SymbolInfo &Info = Result.Symbols[S / 2]; Info.Kind == SymbolKind::Stored && !isCount(S))
      Info.MayBeHuge = Info.Ty->Size == 8 && !Info.Ty->IsSigned;
}

Evaluator::Value Evaluator::extremum(const Expr &E) {
  const Extremum Choice = *matchExtremum(E);
  const Value Left = presumed(settledIfProved(value(*Choice.Left)), Offsets::OfBound);
  const Value Right = presumed(settledIfProved(value(*Choice.Right)), Offsets::OfBound);
  if (!Left.Number || !Right.Number || !isIntegral(E.Ty) || E.Ty->Size < 4)
    return {};
  if (!E.Ty->IsSigned && !(Result.proves(context().Known, *Left.Number) &&
                           Result.proves(context().Known, *Right.Number)))
    return {};
  noteLimit(*Left.Number);
  noteLimit(*Right.Number);
  Value Chosen{.Number = derived(Choice.IsMax ? "max" : "min",
                                 {.Kind = Choice.IsMax ? SymbolKind::Maximum : SymbolKind::Minimum,
                                  .Operands = {*Left.Number, *Right.Number}}),
               .Presumed = Left.Presumed};
  Chosen.Presumed.insert(Chosen.Presumed.end(), Right.Presumed.begin(), Right.Presumed.end());
  return Chosen;
}

} // namespace acc2cuda
