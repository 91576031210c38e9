// How a launcher asks for a grid and a block. Arguments go by name, in any order but for the axes:
//
//   nest_shape(region, along(columns), along(rows, with_threads(4)), reducing())

#ifndef ACC2CUDA_DEVICE_SHAPE_H
#define ACC2CUDA_DEVICE_SHAPE_H

#include "../host/launch.h"
#include "platform.h"

namespace acc2cuda {
namespace detail {

/// What acc2cuda_nest_shape and acc2cuda_gang_shape take.
struct ShapeRequest {
  acc2cuda_axis grid_axes[3] = {acc2cuda_loop(1), acc2cuda_loop(1), acc2cuda_loop(1)};
  int axis_count = 0;
  acc2cuda_needs kernel_needs = {0, 256, 0, 0, 0, 0};
  acc2cuda_int worker_count = 1;
  acc2cuda_int lane_count = 1;
};

template <class Whole, class Field> struct Setting {
  Field Whole::*setting_field;
  Field setting_value;
};

struct ShapeFlag {
  int flag_bit;
};

struct OnlyIf {
  bool is_parallel;
};

template <class Whole, class Field>
void apply_setting(Whole &whole, Setting<Whole, Field> setting) {
  whole.*setting.setting_field = setting.setting_value;
}

inline void apply_setting(acc2cuda_axis &axis, OnlyIf condition) {
  if (!condition.is_parallel)
    axis = acc2cuda_loop(1);
}

inline void apply_setting(ShapeRequest &request, OnlyIf condition) {
  if (!condition.is_parallel)
    request.worker_count = request.lane_count = 1;
}

inline void apply_setting(ShapeRequest &request, acc2cuda_axis axis) {
  request.grid_axes[request.axis_count++] = axis;
}

inline void apply_setting(ShapeRequest &request, ShapeFlag flag) {
  request.kernel_needs.flags |= flag.flag_bit;
}

template <class Field>
void apply_setting(ShapeRequest &request, Setting<acc2cuda_needs, Field> setting) {
  apply_setting(request.kernel_needs, setting);
}

template <class Whole, class... Settings> Whole with_settings(Whole whole, Settings... settings) {
  const int in_order[] = {0, (detail::apply_setting(whole, settings), 0)...};
  static_cast<void>(in_order);
  return whole;
}

using AxisSetting = Setting<acc2cuda_axis, acc2cuda_int>;
using TeamSetting = Setting<ShapeRequest, acc2cuda_int>;
using MemorySetting = Setting<acc2cuda_needs, acc2cuda_size>;

} // namespace detail

/// The next axis of the grid, x first, for a loop with about that many iterations.
template <class... Settings> acc2cuda_axis along(acc2cuda_int count, Settings... settings) {
  return detail::with_settings(acc2cuda_loop(count), settings...);
}

// For an axis.

inline detail::AxisSetting with_blocks(acc2cuda_int count) {
  return {&acc2cuda_axis::blocks, count};
}
inline detail::AxisSetting with_threads(acc2cuda_int count) {
  return {&acc2cuda_axis::threads, count};
}

/// Of a gang_shape: the iterations that one gang takes at a time.
inline detail::AxisSetting per_gang(acc2cuda_int count) { return with_threads(count); }
/// It comes last. Unless the condition holds, an axis or a gang gets one thread.
inline detail::OnlyIf only_if(bool condition) { return {condition}; }

// For a shape. acc2cuda_needs says what they mean.

inline detail::TeamSetting with_workers(acc2cuda_int count) {
  return {&detail::ShapeRequest::worker_count, count};
}
inline detail::TeamSetting with_lanes(acc2cuda_int count) {
  return {&detail::ShapeRequest::lane_count, count};
}
inline detail::Setting<acc2cuda_needs, int> thread_limit(int count) {
  return {&acc2cuda_needs::max_threads, count};
}
inline detail::MemorySetting gang_bytes(acc2cuda_size count) {
  return {&acc2cuda_needs::bytes_per_gang, count};
}
inline detail::MemorySetting thread_bytes(acc2cuda_size count) {
  return {&acc2cuda_needs::bytes_per_thread, count};
}
inline detail::Setting<acc2cuda_needs, unsigned> shared_bytes(unsigned count) {
  return {&acc2cuda_needs::shared_bytes, count};
}
inline detail::Setting<acc2cuda_needs, int> with_turns(int count) {
  return {&acc2cuda_needs::turns, count};
}
inline detail::ShapeFlag reducing() { return {ACC2CUDA_REDUCES}; }
inline detail::ShapeFlag covering() { return {ACC2CUDA_COVERS}; }
inline detail::ShapeFlag synchronising() { return {ACC2CUDA_SYNCHRONISES}; }
inline detail::ShapeFlag calling_routines() { return {ACC2CUDA_CALLS_ROUTINES}; }
inline detail::ShapeFlag exact_lanes() { return {ACC2CUDA_ASKS_INDEX | ACC2CUDA_ANY_LANES}; }
inline detail::ShapeFlag asking_index() { return {ACC2CUDA_ASKS_INDEX}; }

template <class... Settings>
acc2cuda_shape nest_shape(acc2cuda_region *region, Settings... settings) {
  const auto asked = detail::with_settings(detail::ShapeRequest(), settings...);
  return acc2cuda_nest_shape(region, asked.kernel_needs, 3, asked.grid_axes[0], asked.grid_axes[1],
                             asked.grid_axes[2]);
}

template <class... Settings>
acc2cuda_shape gang_shape(acc2cuda_region *region, Settings... settings) {
  const auto asked = detail::with_settings(detail::ShapeRequest(), settings...);
  return acc2cuda_gang_shape(region, asked.kernel_needs, asked.worker_count, asked.lane_count, 3,
                             asked.grid_axes[0], asked.grid_axes[1], asked.grid_axes[2]);
}

/// The first axis is for the outputs, and the second for the terms of each.
template <unsigned Lanes, class... Settings>
acc2cuda_shape segmented_shape(acc2cuda_region *region, Settings... settings) {
  const auto asked = detail::with_settings(detail::ShapeRequest(), settings...);
  return acc2cuda_segmented_shape(region, asked.kernel_needs, Lanes == Vector,
                                  asked.grid_axes[0].trips, asked.grid_axes[1].trips);
}

/// The launches of a segmented reduction, as a range. It is its own iterator and element.
struct Phases {
  acc2cuda_shape shape;
  acc2cuda_phase now;
  int loop_count;
  int launch_count;

  Phases begin() const { return *this; }
  Phases end() const { return *this; }
  Phases operator*() const { return *this; }
  bool operator!=(const Phases & /*end*/) const { return now.number < launch_count; }
  void operator++() {
    // What follows the last loop is not shared among blocks.
    if (++now.number == loop_count)
      shape.grid[1] = 1;
  }
};

/// For a kernel with that many inner loops and numbers that they reduce into, and perhaps more code
/// after the last.
template <unsigned Lanes>
Phases phases(acc2cuda_region *region, acc2cuda_shape shape, int loop_count, int variable_count,
              bool has_tail) {
  const unsigned parts = shape.grid[1];
  if (parts == 1)
    return {shape, {0, 1, nullptr}, loop_count, 1};
  const acc2cuda_size outputs = shape.block[Lanes == Vector ? 1 : 0];
  void *const partials = acc2cuda_phase_partials(
      region, shape, outputs * sizeof(detail::Wide) * static_cast<unsigned>(variable_count));
  return {shape, {0, parts, partials}, loop_count, loop_count + (has_tail ? 1 : 0)};
}

/// The `byte_count` bytes that lie `offset` past a device address.
inline acc2cuda_bounds bytes_at(const void *address, acc2cuda_int offset, acc2cuda_int byte_count) {
  const char *const first = static_cast<const char *>(address) + offset;
  return {first, first + (byte_count > 0 ? byte_count : 0)};
}

/// For reductions that take that many bytes in all, in that many scalars and arrays.
inline acc2cuda_workspace workspace_for(acc2cuda_region *region, acc2cuda_shape shape,
                                        acc2cuda_size byte_count, acc2cuda_size part_count = 1) {
  return acc2cuda_reduction_workspace(region, shape, byte_count + 16 * part_count);
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_SHAPE_H
