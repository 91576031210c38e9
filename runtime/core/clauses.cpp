// The calls that generated code makes for the items of data clauses.

#include "core/attach.h"
#include "core/data.h"
#include "core/transfer.h"

#include <cstdarg>

namespace acc2cuda::runtime {
namespace {

/// Runs one item's actions under the device's lock, and sees their work started.
template <typename Act> void perform(acc2cuda_region *handle, Act act) {
  if (!handle->on_device)
    return;
  Region &region = *handle->state;
  const bool opensBlock =
      region.construct == acc_construct_data || region.construct == acc_construct_declare;
  if (region.items.empty() && (opensBlock || region.computes())) {
    region.entryEvent.finish();
    region.entryEvent.start({.type = acc_ev_enter_data_start, .implicit = !opensBlock});
  }
  {
    const std::scoped_lock lock(region.device->mutex);
    act(region);
    applyPatches(region);
  }
  // The block's host code may come next, and change what an upload has yet to read.
  if (opensBlock && region.inFlight && region.synchronous())
    region.wait();
}

/// Calls `act(Region &, const Piece &)` for the pieces of an item.
template <typename Act>
void performOnPieces(acc2cuda_region *handle, const char *name, const volatile void *base,
                     const volatile void *pointer, int rank, va_list arguments, Act act) {
  perform(handle, [&](Region &region) {
    std::array<acc2cuda_dimension, 16>
        storage; // NOLINT(*-member-init): filled as far as it is read
    if (static_cast<size_t>(rank) > storage.size())
      fail(acc_error_invalid_data_section,
           format("'%s' has more than %zu dimensions", name, storage.size()));
    const std::span dimensions = std::span(storage).first(static_cast<size_t>(rank));
    for (acc2cuda_dimension &dimension : dimensions)
      dimension = va_arg(arguments, acc2cuda_dimension);
    forEachPiece(name, addressOf(base), addressOf(pointer), dimensions,
                 [&](const Piece &piece) { act(region, piece); });
  });
}

/// Only the outermost pointer of an item can be a vector.
int actionFor(const Piece &piece, int action) {
  return piece.isRow ? action & ~ACC2CUDA_VECTOR : action;
}

} // namespace
} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

void acc2cuda_map(acc2cuda_region *region, int action, const char *name, const volatile void *base,
                  const volatile void *pointer, int rank, ...) {
  va_list dimensions;
  va_start(dimensions, rank);
  performOnPieces(region, name, base, pointer, rank, dimensions,
                  [&](Region &state, const Piece &piece) {
                    enterPiece(state, Lifetime::Structured, actionFor(piece, action), name, piece);
                  });
  va_end(dimensions);
}

void acc2cuda_enter(acc2cuda_region *region, int action, const char *name,
                    const volatile void *base, const volatile void *pointer, int rank, ...) {
  va_list dimensions;
  va_start(dimensions, rank);
  performOnPieces(region, name, base, pointer, rank, dimensions,
                  [&](Region &state, const Piece &piece) {
                    enterPiece(state, Lifetime::Dynamic, actionFor(piece, action), name, piece);
                  });
  va_end(dimensions);
}

void acc2cuda_exit(acc2cuda_region *region, int action, const char *name, const volatile void *base,
                   const volatile void *pointer, int rank, ...) {
  va_list dimensions;
  va_start(dimensions, rank);
  performOnPieces(region, name, base, pointer, rank, dimensions,
                  [&](Region &state, const Piece &piece) {
                    exitPiece(state, actionFor(piece, action), name, piece);
                  });
  va_end(dimensions);
}

void acc2cuda_update(acc2cuda_region *region, int action, const char *name,
                     const volatile void *base, const volatile void *pointer, int rank, ...) {
  va_list dimensions;
  va_start(dimensions, rank);
  performOnPieces(
      region, name, base, pointer, rank, dimensions,
      [&](Region &state, const Piece &piece) { updatePiece(state, action, name, piece); });
  va_end(dimensions);
}

acc2cuda_dimension acc2cuda_hull(int count, ...) {
  acc2cuda_dimension hull = {};
  va_list parts;
  va_start(parts, count);
  for (int i = 0; i < count; ++i) {
    const acc2cuda_dimension part = va_arg(parts, acc2cuda_dimension);
    if (hull.length == 0) {
      hull = part;
    } else if (part.length != 0) {
      const acc2cuda_int end = std::max(hull.start + hull.length, part.start + part.length);
      hull.start = std::min(hull.start, part.start);
      hull.length = end - hull.start;
    }
  }
  va_end(parts);
  return hull;
}

void acc2cuda_members_of(acc2cuda_region *region, const volatile void *object,
                         acc2cuda_size bytes) {
  if (region->on_device)
    region->state->structs.push_back(rangeOf(object, bytes));
}

void acc2cuda_map_attach(acc2cuda_region *region, const char *name, const volatile void *pointer) {
  perform(region, [&](Region &state) {
    if (attachToPointee(state, 0, addressOf(pointer)))
      state.items.push_back({.name = name, .pointer = addressOf(pointer)});
  });
}

void acc2cuda_enter_attach(acc2cuda_region *region, const char * /*name*/,
                           const volatile void *pointer) {
  perform(region, [&](Region &state) { attachToPointee(state, 0, addressOf(pointer)); });
}

void acc2cuda_exit_detach(acc2cuda_region *region, int action, const char *name,
                          const volatile void *pointer) {
  perform(region, [&](Region &state) {
    state.items.push_back({.name = name, .action = action, .pointer = addressOf(pointer)});
  });
}
