// The dependence test for fusion, against one that visits every byte.

#include "core/footprints.h"

#include <gtest/gtest.h>

#include <array>
#include <map>
#include <random>
#include <set>

namespace {

using acc2cuda::runtime::canRunSideBySide;
using acc2cuda::runtime::canShareOneLoop;
using acc2cuda::runtime::embedFirstPart;

std::array<char, 1> memory;

/// A write by one part and a read by another, through one parameter.
acc2cuda_footprints twoParts(acc2cuda_space space, acc2cuda_affine written, acc2cuda_affine read) {
  return {.part_count = 2,
          .access_count = 2,
          .spaces = {space, space},
          .accesses = {{&memory, &memory, 8, written, 0, 1}, {&memory, &memory, 8, read, 1, 0}}};
}

/// For each element, the iterations that touch it.
std::map<acc2cuda_int, std::set<acc2cuda_int>> visits(const acc2cuda_space &space,
                                                      const acc2cuda_affine &at) {
  std::map<acc2cuda_int, std::set<acc2cuda_int>> found;
  for (acc2cuda_int j = 0; j < space.trips[0]; ++j)
    for (acc2cuda_int i = 0; i < space.trips[1]; ++i)
      found[at.origin + (j * at.strides[0]) + (i * at.strides[1])].insert((j * space.trips[1]) + i);
  return found;
}

TEST(Footprints, NeverMissADependence) {
  std::mt19937 random(1); // NOLINT(*-msc*,bugprone-random-generator-seed): the same cases each time
  const auto between = [&](int least, int most) {
    return std::uniform_int_distribution(least, most)(random);
  };
  int allowed = 0;
  for (int round = 0; round < 20000; ++round) {
    const acc2cuda_space space = {{}, {between(0, 5), between(1, 5), 1}};
    const acc2cuda_affine written = {between(0, 12), {between(-9, 9), between(-2, 2)}};
    const acc2cuda_affine read =
        round % 3 == 0 ? written
                       : acc2cuda_affine{between(0, 12), {between(-9, 9), between(-2, 2)}};
    const auto readers = visits(space, read);
    bool meet = false;
    bool cross = false;
    for (const auto &[element, writers] : visits(space, written))
      if (readers.contains(element)) {
        meet = true;
        cross |= writers.size() > 1 || readers.at(element) != writers;
      }
    const acc2cuda_footprints parts = twoParts(space, written, read);
    ASSERT_FALSE(meet && canRunSideBySide(parts)) << round;
    ASSERT_FALSE(cross && canShareOneLoop(parts)) << round;
    allowed += canShareOneLoop(parts) ? 1 : 0;
  }
  EXPECT_GT(allowed, 5000);
}

TEST(Footprints, EmbedANestWhereItsElementsAreRead) {
  acc2cuda_footprints parts = twoParts({{1, 1}, {8, 8, 1}}, {11, {10, 1}}, {3, {1}});
  parts.spaces[1] = {{5}, {86, 1, 1}};
  EXPECT_EQ(embedFirstPart(parts).value_or(acc2cuda_embedding{}).subscript.origin, 13);
  --parts.spaces[1].trips[0];
  EXPECT_FALSE(embedFirstPart(parts));
  parts.spaces[1].trips[0] = 100;
  acc2cuda_footprints overlapping = parts;
  overlapping.accesses[0].subscript.strides[0] = 7;
  EXPECT_FALSE(embedFirstPart(overlapping));
  parts.accesses[parts.access_count++] = {&memory, &memory, 8, {4, {1}}, 1, 0};
  EXPECT_FALSE(embedFirstPart(parts));
}

TEST(Footprints, TellARowFromTheColumnsBesideIt) {
  const acc2cuda_space space = {{}, {998, 1, 1}};
  EXPECT_TRUE(canRunSideBySide(twoParts(space, {1000, {1000}}, {1001, {1}})));
  EXPECT_TRUE(canRunSideBySide(twoParts(space, {1000, {1000}}, {1999, {1000}})));
  EXPECT_FALSE(canRunSideBySide(twoParts(space, {1000, {1000}}, {1003, {1}})));
}

TEST(Footprints, RefuseTwoNamesForOneArrayAndOtherBounds) {
  const acc2cuda_footprints same = twoParts({{}, {100, 1, 1}}, {0, {1}}, {0, {1}});
  EXPECT_TRUE(canShareOneLoop(same));
  acc2cuda_footprints other = same;
  other.accesses[1].parameter = &same;
  EXPECT_FALSE(canShareOneLoop(other));
  other = same;
  other.spaces[1].firsts[0] = 1;
  EXPECT_FALSE(canShareOneLoop(other));
  other = same;
  other.accesses[0].subscript.strides[0] = INT64_MAX / 2;
  EXPECT_FALSE(canRunSideBySide(other));
}

} // namespace
