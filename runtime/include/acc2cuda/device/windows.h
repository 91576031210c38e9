// Runs a loop that slides a window along an array, as a FIR filter's does, for a tile of outputs.
//
// The block copies the tile's stretch of the array to shared memory. For the loop, each thread has
// a run of neighbouring outputs, so that 17 elements in its registers serve 9 steps of 9 outputs.
// Before and after it, neighbouring threads have neighbouring outputs, which suits global memory.

#ifndef ACC2CUDA_DEVICE_WINDOWS_H
#define ACC2CUDA_DEVICE_WINDOWS_H

#include "tiles.h"

namespace acc2cuda {

/// Whether a later step reads what a later output read, as in x[i + k], or an earlier one.
enum Direction : bool { Forward, Backward };

namespace detail {

enum : unsigned {
  LineThreads = ACC2CUDA_LINE_THREADS,
  LineRun = ACC2CUDA_LINE_RUN,
  /// A window has one more cell for each thread, which is room for this many steps.
  WindowSteps = LineThreads / LineRun * LineRun
};

ACC2CUDA_INLINE unsigned at_most(unsigned value, unsigned most) {
  return value < most ? value : most;
}

ACC2CUDA_INLINE unsigned start_of_run() { return coordinate(Vector) * LineRun; }

template <class Value, Direction Slides, class Side, class Load> class SlidingWindow {
public:
  ACC2CUDA_INLINE SlidingWindow(const Side &side, Load load) : side_(side), load_(load) {}

  ACC2CUDA_INLINE void take_memory(char *&memory) {
    cells_ = reinterpret_cast<Value *>(memory);
    memory += LineThreads * (LineRun + 1) * sizeof(Value);
  }

  /// Each cell gets an element that some output reads in some of these steps.
  template <class Steps>
  ACC2CUDA_INLINE void fill(const Steps &steps, typename Steps::Index first,
                            unsigned last_step) const {
    const unsigned last = side_.last_offset();
    const unsigned lowest = cell_of(0, Slides == Forward ? 0 : last_step);
    Value values[LineRun + 1];
    ACC2CUDA_UNROLL
    for (unsigned turn = 0; turn <= LineRun; ++turn) {
      const unsigned cell = coordinate(Vector) + turn * LineThreads;
      const unsigned along = at_most(cell - at_most(cell, lowest), last + last_step);
      const unsigned offset = at_most(along, last);
      const unsigned step = Slides == Forward ? along - offset : last_step - (along - offset);
      values[turn] = load_(side_.at(offset), steps[first + step]);
    }
    ACC2CUDA_UNROLL
    for (unsigned turn = 0; turn <= LineRun; ++turn)
      cells_[coordinate(Vector) + turn * LineThreads] = values[turn];
  }

  /// Brings the elements for a run's worth of steps into registers.
  ACC2CUDA_INLINE void hold(unsigned step) {
    const unsigned from = cell_of(start_of_run(), Slides == Forward ? step : step + LineRun - 1);
    ACC2CUDA_UNROLL
    for (unsigned at = 0; at < 2 * LineRun - 1; ++at)
      held_[at] = cells_[from + at];
  }
  ACC2CUDA_INLINE void select(unsigned held_step) {
    shift_ = Slides == Forward ? held_step : LineRun - 1 - held_step;
  }

  /// The same for one step, in a run that repeats the loop's last output.
  ACC2CUDA_INLINE void select_ragged(unsigned step) {
    ACC2CUDA_UNROLL
    for (unsigned at = 0; at < LineRun; ++at)
      held_[at] = cells_[cell_of(at_most(start_of_run() + at, side_.last_offset()), step)];
    shift_ = 0;
  }

  ACC2CUDA_INLINE Value operator[](unsigned output) const { return held_[shift_ + output]; }

private:
  ACC2CUDA_INLINE static unsigned cell_of(unsigned offset, unsigned step) {
    return offset + (Slides == Forward ? step : WindowSteps - 1 - step);
  }

  Side side_;
  Load load_;
  Value *cells_;
  Value held_[2 * LineRun - 1];
  unsigned shift_;
};

template <bool IntoRuns, class Value> ACC2CUDA_INLINE void exchange(Value (&values)[LineRun]) {
  Value *const cells = reinterpret_cast<Value *>(dynamic_shared_memory());
  const auto place = [](bool in_run, unsigned output) {
    return in_run ? start_of_run() + output : coordinate(Vector) + output * LineThreads;
  };
  block_barrier();
  ACC2CUDA_UNROLL
  for (unsigned output = 0; output < LineRun; ++output)
    cells[place(!IntoRuns, output)] = values[output];
  block_barrier();
  ACC2CUDA_UNROLL
  for (unsigned output = 0; output < LineRun; ++output)
    values[output] = cells[place(IntoRuns, output)];
}

} // namespace detail

/// The layout of a tile of one loop. A run's odd length keeps a warp out of bank conflicts.
struct Line : detail::Places<detail::LineThreads * detail::LineRun, detail::LineRun, 1,
                             detail::LineThreads> {
  ACC2CUDA_INLINE static unsigned first(unsigned thread) { return thread; }
  ACC2CUDA_INLINE static unsigned place_of(unsigned output) { return output; }
};

/// The index of an output in this thread's run.
template <class Side>
ACC2CUDA_INLINE typename Side::Element in_run(const Side &side, unsigned output) {
  return side.at(detail::start_of_run() + output);
}

/// Hands each output's value to the thread whose run it is in, and back. The whole block must call.
template <class Value> ACC2CUDA_INLINE void into_runs(Value (&values)[detail::LineRun]) {
  detail::exchange<true>(values);
}
template <class Value> ACC2CUDA_INLINE void out_of_runs(Value (&values)[detail::LineRun]) {
  detail::exchange<false>(values);
}

/// An operand whose element is `load(index, step)`, and depends only on the sum or the difference
/// of the two. Within slide, `[output]` gives the step's element.
template <Direction Slides, class Side, class Load>
ACC2CUDA_INLINE auto window(const Side &side, Load load)
    -> detail::SlidingWindow<decltype(load(side[0], 0)), Slides, Side, Load> {
  return {side, load};
}

/// Calls `body` with each of the steps in order. The whole block must call it.
template <class Side, class Steps, class Body, class... Windows>
ACC2CUDA_INLINE void slide(const Side &side, const Steps &steps, Body body, Windows &...windows) {
  using detail::InOrder;
  using detail::LineRun;
  using detail::WindowSteps;
  if (steps.empty())
    return;
  char *memory = detail::dynamic_shared_memory();
  InOrder{(windows.take_memory(memory), 0)...};
  ACC2CUDA_NO_UNROLL
  for (typename Steps::Index batch = 0; batch <= steps.last() / WindowSteps; ++batch) {
    const typename Steps::Index first = batch * WindowSteps;
    const unsigned last = steps.last() - first < WindowSteps
                              ? static_cast<unsigned>(steps.last() - first)
                              : WindowSteps - 1;
    detail::block_barrier();
    InOrder{(windows.fill(steps, first, last), 0)...};
    detail::block_barrier();
    if (detail::start_of_run() + LineRun - 1 <= side.last_offset()) {
      ACC2CUDA_NO_UNROLL
      for (unsigned step = 0; step <= last; step += LineRun) {
        InOrder{(windows.hold(step), 0)...};
        ACC2CUDA_UNROLL
        for (unsigned held = 0; held < LineRun; ++held) {
          InOrder{(windows.select(held), 0)...};
          if (step + held <= last)
            body(steps[first + step + held]);
        }
      }
    } else if (detail::start_of_run() <= side.last_offset()) {
      ACC2CUDA_NO_UNROLL
      for (unsigned step = 0; step <= last; ++step) {
        InOrder{(windows.select_ragged(step), 0)...};
        body(steps[first + step]);
      }
    }
  }
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_WINDOWS_H
