// The iterations of a loop, or of a nest, as a value that can be indexed.
//
// A range has `empty()`, `last()`, which numbers its final iteration, `count()` and `[]`. Working
// from the last number lets a loop of 2^32 iterations keep to 32-bit arithmetic.

#ifndef ACC2CUDA_DEVICE_RANGES_H
#define ACC2CUDA_DEVICE_RANGES_H

#include "views.h"

namespace acc2cuda {
namespace detail {

enum class Test : unsigned char { Below, UpTo, Above, DownTo };

ACC2CUDA_INLINE constexpr bool rises(Test test) {
  return test == Test::Below || test == Test::UpTo;
}

ACC2CUDA_INLINE constexpr bool is_strict(Test test) {
  return test == Test::Below || test == Test::Above;
}

template <Test Kind, class Number> ACC2CUDA_INLINE bool passes(Number index, Number bound) {
  return Kind == Test::Below   ? index < bound
         : Kind == Test::UpTo  ? index <= bound
         : Kind == Test::Above ? index > bound
                               : index >= bound;
}

/// How far an index may move and still pass its loop's test, unless it fails at once.
template <class Distance> struct Reach {
  bool empty;
  Distance distance;
};

/// Arithmetic on a loop's index. This is for pointers and iterators; integers follow.
template <class Value, bool = IsInteger<Value>::value> struct Indexing {
  using Distance = Wide;
  using Wrapped = Wide;

  ACC2CUDA_INLINE static Value advance(const Value &first, Distance distance) {
    return first + static_cast<long long>(distance);
  }

  template <class Bound>
  ACC2CUDA_INLINE static Distance difference(const Value &first, const Bound &bound) {
    return static_cast<Distance>(bound - first);
  }

  template <Test Kind, class Bound>
  ACC2CUDA_INLINE static Reach<Distance> reach(const Value &first, const Bound &bound) {
    const Distance ahead = difference(first, bound);
    return {!passes<Kind>(0LL, static_cast<long long>(ahead)),
            (rises(Kind) ? ahead : 0 - ahead) - (is_strict(Kind) ? 1 : 0)};
  }
};

template <class Value> struct Indexing<Value, true> {
  using Distance = Modular<Value>;
  using Wrapped = UnsignedOf<sizeof(Value)>;

  ACC2CUDA_INLINE static Value advance(Value first, Distance distance) {
    return static_cast<Value>(
        static_cast<Promoted<Value>>(static_cast<Distance>(first) + distance));
  }

  template <class Bound> ACC2CUDA_INLINE static Distance difference(Value first, Bound bound) {
    using Integer = Choose<IsFloating<Promoted<Bound>>::value, Promoted<Value>, Promoted<Bound>>;
    return static_cast<Distance>(static_cast<Integer>(bound)) - static_cast<Distance>(first);
  }

  template <Test Kind, class Bound>
  ACC2CUDA_INLINE static Reach<Distance> reach(Value first, Bound bound) {
    using Common = decltype(Promoted<Value>() + Promoted<Bound>());
    const auto limit = static_cast<Common>(bound);
    return {!passes<Kind>(static_cast<Common>(first), limit),
            farthest<Kind>(first, limit, IsFloating<Common>())};
  }

private:
  template <Test Kind, class Common>
  ACC2CUDA_INLINE static Distance farthest(Value first, Common bound, No /*floating*/) {
    const Distance ahead = difference(first, bound);
    return (rises(Kind) ? ahead : 0 - ahead) - (is_strict(Kind) ? 1 : 0);
  }

  /// The test rounds a large index, so this searches. The first three probes, around the
  /// difference, settle every case without rounding.
  template <Test Kind, class Common>
  ACC2CUDA_FUNCTION static Distance farthest(Value first, Common bound, Yes /*floating*/) {
    using Limits = IntegerLimits<Value>;
    Distance low = 0;
    Distance high =
        rises(Kind) ? difference(first, +Limits::highest) : 0 - difference(first, +Limits::lowest);
    const double ahead = static_cast<double>(bound) - static_cast<double>(first);
    const double gap = rises(Kind) ? ahead : -ahead;
    Distance probe = high;
    if (gap < static_cast<double>(high))
      probe = gap > 1 ? static_cast<Distance>(gap) - 1 : 0;
    for (int round = 0; low < high; ++round, ++probe) {
      if (round > 2 || probe <= low || probe > high)
        probe = high - (high - low) / 2;
      const Value index = advance(first, rises(Kind) ? probe : 0 - probe);
      if (passes<Kind>(static_cast<Common>(index), bound))
        low = probe;
      else
        high = probe - 1;
    }
    return low;
  }
};

} // namespace detail

/// The values that a loop's index takes.
template <class Value> class Range {
public:
  using Index = typename detail::Indexing<Value>::Distance;
  using Element = Value;

  /// `step` is what each iteration adds, modulo the width of Index.
  ACC2CUDA_INLINE Range(const Value &first, Index step, bool empty, Index last)
      : first_(first), step_(step), last_(last), empty_(empty) {}

  ACC2CUDA_INLINE bool empty() const { return empty_; }
  ACC2CUDA_INLINE Index last() const { return last_; }
  ACC2CUDA_INLINE detail::Wide count() const { return empty_ ? 0 : detail::Wide(last_) + 1; }

  ACC2CUDA_INLINE Value operator[](Index number) const {
    return detail::Indexing<Value>::advance(first_, number * step_);
  }

private:
  Value first_;
  Index step_;
  Index last_;
  bool empty_;
};

namespace detail {

template <Test Kind, class Value, class Bound, class Step>
ACC2CUDA_INLINE Range<Value> make_range(const Value &first, const Bound &bound, Step step) {
  using Math = Indexing<Value>;
  using Distance = typename Math::Distance;
  const Distance stride = static_cast<typename Math::Wrapped>(step);
  const Reach<Distance> reach = Math::template reach<Kind>(first, bound);
  // A loop that never runs may have a step of zero.
  return Range<Value>(first, rises(Kind) ? stride : 0 - stride, reach.empty,
                      reach.distance / (stride == 0 ? 1 : stride));
}

} // namespace detail

// Loops whose tests are <, <=, > and >=. `step` is the distance moved towards the bound.

template <class Value, class Bound, class Step = int>
ACC2CUDA_INLINE Range<detail::Plain<Value>> below(Value first, Bound bound, Step step = 1) {
  return detail::make_range<detail::Test::Below, detail::Plain<Value>>(first, bound, step);
}

template <class Value, class Bound, class Step = int>
ACC2CUDA_INLINE Range<detail::Plain<Value>> up_to(Value first, Bound bound, Step step = 1) {
  return detail::make_range<detail::Test::UpTo, detail::Plain<Value>>(first, bound, step);
}

template <class Value, class Bound, class Step = int>
ACC2CUDA_INLINE Range<detail::Plain<Value>> above(Value first, Bound bound, Step step = 1) {
  return detail::make_range<detail::Test::Above, detail::Plain<Value>>(first, bound, step);
}

template <class Value, class Bound, class Step = int>
ACC2CUDA_INLINE Range<detail::Plain<Value>> down_to(Value first, Bound bound, Step step = 1) {
  return detail::make_range<detail::Test::DownTo, detail::Plain<Value>>(first, bound, step);
}

/// A loop whose test is !=. `step` is read as signed, and an unsigned index may wrap around.
template <class Value, class Bound, class Step = int>
ACC2CUDA_INLINE Range<detail::Plain<Value>> until(Value first, Bound bound, Step step = 1) {
  using Math = detail::Indexing<detail::Plain<Value>>;
  using Distance = typename Math::Distance;
  using Wrapped = typename Math::Wrapped;
  using SignedStep = detail::Choose<sizeof(Step) <= sizeof(int), int, long long>;
  const Distance change = static_cast<Wrapped>(static_cast<SignedStep>(step));
  const bool falls = change >> (8 * sizeof(Wrapped) - 1) != 0;
  const Distance ahead = Math::difference(first, bound);
  const Distance distance = static_cast<Wrapped>(falls ? 0 - ahead : ahead);
  const Distance stride = static_cast<Wrapped>(falls ? 0 - change : change);
  return {first, change, distance == 0, (distance - 1) / (stride == 0 ? 1 : stride)};
}

/// `count` values in a row: a subarray that is private or reduced.
template <class Value> struct Elements {
  Value *data;
  acc2cuda_size count;
};

template <class Value, class Count>
ACC2CUDA_INLINE Elements<Value> elements(Value *data, Count count) {
  return {data, count > 0 ? static_cast<acc2cuda_size>(count) : 0};
}

/// What a range of pointers or iterators refers to.
template <class Iterator> class Referents : public Range<Iterator> {
public:
  using Element = decltype(*detail::some<Iterator>());

  ACC2CUDA_INLINE Referents(const Iterator &begin, const Iterator &end)
      : Range<Iterator>(below<Iterator>(begin, end)) {}

  ACC2CUDA_INLINE Element operator[](detail::Wide number) const {
    return *Range<Iterator>::operator[](number);
  }
};

/// The iterations of a range-based for.
template <class Value, acc2cuda_size Length>
ACC2CUDA_INLINE Referents<Value *> elements(Value (&array)[Length]) {
  return {array, array + Length};
}

template <class Container>
ACC2CUDA_INLINE auto elements(Container &&container)
    -> Referents<decltype(acc2cuda::view(container).begin())> {
  return {acc2cuda::view(container).begin(), acc2cuda::view(container).end()};
}

/// One iteration of a collapsed nest.
template <class... Ranges> struct Point {};
template <class Outer, class... Inner> struct Point<Outer, Inner...> {
  typename Outer::Element outer;
  Point<Inner...> inner;
};

namespace detail {

template <class Outer, class... Inner> struct Nest {
  Outer outer;
  Nest<Inner...> inner;

  ACC2CUDA_INLINE explicit Nest(const Outer &first, const Inner &...rest)
      : outer(first), inner(rest...) {}

  ACC2CUDA_INLINE Wide count() const { return outer.count() * inner.count(); }

  template <class Number> ACC2CUDA_INLINE Point<Outer, Inner...> at(Number number) const {
    const auto length = static_cast<Number>(inner.count());
    const Number row = number / length;
    return {outer[static_cast<typename Outer::Index>(row)], inner.at(number - row * length)};
  }
};

template <class Only> struct Nest<Only> {
  Only only;

  ACC2CUDA_INLINE explicit Nest(const Only &range) : only(range) {}

  ACC2CUDA_INLINE Wide count() const { return only.count(); }

  template <class Number> ACC2CUDA_INLINE Point<Only> at(Number number) const {
    return {only[static_cast<typename Only::Index>(number)], {}};
  }
};

template <unsigned Level, class Outer, class... Inner> struct PointAccess {
  using Next = PointAccess<Level - 1, Inner...>;
  using Element = typename Next::Element;
  ACC2CUDA_INLINE static Element get(const Point<Outer, Inner...> &at) {
    return Next::get(at.inner);
  }
};

template <class Outer, class... Inner> struct PointAccess<0, Outer, Inner...> {
  using Element = typename Outer::Element;
  ACC2CUDA_INLINE static Element get(const Point<Outer, Inner...> &at) { return at.outer; }
};

} // namespace detail

/// The product of ranges, the last one moving fastest.
template <class... Ranges> class Collapsed {
public:
  using Index = detail::Wide;
  using Element = Point<Ranges...>;

  ACC2CUDA_INLINE explicit Collapsed(const Ranges &...ranges) : nest_(ranges...) {}

  ACC2CUDA_INLINE bool empty() const { return count() == 0; }
  ACC2CUDA_INLINE Index last() const { return count() - 1; }
  ACC2CUDA_INLINE Index count() const { return nest_.count(); }

  ACC2CUDA_INLINE Element operator[](Index number) const {
    if (count() >> 32 == 0)
      return nest_.at(static_cast<unsigned>(number));
    return nest_.at(number);
  }

private:
  detail::Nest<Ranges...> nest_;
};

template <class... Ranges> ACC2CUDA_INLINE Collapsed<Ranges...> collapse(const Ranges &...ranges) {
  return Collapsed<Ranges...>(ranges...);
}

/// The index of the loop `Level` deep in a collapsed nest.
template <unsigned Level, class... Ranges>
ACC2CUDA_INLINE typename detail::PointAccess<Level, Ranges...>::Element
get(const Point<Ranges...> &at) {
  return detail::PointAccess<Level, Ranges...>::get(at);
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_RANGES_H
