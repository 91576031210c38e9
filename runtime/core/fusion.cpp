// Keeps the fused kernels that files offer, and checks whether one can stand in for some launches.

#include "core/fusion.h"

#include "core/footprints.h"

#include <map>
#include <mutex>
#include <optional>
#include <ranges>
#include <string_view>

namespace acc2cuda::runtime {
namespace {

struct Offer {
  const acc2cuda_fusion *fusion;
  /// For each part, the fused kernel's parameter that each of its own is.
  std::vector<std::vector<size_t>> parameters;
  /// For blocks of this many threads: its own share of a multiprocessor, and the least that will
  /// do.
  unsigned measuredThreads = 0;
  double occupancy = 0;
  double neededOccupancy = 0;

  size_t size() const { return parameters.size(); }
  bool embeds() const { return fusion->arrangement == ACC2CUDA_EMBEDDED; }

  /// As far as both go.
  bool matches(LaunchSequence launches) const {
    for (size_t i = 0; i < std::min(size(), launches.size()); ++i)
      if (launches[i]->kernel().function != fusion->parts[i].function)
        return false;
    return true;
  }
};

struct Offers {
  std::mutex mutex;
  /// By their first parts, the longest first.
  std::map<const void *, std::vector<Offer>> all;
  std::vector<void *> arguments;

  std::span<Offer> startingWith(const SavedLaunch &launch) {
    const auto found = all.find(launch.kernel().function);
    return found != all.end() ? found->second : std::span<Offer>();
  }
};

Offers &offers() {
  static Offers &instance = *new Offers;
  return instance;
}

Offer readOffer(const acc2cuda_fusion &fusion) {
  Offer offer = {&fusion};
  std::map<std::string_view, size_t> numbers;
  for (const acc2cuda_part &part : std::span(fusion.parts, fusion.part_count)) {
    std::vector<size_t> &own = offer.parameters.emplace_back();
    for (const auto name :
         std::views::split(std::string_view(part.parameters), std::string_view(", ")))
      own.push_back(numbers.try_emplace({name.begin(), name.end()}, numbers.size()).first->second);
  }
  return offer;
}

/// False if two parts differ on one of them.
bool gatherArguments(const Offer &offer, LaunchSequence parts, std::vector<void *> &arguments) {
  arguments.assign(static_cast<size_t>(offer.fusion->kernel.argument_count), nullptr);
  for (size_t part = 0; part < parts.size(); ++part) {
    const acc2cuda_kernel &kernel = parts[part]->kernel();
    for (size_t i = 0; i < offer.parameters[part].size(); ++i) {
      const void *earlier =
          std::exchange(arguments[offer.parameters[part][i]], kernel.arguments[i]);
      if (earlier && std::memcmp(earlier, kernel.arguments[i], kernel.sizes[i]) != 0)
        return false;
    }
  }
  return true;
}

uint64_t threadsAlong(const acc2cuda_shape &shape, size_t axis) {
  return uint64_t{shape.grid[axis]} * shape.block[axis];
}

std::optional<acc2cuda_shape> shapeFor(const Offer &offer, LaunchSequence parts,
                                       const Properties &device) {
  // The last part's workspace is for its own grid.
  acc2cuda_shape shape = parts.back()->shape();
  // One thread along an axis may be what keeps a part's loop in order.
  for (const SavedLaunch *part : parts.subspan(offer.embeds() ? 1 : 0))
    for (size_t axis = 0; axis < 3; ++axis)
      if ((threadsAlong(part->shape(), axis) == 1) != (threadsAlong(shape, axis) == 1))
        return std::nullopt;
  if (offer.fusion->arrangement != ACC2CUDA_SIDE_BY_SIDE)
    return shape;
  for (const SavedLaunch *part : parts)
    for (size_t axis = 0; axis < 2; ++axis) {
      const uint64_t threads = threadsAlong(part->shape(), axis);
      // Larger parts fill the device by themselves.
      if (threads > device.threads())
        return std::nullopt;
      shape.grid[axis] =
          std::max<unsigned>(shape.grid[axis], ((threads - 1) / shape.block[axis]) + 1);
    }
  shape.grid[2] = static_cast<unsigned>(parts.size());
  constexpr unsigned mostRowsOfBlocks = 65535;
  const bool isSmall = threadsAlong(shape, 0) * threadsAlong(shape, 1) <= device.threads() &&
                       shape.grid[1] <= mostRowsOfBlocks;
  return isSmall ? std::optional(shape) : std::nullopt;
}

/// Half of a multiprocessor's threads are enough to hide the memory's latency. A grid that was
/// meant to be resident all at once is made so again.
bool keepsOccupancy(Offer &offer, Backend &backend, const Properties &device,
                    acc2cuda_shape &shape) {
  const unsigned threads = shape.block[0] * shape.block[1] * shape.block[2];
  if (std::exchange(offer.measuredThreads, threads) != threads) {
    offer.occupancy = backend.resources(offer.fusion->kernel.function, threads).occupancy;
    offer.neededOccupancy = 0.5;
    for (const acc2cuda_part &part : std::span(offer.fusion->parts, offer.size()))
      offer.neededOccupancy =
          std::min(offer.neededOccupancy, backend.resources(part.function, threads).occupancy);
  }
  if (offer.occupancy > 0 && threadsAlong(shape, 0) == device.threads())
    shape.grid[0] = std::max(static_cast<unsigned>(shape.grid[0] * offer.occupancy), 1U);
  return offer.occupancy >= offer.neededOccupancy;
}

/// Whether each of a nest's loops has an axis with several threads, and so need not run in order.
bool isParallel(const acc2cuda_embedding &embedding, const acc2cuda_shape &shape) {
  const auto isShared = [&](size_t axis) { return threadsAlong(shape, axis) > 1; };
  const auto isLoop = [](acc2cuda_int stride) { return stride != 0; };
  return std::ranges::count_if(std::views::iota(size_t{0}, size_t{3}), isShared) ==
         std::ranges::count_if(embedding.subscript.strides, isLoop);
}

/// Gives the kernel the embedding, if it takes one.
bool isLegal(const Offer &offer, const SavedLaunch &first, std::vector<void *> &arguments,
             acc2cuda_embedding &embedding) {
  const acc2cuda_fusion &fusion = *offer.fusion;
  if (offer.embeds())
    arguments.back() = &embedding;
  acc2cuda_footprints found; // NOLINT(*-member-init): filled as far as it is read
  fusion.describe(fusion.footprints, &found, arguments.data());
  if (!offer.embeds())
    return fusion.arrangement == ACC2CUDA_SIDE_BY_SIDE ? canRunSideBySide(found)
                                                       : canShareOneLoop(found);
  const std::optional<acc2cuda_embedding> made = embedFirstPart(found);
  embedding = made.value_or(embedding);
  return made && isParallel(embedding, first.shape());
}

} // namespace

size_t fuse(LaunchSequence launches, Backend &backend, const Properties &device,
            SavedLaunch &fused) {
  const std::scoped_lock lock(offers().mutex);
  std::vector<void *> &arguments = offers().arguments;
  for (Offer &offer : offers().startingWith(*launches.front())) {
    if (launches.size() < offer.size() || !offer.matches(launches))
      continue;
    const LaunchSequence parts = launches.first(offer.size());
    acc2cuda_embedding embedding = {};
    std::optional<acc2cuda_shape> shape = shapeFor(offer, parts, device);
    if (!shape || !gatherArguments(offer, parts, arguments) ||
        !isLegal(offer, *parts.front(), arguments, embedding) ||
        !keepsOccupancy(offer, backend, device, *shape))
      continue;
    acc2cuda_kernel kernel = offer.fusion->kernel;
    kernel.arguments = arguments.data();
    fused.save(*shape, kernel);
    return offer.size();
  }
  return 0;
}

bool mayAwaitParts(LaunchSequence launches) {
  const std::scoped_lock lock(offers().mutex);
  for (size_t count = 1; count <= std::min<size_t>(launches.size(), ACC2CUDA_MOST_PARTS); ++count)
    for (const Offer &offer : offers().startingWith(*launches.last(count).front()))
      if (offer.size() > count && offer.matches(launches.last(count)))
        return true;
  return false;
}

} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

void acc2cuda_add_fusion(const acc2cuda_fusion *fusion) {
  const std::scoped_lock lock(offers().mutex);
  std::vector<Offer> &rivals = offers().all[fusion->parts[0].function];
  rivals.push_back(readOffer(*fusion));
  std::ranges::stable_sort(rivals, std::greater(), &Offer::size);
}

void acc2cuda_remove_fusion(const acc2cuda_fusion *fusion) {
  const std::scoped_lock lock(offers().mutex);
  std::erase_if(offers().all[fusion->parts[0].function],
                [&](const Offer &each) { return each.fusion == fusion; });
}
