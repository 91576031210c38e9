// The reduction clause: its operators, and combining across a team and across the grid.
//
// The order in which values are combined here depends on the launch shape alone. contention.h has
// a method for arrays whose order varies.

#ifndef ACC2CUDA_DEVICE_REDUCTIONS_H
#define ACC2CUDA_DEVICE_REDUCTIONS_H

#include "ranges.h"
#include "teams.h"

namespace acc2cuda {
namespace detail {

/// Partial results may overflow where the whole does not, so integers are unsigned here.
template <class Value> using Arithmetic = Choose<IsInteger<Value>::value, Modular<Value>, Value>;

template <class Value> ACC2CUDA_INLINE Arithmetic<Value> operand(Value value) {
  return static_cast<Arithmetic<Value>>(value);
}

template <class Value, bool = IsInteger<Value>::value> struct Extremes {
  ACC2CUDA_INLINE static Value lowest() { return static_cast<Value>(-__builtin_huge_val()); }
  ACC2CUDA_INLINE static Value highest() { return static_cast<Value>(__builtin_huge_val()); }
};

template <class Value> struct Extremes<Value, true> {
  ACC2CUDA_INLINE static Value lowest() { return static_cast<Value>(IntegerLimits<Value>::lowest); }
  ACC2CUDA_INLINE static Value highest() {
    return static_cast<Value>(IntegerLimits<Value>::highest);
  }
};

template <class Value> ACC2CUDA_INLINE bool is_nan(Value value) {
  return value != value; // NOLINT(misc-redundant-expression)
}

} // namespace detail

struct Sum {
  template <class Value> ACC2CUDA_INLINE static Value identity() { return static_cast<Value>(0); }
  template <class Value> ACC2CUDA_INLINE static Value apply(Value one, Value other) {
    return static_cast<Value>(detail::operand(one) + detail::operand(other));
  }
};

struct Product {
  template <class Value> ACC2CUDA_INLINE static Value identity() { return static_cast<Value>(1); }
  template <class Value> ACC2CUDA_INLINE static Value apply(Value one, Value other) {
    const detail::Arithmetic<Value> product = detail::operand(one) * detail::operand(other);
    return static_cast<Value>(product);
  }
};

/// Max and Min pass over a NaN, as fmax and fmin do.
struct Max {
  template <class Value> ACC2CUDA_INLINE static Value identity() {
    return detail::Extremes<Value>::lowest();
  }
  template <class Value> ACC2CUDA_INLINE static Value apply(Value one, Value other) {
    return other > one || detail::is_nan(one) ? other : one;
  }
#ifdef ACC2CUDA_ARCH
  ACC2CUDA_INLINE static float apply(float one, float other) {
    return ACC2CUDA_LIBC(fmaxf)(one, other);
  }
  ACC2CUDA_INLINE static double apply(double one, double other) {
    return ACC2CUDA_LIBC(fmax)(one, other);
  }
#endif
};

struct Min {
  template <class Value> ACC2CUDA_INLINE static Value identity() {
    return detail::Extremes<Value>::highest();
  }
  template <class Value> ACC2CUDA_INLINE static Value apply(Value one, Value other) {
    return other < one || detail::is_nan(one) ? other : one;
  }
#ifdef ACC2CUDA_ARCH
  ACC2CUDA_INLINE static float apply(float one, float other) {
    return ACC2CUDA_LIBC(fminf)(one, other);
  }
  ACC2CUDA_INLINE static double apply(double one, double other) {
    return ACC2CUDA_LIBC(fmin)(one, other);
  }
#endif
};

/// Max or Min for `if (x > most) most = x`, which keeps a NaN that it starts from.
template <class Op> struct KeepingNaN {
  template <class Value> ACC2CUDA_INLINE static Value identity() {
    return Op::template identity<Value>();
  }
  template <class Value> ACC2CUDA_INLINE static Value apply(Value one, Value other) {
    if (detail::is_nan(one) || detail::is_nan(other))
      return detail::is_nan(one) ? one : other;
    return Op::apply(one, other);
  }
};

/// The same for `most = most > x ? most : x`, where a NaN lasts until the next term. The result is
/// a NaN if any thread's last term is, which the loop's last term is.
template <class Op> struct TakingNaN : KeepingNaN<Op> {};

struct BitAnd {
  template <class Value> ACC2CUDA_INLINE static Value identity() {
    return static_cast<Value>(~detail::Modular<Value>(0));
  }
  template <class Value> ACC2CUDA_INLINE static Value apply(Value one, Value other) {
    return static_cast<Value>(detail::operand(one) & detail::operand(other));
  }
};

struct BitOr {
  template <class Value> ACC2CUDA_INLINE static Value identity() { return static_cast<Value>(0); }
  template <class Value> ACC2CUDA_INLINE static Value apply(Value one, Value other) {
    return static_cast<Value>(detail::operand(one) | detail::operand(other));
  }
};

struct BitXor {
  template <class Value> ACC2CUDA_INLINE static Value identity() { return static_cast<Value>(0); }
  template <class Value> ACC2CUDA_INLINE static Value apply(Value one, Value other) {
    return static_cast<Value>(detail::operand(one) ^ detail::operand(other));
  }
};

struct And {
  template <class Value> ACC2CUDA_INLINE static Value identity() { return static_cast<Value>(1); }
  template <class Value> ACC2CUDA_INLINE static Value apply(Value one, Value other) {
    return static_cast<Value>(static_cast<bool>(one) && static_cast<bool>(other));
  }
};

struct Or {
  template <class Value> ACC2CUDA_INLINE static Value identity() { return static_cast<Value>(0); }
  template <class Value> ACC2CUDA_INLINE static Value apply(Value one, Value other) {
    return static_cast<Value>(static_cast<bool>(one) || static_cast<bool>(other));
  }
};

namespace detail {

/// A reduction's variable as a row of scalars.
template <class Value> struct Flat {
  using Scalar = typename StandIn<Value>::Type;
  static constexpr acc2cuda_size length = 1;
};

template <class Value, acc2cuda_size Length> struct Flat<Value[Length]> {
  using Scalar = typename Flat<Value>::Scalar;
  static constexpr acc2cuda_size length = Length * Flat<Value>::length;
};

template <class Value> struct Flatten {
  using Scalar = typename Flat<Value>::Scalar;
  template <class Variable> ACC2CUDA_INLINE static Elements<Scalar> of(Variable &variable) {
    return {static_cast<Scalar *>(address_of(variable)), Flat<Value>::length};
  }
};

template <class Value> struct Flatten<Elements<Value>> {
  using Scalar = typename Flat<Plain<Value>>::Scalar;
  ACC2CUDA_INLINE static Elements<Scalar> of(Elements<Value> row) {
    return {static_cast<Scalar *>(const_cast<void *>(static_cast<const volatile void *>(row.data))),
            row.count * Flat<Plain<Value>>::length};
  }
};

template <class Variable> using ScalarOf = typename Flatten<Plain<Variable>>::Scalar;

template <class Variable> ACC2CUDA_INLINE Elements<ScalarOf<Variable>> flatten(Variable &variable) {
  return Flatten<Plain<Variable>>::of(variable);
}

/// Combines the value that came before some terms with theirs.
template <class Op, class Value> ACC2CUDA_INLINE Value fold(Op /*op*/, Value before, Value terms) {
  return Op::apply(before, terms);
}

template <class Op, class Value>
ACC2CUDA_INLINE Value fold(TakingNaN<Op> /*op*/, Value before, Value terms) {
  const bool is_replaced = is_nan(before) && terms != Op::template identity<Value>();
  return is_replaced ? terms : TakingNaN<Op>::apply(before, terms);
}

template <class Op, class Target, class Value>
ACC2CUDA_INLINE void fold_into(Target &target, const Value &value) {
  target = detail::fold(Op{}, target, static_cast<Target>(value));
}

} // namespace detail

template <class Op, class Value> ACC2CUDA_INLINE detail::ScalarOf<Value> identity() {
  return Op::template identity<detail::ScalarOf<Value>>();
}

/// Gives a scalar, or each element of an array or of Elements, the operator's identity.
template <class Op, class Variable> ACC2CUDA_INLINE void reset(Variable &&variable) {
  const Elements<detail::ScalarOf<Variable>> row = detail::flatten(variable);
  for (acc2cuda_size at = 0; at < row.count; ++at)
    row.data[at] = identity<Op, detail::ScalarOf<Variable>>();
}

/// Starts a reduction across the axes, in which the first thread keeps the value so far.
template <class Op, unsigned Axes, class Variable> ACC2CUDA_INLINE void split(Variable &&variable) {
  if (!leader<Axes>())
    reset<Op>(variable);
}

/// Ends it, and gives every thread of the team the result. If the axes leave out Vector, each
/// worker's lanes hold equal values, and count as one.
template <class Op, unsigned Axes, class Variable>
ACC2CUDA_INLINE void combine(Variable &&variable) {
  if (Axes == 0)
    return;
  split<Op, ~Axes & Vector>(variable);
  const Elements<detail::ScalarOf<Variable>> row = detail::flatten(variable);
  for (acc2cuda_size at = 0; at < row.count; ++at) {
    detail::ScalarOf<Variable> value = row.data[at];
    detail::team_reduce<Op, Axes>(value);
    row.data[at] = value;
  }
}

/// target = target op source, element by element.
template <class Op, class Target, class Source>
ACC2CUDA_INLINE void accumulate(Target &&target, Source &&source) {
  const Elements<detail::ScalarOf<Target>> to = detail::flatten(target);
  const Elements<detail::ScalarOf<Source>> from = detail::flatten(source);
  for (acc2cuda_size at = 0; at < from.count; ++at)
    detail::fold_into<Op>(to.data[at], from.data[at]);
}

/// What the reductions so far have left of a workspace.
struct Space {
  char *partials;
  char *zeros;
  acc2cuda_size zero_bytes;

  ACC2CUDA_INLINE explicit Space(acc2cuda_workspace workspace)
      : partials(static_cast<char *>(workspace.partials)),
        zeros(static_cast<char *>(workspace.zeros)), zero_bytes(ACC2CUDA_ZERO_BYTES) {}
};

/// One reduction across the grid. Its gangs' partial results lie side by side in the workspace.
template <class Op, class Target, class Value> struct GridReduction {
  Target *target;
  Elements<Value> mine;

  /// Both steps move on to the next reduction's partial results.
  ACC2CUDA_INLINE void publish(Space &left) const {
    char *&space = left.partials;
    const detail::Wide gangs = detail::thread_count<Gangs>();
    const detail::Wide first = detail::thread_index<Gangs>() * mine.count;
    for (acc2cuda_size at = 0; at < mine.count; ++at) {
      Value value = mine.data[at];
      detail::team_reduce<Op, Block, detail::ResultFor::Leader>(value);
      if (!leader<Block>())
        continue;
      if (gangs == 1)
        detail::fold_into<Op>(target[at], value);
      else
        partials(space)[first + at] = value;
    }
    if (gangs != 1)
      space = end(space);
  }

  ACC2CUDA_INLINE void finish(Space &left) const {
    char *&space = left.partials;
    const unsigned thread = detail::thread_index<Block>();
    const unsigned threads = detail::thread_count<Block>();
    if (mine.count >= detail::WarpSize) {
      for (acc2cuda_size at = thread; at < mine.count; at += threads)
        detail::fold_into<Op>(target[at], gather(space, at, 0, 1));
    } else {
      for (acc2cuda_size at = 0; at < mine.count; ++at) {
        // The target may lie across the bus, so it is fetched while the rest is added up.
        Target total = thread == 0 ? target[at] : identity<Op, Target>();
        Value value = gather(space, at, thread, threads);
        detail::team_reduce<Op, Block, detail::ResultFor::Leader>(value);
        detail::fold_into<Op>(total, value);
        if (thread == 0)
          target[at] = total;
      }
    }
    space = end(space);
  }

  ACC2CUDA_INLINE static Value *partials(void *space) { return static_cast<Value *>(space); }

  ACC2CUDA_INLINE char *end(char *space) const {
    return space + detail::round_up(detail::thread_count<Gangs>() * mine.count * sizeof(Value), 16);
  }

  /// Combines element `at` of every `stride`th gang.
  ACC2CUDA_INLINE Value gather(char *space, acc2cuda_size at, unsigned first,
                               unsigned stride) const {
    Value value = identity<Op, Value>();
    // Several loads are under way at once, since the whole device waits for this.
    constexpr unsigned batch = 5;
    const detail::Wide gangs = detail::thread_count<Gangs>();
    for (detail::Wide gang = first; gang < gangs;) {
      Value parts[batch];
      for (Value &part : parts) {
        part = gang < gangs ? partials(space)[gang * mine.count + at] : identity<Op, Value>();
        gang += stride;
      }
      for (const Value &part : parts)
        value = Op::apply(value, part);
    }
    return value;
  }
};

template <class Op, class Target, class Source>
ACC2CUDA_INLINE GridReduction<Op, detail::ScalarOf<Target>, detail::ScalarOf<Source>>
into(Target &&target, Source &&mine) {
  return {detail::flatten(target).data, detail::flatten(mine)};
}

/// Ends a kernel: for each `into<Op>(target, mine)`, combines `mine` over every thread of the grid,
/// and the last gang to arrive adds that to `target`. The workspace has, for each gang and each
/// reduction, 16 bytes more than `mine`. Returns true in the thread that gave scalars their
/// results.
template <class... Reductions>
ACC2CUDA_INLINE bool reduce_gangs(acc2cuda_workspace workspace, const Reductions &...reductions) {
  Space space(workspace);
  detail::InOrder{(reductions.publish(space), 0)...};
  const auto gangs = static_cast<unsigned>(detail::thread_count<Gangs>());
  if (gangs == 1)
    return leader<Block>();
  if (!detail::block_any(leader<Block>() && detail::last_arrival(workspace.arrivals, gangs)))
    return false;
  space = Space(workspace);
  detail::InOrder{(reductions.finish(space), 0)...};
  return leader<Block>();
}

/// The elements of a std::array, whose members device code may not be able to call.
template <class Array>
ACC2CUDA_INLINE Elements<typename Array::value_type> array_elements(Array &array) {
  using Value = typename Array::value_type;
  return elements(reinterpret_cast<Value *>(&array), sizeof(Array) / sizeof(Value));
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_REDUCTIONS_H
