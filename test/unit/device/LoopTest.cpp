// Ranges against the plain loops that they stand for, and how threads share them.

#include "Grid.h"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <random>

namespace acc2cuda::test {
namespace {

using Wide = unsigned long long;
using detail::Test;

/// The indices of the plain loop, unless it is long or its index overflows.
template <class Index, class Bound>
std::optional<std::vector<Index>> plainLoop(Test Kind, Index First, Bound Limit, int Step) {
  using Common = decltype(First + Limit);
  const auto Goal = static_cast<Common>(Limit);
  std::vector<Index> Indices;
  for (Index At = First; Indices.size() < 600;) {
    const auto Now = static_cast<Common>(At);
    const bool Passes[] = {Now<Goal, Now <= Goal, Now> Goal, Now >= Goal};
    if (!Passes[static_cast<int>(Kind)])
      return Indices;
    Indices.push_back(At);
    if (__builtin_add_overflow(At, detail::rises(Kind) ? Step : -Step, &At))
      break;
  }
  return std::nullopt;
}

template <class Iterations> auto valuesOf(const Iterations &Loop) {
  std::vector<typename Iterations::Element> Values;
  for (const auto Value : spread<GridX>(Loop))
    Values.push_back(Value);
  EXPECT_EQ(Values.size(), Loop.count());
  return Values;
}

template <class Index, class Bound> void compareWithPlainLoops() {
  using Limits = std::numeric_limits<Index>;
  std::mt19937_64 Random(sizeof(Index) * 16 + sizeof(Bound));
  const Index Anchors[] = {0, Limits::min(), Limits::max(), Limits::max() / 2, Limits::max() / 64};
  int Compared = 0;
  for (int Round = 0; Round < 4000; ++Round) {
    const auto Near = [&, Anchor = static_cast<Wide>(Anchors[Random() % 5])] {
      return static_cast<Index>(Anchor + Random() % 200 - 100);
    };
    const Index First = Near();
    auto Limit = static_cast<Bound>(Near());
    if constexpr (std::is_floating_point_v<Bound>)
      Limit += static_cast<Bound>(Random() % 4) / 4;
    const int Step = Random() % 2 == 0 ? 1 : 1 + static_cast<int>(Random() % 40);
    const auto Kind = static_cast<Test>(Random() % 4);
    const auto Expected = plainLoop(Kind, First, Limit, Step);
    if (!Expected)
      continue;
    const Range<Index> Loops[] = {
        below<Index>(First, Limit, Step), up_to<Index>(First, Limit, Step),
        above<Index>(First, Limit, Step), down_to<Index>(First, Limit, Step)};
    const Range<Index> &Loop = Loops[static_cast<int>(Kind)];
    ASSERT_EQ(Loop.count(), Expected->size()) << "test " << static_cast<int>(Kind) << " from "
                                              << +First << " to " << +Limit << " by " << Step;
    ASSERT_EQ(valuesOf(Loop), *Expected);
    Compared += Expected->empty() ? 0 : 1;
  }
  EXPECT_GT(Compared, 300);
}

template <class Index, class... Bounds> void compareForBounds() {
  (compareWithPlainLoops<Index, Bounds>(), ...);
}

TEST(Ranges, MatchPlainLoops) {
  compareForBounds<signed char, int, unsigned, float>();
  compareForBounds<unsigned short, unsigned short, double>();
  compareForBounds<int, int, unsigned, long, std::size_t, float, double>();
  compareForBounds<unsigned, int, unsigned, long, float>();
  compareForBounds<long, int, long, std::size_t, double>();
  compareForBounds<std::size_t, int, std::size_t, double>();
}

TEST(Ranges, CountHugeLoops) {
  EXPECT_EQ(below<int>(INT_MIN, INT_MAX).count(), UINT_MAX);
  EXPECT_EQ(up_to<unsigned>(0, UINT_MAX).count(), 1ULL << 32);
  EXPECT_EQ(down_to<long>(LONG_MAX, LONG_MIN, 1L << 62).count(), 4U);
  EXPECT_EQ(below<long>(-5, 1L << 40, 3).count(), ((1ULL << 40) + 7) / 3);
  EXPECT_EQ(below<long>(0, 5e9).count(), 5000000000U);
  EXPECT_EQ(below<int>(0, std::numeric_limits<double>::quiet_NaN()).count(), 0U);
}

TEST(Ranges, TakeStepsOfAnyType) {
  const unsigned MinusTwo = UINT_MAX - 1;
  const unsigned char AlsoMinusTwo = 254;
  EXPECT_EQ(valuesOf(above<int>(5, 0, -MinusTwo)), (std::vector{5, 3, 1}));
  EXPECT_EQ(above<unsigned char>(6, 0, -AlsoMinusTwo).count(), 3U);
  EXPECT_EQ(below<int>(0, 0, 0).count(), 0U);
}

TEST(Ranges, RunUntilEqual) {
  EXPECT_EQ(valuesOf(until<int>(3, -3, -2)), (std::vector{3, 1, -1}));
  EXPECT_EQ(valuesOf(until<long>(4, 0, -2U)), (std::vector{4L, 2L}));
  EXPECT_EQ(valuesOf(until<std::uint8_t>(254, 1)), (std::vector<std::uint8_t>{254, 255, 0}));
  EXPECT_EQ(valuesOf(until<unsigned>(1, -1, -1)), (std::vector{1U, 0U}));
  EXPECT_EQ(until<int>(7, 7).count(), 0U);
}

TEST(Ranges, TakeEnumerationsPointersAndIterators) {
  enum { Two = 2 };
  enum class Colour { Red, Green, Blue };
  EXPECT_EQ(valuesOf(below<int>(-1, Two)), (std::vector{-1, 0, 1}));
  EXPECT_EQ(valuesOf(above<Colour>(Colour::Blue, Colour::Red)),
            (std::vector{Colour::Blue, Colour::Green}));

  int Row[6] = {};
  const int *End = Row + 5;
  EXPECT_EQ(valuesOf(below<int *>(Row, End, 2)), (std::vector{Row + 0, Row + 2, Row + 4}));
  EXPECT_EQ(valuesOf(until<int *>(Row + 2, Row, -1)), (std::vector{Row + 2, Row + 1}));
  EXPECT_EQ(down_to<int *>(Row, End).count(), 0U);

#ifndef __CUDACC__ // A deque's iterators are for the host alone.
  std::deque<int> Numbers = {1, 2, 3};
  for (int &Number : spread<Vector>(elements(Numbers)))
    Number *= 2;
  EXPECT_EQ(Numbers, (std::deque{2, 4, 6}));
#endif
}

TEST(Ranges, CollapseInRowMajorOrder) {
  int Row[2] = {};
  const auto Nest = collapse(above<int>(3, 0), below<long>(10, 50, 10), elements(Row));
  ASSERT_EQ(Nest.count(), 24U);
  EXPECT_EQ(get<0>(Nest[13]), 2);
  EXPECT_EQ(get<1>(Nest[13]), 30);
  EXPECT_EQ(&get<2>(Nest[13]), &Row[1]);
  EXPECT_TRUE(collapse(below<int>(0, 5), below<int>(0, -5)).empty());

  const auto Huge = collapse(below<int>(0, 100000), below<int>(0, 100000));
  EXPECT_EQ(get<0>(Huge[9876543210]), 98765);
  EXPECT_EQ(get<1>(Huge[9876543210]), 43210);
}

/// Adds each thread's number, plus one, to the iterations that it gets.
template <unsigned Axes> __global__ void claim(Wide *Owners, int Count, int Chunk) {
  if (!leader<~Axes &(Gangs | Block)>())
    return;
  const Wide Mark = detail::thread_index<Axes>() + 1;
  if (Chunk == 0)
    for (const int At : spread<Axes>(below<int>(0, Count)))
      atomic<Add>(Owners[At], Mark);
  else
    for (const int At : spread<Axes>(below<int>(0, Count), Chunk))
      atomic<Add>(Owners[At], Mark);
}

TEST(Spread, DealsIterationsInTurn) {
  const acc2cuda_shape Shape = {{3, 5, 2}, {4, 2, 2}, 0};
  const auto Check = [&](auto *Kernel, Wide Threads) {
    for (const int Count : {0, 1, 12, 13, 1000}) {
      const Buffer<Wide> Owners(Count + 1);
      run(Kernel, Shape, Owners.data(), Count, 0);
      for (int At = 0; At <= Count; ++At)
        ASSERT_EQ(Owners[At], At == Count ? 0 : At % Threads + 1) << At << " of " << Count;
    }
  };
  Check(claim<0>, 1);
  Check(claim<Vector>, 4);
  Check(claim<GridX>, 12);
  Check(claim<GridY>, 10);
  Check(claim<GridZ>, 4);
  Check(claim<Gangs | Block>, 480);
}

TEST(Spread, DealsChunksToGangs) {
  for (const int Chunk : {1, 3, 4, 10, 200}) {
    const Buffer<Wide> Owners(102);
    run(claim<GridX>, {{3, 1, 1}, {4, 1, 1}, 0}, Owners.data(), 101, Chunk);
    for (int At = 0; At < 101; ++At)
      ASSERT_EQ(Owners[At], Wide(At / Chunk % 3 * 4 + At % Chunk % 4 + 1)) << At << " by " << Chunk;
    EXPECT_EQ(Owners[101], 0U);
  }
}

/// The cursor of a loop of 2^32 iterations, moved to its last few.
__global__ void finishLongLoop(Wide *Seen) {
  detail::Cursor<GridX, unsigned> Cursor(false, UINT_MAX);
  Cursor.number += (UINT_MAX / Cursor.stride - 2) * Cursor.stride;
  for (int Steps = 0; Cursor.valid && Steps < 10; ++Steps, Cursor.advance())
    atomic<Add>(Seen[UINT_MAX - Cursor.number < 99 ? UINT_MAX - Cursor.number : 99], 1);
}

TEST(Spread, StopsWhereTheCounterWraps) {
  const Buffer<Wide> Seen(100);
  run(finishLongLoop, {{3, 1, 1}, {4, 1, 1}, 0}, Seen.data());
  // 2^32 is 4 more than a multiple of 12, so two whole rounds and 4 iterations are left.
  std::vector<Wide> Expected(100);
  std::fill_n(Expected.begin(), 28, 1);
  EXPECT_EQ(Seen.values(), Expected);
}

} // namespace
} // namespace acc2cuda::test
