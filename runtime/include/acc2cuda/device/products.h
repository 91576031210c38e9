// Runs the loop that a tile's outputs share, as a matrix product's do, on panels in shared memory.
//
// A panel holds an operand's elements for one side of the tile and 16 steps of the loop. Three are
// in turn being used and being copied in.

#ifndef ACC2CUDA_DEVICE_PRODUCTS_H
#define ACC2CUDA_DEVICE_PRODUCTS_H

#include "tiles.h"

namespace acc2cuda {

/// Which neighbours of a panel's element lie next to it in its array.
enum Contiguous : bool { InSteps, InOutputs };

namespace detail {

enum : unsigned { PanelDepth = ACC2CUDA_PANEL_DEPTH, PanelStages = ACC2CUDA_PANEL_STAGES };

// A copy to shared memory may be under way until the thread awaits the batch that it is in. One
// that is not wanted stores zero.
#if defined(ACC2CUDA_ARCH) && ACC2CUDA_ARCH >= 800
template <class Value>
ACC2CUDA_INLINE void start_copy(Value *shared, const Value *from, bool wanted) {
  constexpr unsigned bytes = sizeof(Value) < 4 ? 4 : sizeof(Value);
  if (sizeof(Value) >= 4 && __isGlobal(from))
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;"
                 :
                 : "r"(static_cast<unsigned>(__cvta_generic_to_shared(shared))),
                   "l"(__cvta_generic_to_global(from)), "n"(bytes), "r"(wanted ? bytes : 0));
  else
    *shared = wanted ? *from : Value();
}
ACC2CUDA_INLINE void end_batch() { asm volatile("cp.async.commit_group;" ::: "memory"); }
template <int Left> ACC2CUDA_INLINE void await_batches() {
  asm volatile("cp.async.wait_group %0;" : : "n"(Left) : "memory");
}
#else
template <class Value>
ACC2CUDA_INLINE void start_copy(Value *shared, const Value *from, bool wanted) {
  *shared = wanted ? *from : Value();
}
ACC2CUDA_INLINE void end_batch() {}
template <int Left> ACC2CUDA_INLINE void await_batches() {}
#endif

template <class Pointer> using Pointee = Plain<decltype(*some<Pointer>())>;

/// What one load from shared memory brings.
template <class Value, unsigned Length> struct __attribute__((may_alias)) Packet {
  alignas(Length * sizeof(Value) < 16 ? Length * sizeof(Value) : 16) Value values[Length];
};

/// The panels of one operand. In shared memory, elements lie next to each other as Stored says.
template <class Value, Contiguous Source, Contiguous Stored, class Side, class Locate>
class Panels {
public:
  using Layout = typename Side::Layout;

  enum : unsigned {
    // The padding keeps a warp out of bank conflicts.
    Pitch = Stored == InSteps ? PanelDepth + 4 : Layout::side + (sizeof(Value) < 4 ? 16 : 4),
    Cells = Pitch * (Stored == InSteps ? unsigned(Layout::side) : unsigned(PanelDepth)),
    Bytes = Cells * sizeof(Value) * PanelStages
  };

  ACC2CUDA_INLINE Panels(const Side &side, Locate locate) : side_(side), locate_(locate) {}

  ACC2CUDA_INLINE void take_memory(char *&memory) {
    cells_ = reinterpret_cast<Value *>(memory);
    memory += Bytes;
  }

  /// Starts to copy in one of Parts of a panel. Steps past the loop's end become zero.
  template <unsigned Parts, class Steps>
  ACC2CUDA_INLINE void fill(unsigned stage, const Steps &steps, typename Steps::Index panel,
                            unsigned part) const {
    constexpr unsigned turns = Layout::side * PanelDepth / TileThreads;
    constexpr unsigned width = Source == InSteps ? unsigned(PanelDepth) : unsigned(Layout::side);
    const bool exists = panel <= steps.last() / PanelDepth;
    const auto first = exists ? panel * PanelDepth : 0;
    const unsigned last = steps.last() - first < PanelDepth
                              ? static_cast<unsigned>(steps.last() - first)
                              : PanelDepth - 1;
    ACC2CUDA_UNROLL
    for (unsigned turn = 0; turn < turns; ++turn) {
      const unsigned along = coordinate(Vector) % width;
      const unsigned across = coordinate(Vector) / width + turn * (TileThreads / width);
      const unsigned step = Source == InSteps ? along : across;
      const unsigned offset = Source == InSteps ? across : along;
      if (turn * Parts / turns == part)
        detail::start_copy<Value>(
            &cell(stage, step, offset),
            locate_(side_.at(offset), steps[first + (step < last ? step : last)]),
            exists && step <= last);
    }
  }

  ACC2CUDA_INLINE Value &cell(unsigned stage, unsigned step, unsigned offset) const {
    return cells_[stage * Cells +
                  (Stored == InSteps ? offset * Pitch + step : step * Pitch + offset)];
  }

  /// Brings a step's elements for the thread's outputs into registers.
  ACC2CUDA_INLINE void select(unsigned stage, unsigned step) {
    constexpr unsigned run = Layout::run;
    using Run = Packet<Value, run>;
    ACC2CUDA_UNROLL
    for (unsigned place = 0; place < Layout::size; place += run) {
      const unsigned offset = Layout::first(coordinate(Vector)) + Layout::from_first(place);
      const Run loaded = *static_cast<const Run *>(address_of(cell(stage, step, offset)));
      ACC2CUDA_UNROLL
      for (unsigned at = 0; at < run; ++at)
        selected_[place + at] = loaded.values[at];
    }
  }

  ACC2CUDA_INLINE Value operator[](unsigned output) const {
    return selected_[Layout::place_of(output)];
  }

private:
  Side side_;
  Locate locate_;
  Value *cells_;
  Value selected_[Layout::size];
};

/// Calls `use(stage, panel)` for each panel in turn, once the block has it. Between its steps,
/// which hides their cost, that calls `refill` for each part of a later panel.
template <class Steps, class Use, class... Operands>
ACC2CUDA_INLINE void for_each_panel(const Steps &steps, Use use, Operands &...operands) {
  if (steps.empty())
    return;
  char *memory = dynamic_shared_memory();
  InOrder{(operands.take_memory(memory), 0)...};
  ACC2CUDA_NO_UNROLL
  for (unsigned stage = 0; stage < PanelStages - 1; ++stage) {
    InOrder{(operands.template fill<1>(stage, steps, stage, 0), 0)...};
    end_batch();
  }
  unsigned stage = 0;
  ACC2CUDA_NO_UNROLL
  for (typename Steps::Index panel = 0; panel <= steps.last() / PanelDepth; ++panel) {
    await_batches<PanelStages - 2>();
    block_barrier();
    use(stage, panel);
    end_batch();
    stage = stage == PanelStages - 1 ? 0 : stage + 1;
  }
  await_batches<0>();
  block_barrier();
}

template <unsigned Parts, class Steps, class... Operands>
ACC2CUDA_INLINE void refill(const Steps &steps, unsigned stage, typename Steps::Index panel,
                            unsigned part, Operands &...operands) {
  const unsigned spare = (stage == 0 ? unsigned(PanelStages) : stage) - 1;
  InOrder{(operands.template fill<Parts>(spare, steps, panel + PanelStages - 1, part), 0)...};
}

template <class Steps, class Body, class... Operands>
ACC2CUDA_INLINE void run_steps(const Steps &steps, Body &body, unsigned stage,
                               typename Steps::Index panel, Operands &...operands) {
  const auto first = panel * PanelDepth;
  if (steps.last() - first >= PanelDepth - 1) {
    ACC2CUDA_UNROLL
    for (unsigned step = 0; step < PanelDepth; ++step) {
      InOrder{(operands.select(stage, step), 0)...};
      detail::refill<PanelDepth>(steps, stage, panel, step, operands...);
      body(steps[first + step]);
    }
    return;
  }
  ACC2CUDA_NO_UNROLL
  for (unsigned step = 0; step <= steps.last() - first; ++step) {
    InOrder{(operands.select(stage, step), 0)...};
    body(steps[first + step]);
  }
}

/// Adds four steps' products to a thread's sums.
template <unsigned Size, class Left, class Right>
ACC2CUDA_INLINE void multiply_four(double *sums, const Left &left, const Right &right,
                                   unsigned stage, unsigned first) {
  const unsigned thread = coordinate(Vector);
  const unsigned row = MatrixRows<Size>::first(thread);
#if defined(ACC2CUDA_ARCH) && ACC2CUDA_ARCH >= 800
  const unsigned column = MatrixColumns<Size>::first(thread) - thread % 4 * 2 + thread % 32 / 4;
  double of_rows[Size];
  double of_columns[Size / 2];
  ACC2CUDA_UNROLL
  for (unsigned at = 0; at < Size; ++at)
    of_rows[at] = left.cell(stage, first + thread % 4, row + 8 * at);
  ACC2CUDA_UNROLL
  for (unsigned at = 0; at < Size / 2; ++at)
    of_columns[at] = right.cell(stage, first + thread % 4, column + 8 * at);
  ACC2CUDA_UNROLL
  for (unsigned y = 0; y < Size; y += 2) {
    ACC2CUDA_UNROLL
    for (unsigned x = 0; x < Size / 2; ++x) {
      double *const upper = sums + y * Size + 2 * x;
      double *const lower = upper + Size;
#if ACC2CUDA_ARCH >= 900
      asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
          "{%0,%1,%2,%3};"
          : "+d"(upper[0]), "+d"(upper[1]), "+d"(lower[0]), "+d"(lower[1])
          : "d"(of_rows[y]), "d"(of_rows[y + 1]), "d"(of_columns[x]));
#else
      asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%4}, {%6}, {%0,%1};\n"
          "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2,%3}, {%5}, {%6}, {%2,%3};"
          : "+d"(upper[0]), "+d"(upper[1]), "+d"(lower[0]), "+d"(lower[1])
          : "d"(of_rows[y]), "d"(of_rows[y + 1]), "d"(of_columns[x]));
#endif
    }
  }
#else
  const unsigned column = MatrixColumns<Size>::first(thread);
  for (unsigned step = first; step < first + 4; ++step) {
    ACC2CUDA_UNROLL
    for (unsigned output = 0; output < Size * Size; ++output)
      sums[output] +=
          left.cell(stage, step, row + MatrixRows<Size>::from_first(output / Size)) *
          right.cell(stage, step, column + MatrixColumns<Size>::from_first(output % Size));
  }
#endif
}

template <class Layout> struct IsForMatrixUnits : No {};
template <unsigned Size> struct IsForMatrixUnits<MatrixRows<Size>> : Yes {};
template <unsigned Size> struct IsForMatrixUnits<MatrixColumns<Size>> : Yes {};

} // namespace detail

/// An operand whose element for an output on that side of the tile, and a step, is at
/// `locate(index, step)`. Within for_each_step, `[output]` gives the step's element.
template <Contiguous Source, class Side, class Locate>
ACC2CUDA_INLINE auto panels(const Side &side, Locate locate)
    -> detail::Panels<detail::Pointee<decltype(locate(side[0], 0))>, Source,
                      detail::IsForMatrixUnits<typename Side::Layout>::value ? Source : InOutputs,
                      Side, Locate> {
  return {side, locate};
}

/// Calls `body` with each of the steps in order. The whole block must call it.
template <class Steps, class Body, class... Operands>
ACC2CUDA_INLINE void for_each_step(const Steps &steps, Body body, Operands &...operands) {
  const auto use = [&](unsigned stage, typename Steps::Index panel) {
    detail::run_steps(steps, body, stage, panel, operands...);
  };
  detail::for_each_panel(steps, use, operands...);
}

/// Adds to each sum the products of its row's and its column's elements, in some order, on the
/// matrix units where the device has them. The whole block must call it.
template <class Steps, class Left, class Right>
ACC2CUDA_INLINE void add_products(double *sums, const Steps &steps, Left &rows, Right &columns) {
  const auto use = [&](unsigned stage, typename Steps::Index panel) {
    ACC2CUDA_UNROLL
    for (unsigned part = 0; part < detail::PanelDepth / 4; ++part) {
      detail::multiply_four<Left::Layout::size>(sums, rows, columns, stage, 4 * part);
      detail::refill<detail::PanelDepth / 4>(steps, stage, panel, part, rows, columns);
    }
  };
  detail::for_each_panel(steps, use, rows, columns);
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_PRODUCTS_H
