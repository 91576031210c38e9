// Keeps part of an array in a block's shared memory: a window to read, or counters to add to.
//
// Both are given the bounds of the array's mapping, never touch memory outside them, and go to the
// array itself for any element that they do not hold. With empty bounds they hold nothing.

#ifndef ACC2CUDA_DEVICE_STAGING_H
#define ACC2CUDA_DEVICE_STAGING_H

#include "atomics.h"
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

/// Atomic additions to a small array of integers, which a block gathers and then makes at once. The
/// whole block must construct it, and call flush.
template <class Value, int Id> class Privatised {
public:
  ACC2CUDA_INLINE explicit Privatised(acc2cuda_bounds bounds)
      : first_(reinterpret_cast<Value *>(const_cast<char *>(bounds.begin))),
        count_(bounds.end - bounds.begin <= ACC2CUDA_GATHERED_BYTES &&
                       reinterpret_cast<acc2cuda_size>(bounds.begin) % sizeof(Value) == 0
                   ? static_cast<unsigned>((bounds.end - bounds.begin) / sizeof(Value))
                   : 0) {
    for (unsigned number = detail::thread_index<Block>(); number < count_;
         number += detail::thread_count<Block>())
      sums()[number] = 0;
    sync<Block>();
  }

  template <class Op, class Given> ACC2CUDA_INLINE void update(Value &target, Given value) const {
    const auto number = static_cast<acc2cuda_size>(&target - first_);
    if (number < count_)
      atomic<Op>(sums()[number], value);
    else
      atomic<Op>(target, value);
  }

  ACC2CUDA_INLINE void flush() const {
    sync<Block>();
    for (unsigned number = detail::thread_index<Block>(); number < count_;
         number += detail::thread_count<Block>())
      if (sums()[number] != 0)
        atomic<Add>(first_[number], sums()[number]);
  }

private:
  ACC2CUDA_INLINE static Value *sums() {
    return gang_private<Value[ACC2CUDA_GATHERED_BYTES / sizeof(Value)], Id>();
  }

  Value *first_;
  unsigned count_;
};

/// Like `atomic`, for an element of a privatised array.
template <class Op, class Value, int Id, class Given>
ACC2CUDA_INLINE void atomic_in(const Privatised<Value, Id> &array, Value &target, Given value) {
  array.template update<Op>(target, value);
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_STAGING_H
