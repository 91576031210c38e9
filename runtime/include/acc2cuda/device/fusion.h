// Fused kernels: what their bodies need, and how a file offers one to the runtime.

#ifndef ACC2CUDA_DEVICE_FUSION_H
#define ACC2CUDA_DEVICE_FUSION_H

#include "../host/fusion.h"
#include "launch.h"
#include "ranges.h"
#include "staging.h"

// NOLINTBEGIN(readability-redundant-typename): this is C++11, which the runtime includes too.

namespace acc2cuda {

/// The same value. No sum that follows can be contracted with the product that made it.
template <class Value> ACC2CUDA_INLINE Value rounded(Value value) {
#if defined(ACC2CUDA_ARCH)
  return sizeof(Value) == sizeof(float)
             ? static_cast<Value>(__fadd_rn(static_cast<float>(value), -0.0F))
             : static_cast<Value>(__dadd_rn(value, -0.0));
#else
  asm("" : "+m"(value));
  return value;
#endif
}

/// For an element that a later part reads, and would otherwise have had from memory.
template <class Value> ACC2CUDA_INLINE void keep_rounded(Value &element) {
  element = rounded(element);
}

/// Of parts side by side, the one that this block runs.
ACC2CUDA_INLINE unsigned part_of_block() { return detail::coordinate(Gang3); }

/// The indices of an embedded nest's iteration, outermost first, if it has one at some index.
template <int Levels> struct Iteration {
  acc2cuda_int indices[Levels];
  bool exists = true;

  /// The runtime has seen that all of this fits in 31 bits.
  ACC2CUDA_INLINE Iteration(const acc2cuda_embedding &embedding, acc2cuda_int index) {
    auto rest = static_cast<unsigned>(index - embedding.subscript.origin);
    for (int level = 0; level < Levels; ++level) {
      const auto stride = static_cast<unsigned>(embedding.subscript.strides[level]);
      const unsigned count = level + 1 < Levels ? rest / stride : rest;
      rest -= count * stride;
      exists = exists && count < static_cast<unsigned>(embedding.nest.trips[level]);
      indices[level] = embedding.nest.firsts[level] + count;
    }
  }

  ACC2CUDA_INLINE explicit operator bool() const { return exists; }
  ACC2CUDA_INLINE acc2cuda_int operator[](int level) const { return indices[level]; }
};

/// A subscript, as a function of how many iterations each loop has had. Its arithmetic wraps.
struct Affine : acc2cuda_affine {
  Affine(acc2cuda_int constant) : acc2cuda_affine{constant, {0, 0, 0}} {}

  friend Affine operator+(const Affine &one, const Affine &other) { return one.plus(other, 1); }
  friend Affine operator-(const Affine &one, const Affine &other) { return one.plus(other, -1); }
  friend Affine operator*(acc2cuda_int factor, const Affine &one) {
    return Affine(0).plus(one, factor);
  }

private:
  Affine plus(const Affine &other, acc2cuda_int factor) const {
    const auto add = [factor](acc2cuda_int &to, acc2cuda_int term) {
      to = static_cast<acc2cuda_int>(detail::Wide(to) + detail::Wide(factor) * detail::Wide(term));
    };
    Affine total = *this;
    add(total.origin, other.origin);
    for (int level = 0; level < ACC2CUDA_DEEPEST_PART; ++level)
      add(total.strides[level], other.strides[level]);
    return total;
  }
};

/// Takes down what each part touches. A subscript counts an array's innermost elements.
class Footprints {
public:
  explicit Footprints(acc2cuda_footprints &found) : found_(found) {
    found_.part_count = found_.access_count = 0;
  }

  void next_part() {
    found_.spaces[found_.part_count++] = {{0, 0, 0}, {1, 1, 1}};
    level_ = 0;
  }

  /// The part's next loop. Returns the number of its iteration.
  template <class Value> Affine loop(const Range<Value> &range) {
    acc2cuda_space &space = found_.spaces[found_.part_count - 1];
    space.firsts[level_] = static_cast<acc2cuda_int>(range[0]);
    space.trips[level_] = static_cast<acc2cuda_int>(range.count());
    Affine counter = 0;
    counter.strides[level_++] = 1;
    return counter;
  }

  template <class Data> void reads(const Data &parameter, const Affine &subscript = 0) {
    add(detail::address_of(parameter), start_of(parameter, 0), subscript, false);
  }
  template <class Data> void writes(const Data &parameter, const Affine &subscript = 0) {
    add(detail::address_of(parameter), start_of(parameter, 0), subscript, true);
  }

private:
  template <class Target> static Target *start_of(Target *pointer, int /*better*/) {
    return pointer;
  }
  template <class Object> static const Object *start_of(const Object &object, long /*worse*/) {
    return static_cast<const Object *>(detail::address_of(object));
  }

  template <class Target>
  void add(const volatile void *parameter, Target *base, const Affine &subscript, bool is_write) {
    found_.accesses[found_.access_count++] = {parameter,
                                              base,
                                              sizeof(typename detail::Innermost<Target>::Type),
                                              subscript,
                                              found_.part_count - 1,
                                              is_write};
  }

  acc2cuda_footprints &found_;
  int level_ = 0;
};

namespace detail {

template <class Parameter> struct Unpack {
  static Parameter from(void *bytes) { return *static_cast<Parameter *>(bytes); }
};
template <class Target> struct Unpack<Target &> {
  static Target &from(void *bytes) { return **static_cast<Target **>(bytes); }
};

template <class Numbers, class... Parameters> struct Describer;
template <unsigned... Numbers, class... Parameters>
struct Describer<Sequence<Numbers...>, Parameters...> {
  static void call(const void *footprints, acc2cuda_footprints *found, void **arguments) {
    Footprints parts(*found);
    static_cast<void>(arguments);
    bit_cast<void (*)(Footprints &, Parameters...)>(footprints)(
        parts, Unpack<Parameters>::from(arguments[Numbers])...);
  }
};

} // namespace detail

enum Arrangement : unsigned char {
  InOneLoop = ACC2CUDA_IN_ONE_LOOP,
  Embedded = ACC2CUDA_EMBEDDED,
  SideBySide = ACC2CUDA_SIDE_BY_SIDE
};

template <class... Parameters>
acc2cuda_part part(void (*kernel)(Parameters...), const char *parameters) {
  return {reinterpret_cast<const void *>(kernel), parameters};
}

/// An offer that lasts as long as its file is loaded.
class Fusion {
public:
  template <class... Parameters, class... Parts>
  Fusion(Arrangement arrangement, const char *name, void (*kernel)(Parameters...),
         void (*footprints)(Footprints &, Parameters...), Parts... parts)
      : offer_{detail::describe_kernel(name, kernel, nullptr),
               arrangement,
               reinterpret_cast<const void *>(footprints),
               detail::Describer<typename detail::CountUp<sizeof...(Parameters)>::Type,
                                 Parameters...>::call,
               static_cast<int>(sizeof...(Parts)),
               {parts...}} {
    acc2cuda_add_fusion(&offer_);
  }
  Fusion(const Fusion &) = delete;
  Fusion &operator=(const Fusion &) = delete;
  ~Fusion() { acc2cuda_remove_fusion(&offer_); }

private:
  acc2cuda_fusion offer_;
};

} // namespace acc2cuda

// NOLINTEND(readability-redundant-typename)

#endif // ACC2CUDA_DEVICE_FUSION_H
