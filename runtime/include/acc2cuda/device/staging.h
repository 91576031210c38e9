// Keeps part of an array that a kernel only reads in a block's shared memory.
//
// A cache directive's window is given the bounds of the array's mapping. It never touches memory
// outside them, and goes to the array itself for any element that it does not hold.

#ifndef ACC2CUDA_DEVICE_STAGING_H
#define ACC2CUDA_DEVICE_STAGING_H

#include "storage.h"
#include "teams.h"

namespace acc2cuda {
namespace detail {

template <class Value> ACC2CUDA_INLINE bool holds(acc2cuda_bounds bounds, const Value *element) {
  const auto *bytes = reinterpret_cast<const char *>(element);
  return bytes >= bounds.begin && bytes + sizeof(Value) <= bounds.end;
}

/// What is left of a window after some subscripts. Data is the array, or the row reached so far.
template <class Value, class Data, unsigned... Lengths> struct Window;

template <class Value, class Data, unsigned Length> struct Window<Value, Data, Length> {
  enum : unsigned { Size = Length };
  const Data *data;
  const Value *staged;
  const acc2cuda_int *start;

  ACC2CUDA_INLINE Value operator[](acc2cuda_int index) const {
    const Wide offset = Wide(index) - Wide(*start);
    return staged != nullptr && offset < Length ? staged[offset] : data[index];
  }
  ACC2CUDA_INLINE const Value *source(unsigned number) const { return data + *start + number; }
};

template <class Value, class Row, acc2cuda_size Extent, unsigned Length, unsigned Next,
          unsigned... Rest>
struct Window<Value, Row[Extent], Length, Next, Rest...> {
  using Inner = Window<Value, Row, Next, Rest...>;
  enum : unsigned { Size = Length * Inner::Size };
  const Row (*data)[Extent];
  const Value *staged;
  const acc2cuda_int *start;

  ACC2CUDA_INLINE Inner operator[](acc2cuda_int index) const {
    const Wide offset = Wide(index) - Wide(*start);
    return {data[index],
            staged != nullptr && offset < Length ? staged + offset * Inner::Size : nullptr,
            start + 1};
  }
  ACC2CUDA_INLINE const Value *source(unsigned number) const {
    return Inner{data[*start + number / Inner::Size], nullptr, start + 1}.source(number %
                                                                                 Inner::Size);
  }
};

template <class Value> struct Innermost : Is<Value> {};
template <class Row, acc2cuda_size Extent> struct Innermost<Row[Extent]> : Innermost<Row> {};

} // namespace detail

/// The cache directive: a window of an array that the kernel only reads.
template <class Data, unsigned... Lengths> struct Cached {
  using Value = typename detail::Innermost<Data>::Type;
  using Window = detail::Window<Value, Data, Lengths...>;
  const Data *data;
  const Value *staged;
  acc2cuda_int start[sizeof...(Lengths)];

  ACC2CUDA_INLINE auto operator[](acc2cuda_int index) const -> decltype(Window()[index]) {
    return Window{data, staged, start}[index];
  }
};

/// Stages the window that begins at the first thread's starts. The whole block must call it.
template <int Id, unsigned... Lengths, class Data, class... Starts>
static ACC2CUDA_INLINE Cached<Data, Lengths...> cache(const Data *data, acc2cuda_bounds bounds,
                                                      Starts... starts) {
  using Result = Cached<Data, Lengths...>;
  using Window = typename Result::Window;
  Result result = {data, nullptr, {static_cast<acc2cuda_int>(starts)...}};
  share<Block>(result.start);
  auto &staged = gang_private<typename Result::Value[Window::Size], Id>();
  const Window window = {data, nullptr, result.start};
  for (unsigned number = detail::thread_index<Block>(); number < Window::Size;
       number += detail::thread_count<Block>())
    if (detail::holds(bounds, window.source(number)))
      staged[number] = *window.source(number);
  sync<Block>();
  if (bounds.begin != bounds.end)
    result.staged = staged;
  return result;
}

/// Copies `count` elements of a table from `first` on, at most Length, to shared memory. The result
/// takes the array's own subscripts. The whole block must call it.
template <int Id, unsigned Length, class Element>
static ACC2CUDA_INLINE const Element *table(const Element *data, acc2cuda_int first,
                                            acc2cuda_int count) {
  struct Aligned {
    alignas(16) Element elements[Length];
  };
  const Element *const staged = gang_private<Aligned, Id>().elements;
  copy<Block>(staged, data + first, static_cast<acc2cuda_size>(count) * sizeof(Element));
  sync<Block>();
  return staged - first;
}

/// Gives all threads of a block the same number of iterations, so that they can meet in the loop.
/// A thread with no iteration of its own gets the last one, and is not active.
template <unsigned Axes, class Iterations> struct Lockstep {
  Iterations range;
  bool active;

  struct Iterator {
    Lockstep *owner;
    detail::Wide first;

    ACC2CUDA_INLINE bool operator!=(const Iterator & /*end*/) const {
      return first < owner->range.count();
    }
    ACC2CUDA_INLINE void operator++() { first += detail::thread_count<Axes>(); }
    ACC2CUDA_INLINE typename Iterations::Element operator*() const {
      const detail::Wide number = first + detail::thread_index<Axes & Block>();
      owner->active = number <= owner->range.last();
      return owner->range[owner->active ? static_cast<typename Iterations::Index>(number)
                                        : owner->range.last()];
    }
  };

  ACC2CUDA_INLINE Iterator begin() {
    return {this, detail::Wide(detail::thread_index<Axes & Gangs>()) *
                      detail::thread_count<Axes & Block>()};
  }
  ACC2CUDA_INLINE Iterator end() { return {this, 0}; }
};

template <unsigned Axes, class Iterations>
ACC2CUDA_INLINE Lockstep<Axes, Iterations> lockstep(const Iterations &range) {
  return {range, false};
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_STAGING_H
