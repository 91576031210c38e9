// Teams, reductions, private storage and atomics, in hand-written kernels.

#include "Grid.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <numeric>
#include <thread>

namespace acc2cuda::test {
namespace {

constexpr unsigned Everyone = Gangs | Block;

template <unsigned Axes> __device__ int number() {
  return static_cast<int>(detail::thread_index<Axes>());
}

template <unsigned Axes> __device__ int teamSize() {
  return static_cast<int>(detail::thread_count<Axes>());
}

/// Keeps the line of a check that fails in a kernel.
#define CHECK(Condition) (Condition) ? void() : atomic_write(FailedLine, __LINE__)

void checkOnAllShapes(void (*Kernel)(int &)) {
  for (const acc2cuda_shape &Shape : TeamShapes) {
    const Buffer<int> FailedLine;
    run(Kernel, Shape, FailedLine.data());
    EXPECT_EQ(*FailedLine, 0) << describe(Shape);
  }
}

/// Workers go round different numbers of times; gangs' threads all go round alike.
template <unsigned Axes> __device__ int rounds() {
  return Axes == Vector ? 1 + number<Worker>() % 3 : 2;
}

template <unsigned Axes> __global__ void shareValues(int &FailedLine) {
  const int First = number<Everyone>() - number<Axes>();
  for (int Round = 0; Round < rounds<Axes>(); ++Round) {
    char Letter = static_cast<char>('a' + number<Axes>() % 20);
    double Pair[2] = {0.5, 1.0 * number<Everyone>()};
    share<Axes>(Letter, Pair);
    CHECK(Letter == 'a' && Pair[0] == 0.5 && Pair[1] == First);

    int Calls = 0;
    const long Result =
        once<Axes>([&] { return 10L * number<Everyone>() + Round + Calls++; }, Calls);
    once<Axes>([&] { ++Calls; }, Calls);
    CHECK(Result == 10L * First + Round && Calls == 2);
  }
  int Large[300];
  for (int At = 0; At < 300; ++At)
    Large[At] = At + number<Everyone>();
  share<Axes>(Large);
  CHECK(Large[0] == First && Large[299] == First + 299);
}

TEST(Teams, ShareTheLeadersValues) {
  checkOnAllShapes(shareValues<Block>);
  checkOnAllShapes(shareValues<Vector>);
}

struct Padded {
  char Letter;
  double Amount;
};

template <unsigned Axes> __global__ void mergeValues(int &FailedLine) {
  const int Middle = teamSize<Axes>() / 2;
  double Last = -1;
  short Untouched = 7;
  if (number<Axes>() <= Middle)
    Last = number<Axes>() + 0.1;
  merge<Axes>(Last, -1.0);
  merge<Axes>(Untouched, short{7});
  CHECK(Last == Middle + 0.1 && Untouched == 7);

  Padded Members = {'a', 0};
  const Padded Before = Members;
  if (number<Axes>() == 0)
    Members.Letter = 'b';
  if (number<Axes>() == Middle)
    Members.Amount = 0.3;
  merge<Axes>(Members, Before);
  CHECK(Members.Letter == 'b' && Members.Amount == 0.3);
}

TEST(Teams, MergeChanges) {
  checkOnAllShapes(mergeValues<Block>);
  checkOnAllShapes(mergeValues<Vector>);
}

__global__ void usePrivateMemory(int &FailedLine) {
  int (&Numbers)[1024] = gang_private<int[1024], 0>();
  int &OfGang = gang_private<int, 1>();
  int &AlsoOfGang = gang_private<int, 2>();
  int &OfWorker = worker_private<int, 1, 64>();
  Numbers[number<Block>()] = number<Everyone>();
  if (single<Block>()) {
    OfGang = number<Gangs>();
    AlsoOfGang = -5;
  }
  if (single<Vector>())
    OfWorker = 100 + number<Worker>();
  sync<Block>();
  CHECK(Numbers[teamSize<Block>() - 1] == (number<Gangs>() + 1) * teamSize<Block>() - 1);
  CHECK(OfGang == number<Gangs>() && AlsoOfGang == -5 && OfWorker == 100 + number<Worker>());
}

TEST(Storage, IsPrivateToGangsAndWorkers) { checkOnAllShapes(usePrivateMemory); }

__global__ void fillSlots(acc2cuda_storage PerWorker, const char *Text, int Offset, int Bytes) {
  copy<Vector>(slot<char, ACC2CUDA_PER_WORKER>(PerWorker) + Offset, Text, Bytes);
}

TEST(Storage, CopiesIntoEachSlot) {
  const Buffer<char> Text(48);
  std::iota(Text.begin(), Text.end(), 'A');
  for (const auto &[Offset, Bytes] : {std::pair{0, 48}, {4, 40}, {1, 7}}) {
    const Buffer<char> Slots(64 * 12);
    run(fillSlots, {{2, 3, 1}, {4, 2, 1}, 0}, acc2cuda_storage{Slots.data(), 64}, Text.data(),
        Offset, Bytes);
    for (int At = 0; At < 64 * 12; ++At) {
      const int Within = At % 64 - Offset;
      ASSERT_EQ(Slots[At], Within >= 0 && Within < Bytes ? Text[Within] : 0) << At;
    }
  }
}

__global__ void reduceLevels(int &FailedLine) {
  const int Lanes = teamSize<Vector>();
  for (int Round = 0; Round < rounds<Vector>(); ++Round) {
    long Total = 1000 * number<Worker>();
    split<Sum, Vector>(Total);
    Total += number<Vector>();
    combine<Sum, Vector>(Total);
    CHECK(Total == 1000 * number<Worker>() + Lanes * (Lanes - 1) / 2);
  }

  float Counts[2][2] = {{5, 0}, {0, 1}};
  split<Sum, Worker>(Counts);
  Counts[1][1] += 2;
  combine<Sum, Worker>(Counts);
  CHECK(Counts[0][0] == 5 && Counts[1][1] == 1 + 2 * teamSize<Worker>());

  signed char Lowest = static_cast<signed char>(-(number<Block>() % 100));
  combine<Min, Worker | Vector>(Lowest);
  CHECK(Lowest == (teamSize<Block>() < 100 ? 1 - teamSize<Block>() : -99));
}

TEST(Reductions, CombineAtEachLevel) { checkOnAllShapes(reduceLevels); }

class Workspace {
public:
  Workspace(const acc2cuda_shape &Shape, std::size_t Bytes) : Partials(gangsOf(Shape) * Bytes) {}
  Workspace(const Workspace &) = delete;
  Workspace &operator=(const Workspace &) = delete;
  ~Workspace() { EXPECT_EQ(*Arrivals, 0U); }
  acc2cuda_workspace get() const { return {Arrivals.data(), Partials.data(), nullptr}; }

private:
  Buffer<unsigned> Arrivals;
  Buffer<char> Partials;
};

template <class Op, class Value>
__global__ void reduceArray(const Value *Values, int Count, Value &Result,
                            acc2cuda_workspace Space) {
  auto Mine = identity<Op, Value>();
  for (const int At : spread<Everyone>(below<int>(0, Count)))
    accumulate<Op>(Mine, Values[At]);
  reduce_gangs(Space, into<Op>(Result, Mine));
}

template <class Op, class Value>
Value reduced(const acc2cuda_shape &Shape, Value Initial, const std::vector<Value> &Values) {
  const Buffer<Value> Input(Values.size());
  const Buffer<Value> Result;
  std::ranges::copy(Values, Input.begin());
  *Result = Initial;
  const Workspace Space(Shape, sizeof(Value) + 16);
  run(reduceArray<Op, Value>, Shape, Input.data(), Values.size(), Result.data(), Space.get());
  return *Result;
}

TEST(Reductions, SumOverEveryShape) {
  std::vector<long> Values(5000);
  std::iota(Values.begin(), Values.end(), 1);
  for (const acc2cuda_shape &Shape : TeamShapes)
    EXPECT_EQ(reduced<Sum>(Shape, 7L, Values), 7 + 5000L * 5001 / 2) << describe(Shape);
}

TEST(Reductions, TakeEveryOperatorAndType) {
  using Pair = std::complex<double>;
  const acc2cuda_shape Shape = {{3, 1, 1}, {64, 1, 1}, 0};
  const float Infinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ((reduced<Sum, unsigned char>(Shape, 1, {200, 100})), 45);
  EXPECT_EQ((reduced<Sum, bool>(Shape, false, {true, true})), true);
  EXPECT_EQ((reduced<Product, unsigned short>(Shape, 3, {65535, 65535})), 3);
  EXPECT_EQ((reduced<Product, Pair>(Shape, 2, {{0, 1}, {1, 1}})), Pair(-2, 2));
  EXPECT_EQ((reduced<Max, float>(Shape, -Infinity, {})), -Infinity);
  EXPECT_EQ((reduced<Max, double>(Shape, -9, {-3, std::nan(""), -2})), -2);
  EXPECT_EQ((reduced<Max, short>(Shape, -32768, {-32767})), -32767);
  EXPECT_EQ((reduced<Min, unsigned long>(Shape, ~0UL, {~1UL, ~0UL})), ~1UL);
  EXPECT_EQ((reduced<BitAnd, long>(Shape, -1, {-2, -5})), -6);
  EXPECT_EQ((reduced<BitOr, char>(Shape, 1, {2, 6})), 7);
  EXPECT_EQ((reduced<BitXor, int>(Shape, 1, {3, 6})), 4);
  EXPECT_EQ((reduced<And, double>(Shape, 1, {0.5, 2})), 1);
  EXPECT_EQ((reduced<And, int>(Shape, 1, {4, 0})), 0);
  EXPECT_EQ((reduced<Or, bool>(Shape, false, {false, true})), true);
  EXPECT_EQ((reduced<Sum, LongDouble>(Shape, 0.5, {1.0, 2.0})), 3.5);
  EXPECT_EQ((reduced<Min, LongDouble>(Shape, 0.5, {1.0, -2.0})), -2.0);
}

__global__ void reduceSeveral(char &Odd, int (*Bins)[2], int Rows, double (&Largest)[3],
                              acc2cuda_workspace Space) {
  const char MyOdd = 1;
  int MyBins[20][2];
  const double MyLargest[3] = {0, 1.0 * number<Everyone>(), -1.0 * number<Everyone>()};
  reset<Sum>(elements(MyBins, Rows));
  MyBins[number<Everyone>() % Rows][1] = 1;
  reduce_gangs(Space, into<BitXor>(Odd, MyOdd),
               into<Sum>(elements(Bins, Rows), elements(MyBins, Rows)),
               into<Max>(Largest, MyLargest));
}

TEST(Reductions, TakeArraysAndSeveralVariables) {
  for (const acc2cuda_shape &Shape : {OneThread, TeamShapes[3], TeamShapes[4]})
    for (const int Rows : {3, 20}) {
      const int Threads = static_cast<int>(gangsOf(Shape) * blockSizeOf(Shape));
      const Buffer<char> Odd;
      const Buffer<int[2]> Bins(Rows);
      const Buffer<double> Largest(3);
      const Workspace Space(Shape, 1 + Rows * 8 + 24 + 3 * 16);
      run(reduceSeveral, Shape, Odd.data(), Bins.data(), Rows, Largest.data(), Space.get());
      EXPECT_EQ(*Odd, Threads % 2);
      EXPECT_EQ(Largest.values(), (std::vector<double>{0, Threads - 1.0, 0}));
      for (int Row = 0; Row < Rows; ++Row)
        EXPECT_EQ(Bins[Row][1] - Bins[Row][0], (Threads + Rows - 1 - Row) / Rows)
            << describe(Shape);
    }
}

struct Counters {
  unsigned char Bytes[4];
  short Half;
  bool Flag;
  volatile int Whole;
  int Flipped;
  long Bits;
  float Subnormal;
  float Single;
  std::complex<float> Straddling;
  double Scaled;
  std::complex<double> Pair;
  LongDouble Long;
  const int *Cursor;
};

__device__ void count(Counters &All, int Thread) {
  atomic<Add>(All.Bytes[Thread % 4], 5);
  atomic<Subtract>(All.Half, 3);
  atomic<BitOr>(All.Flag, Thread == 77);
  atomic<Add>(All.Whole, 1.5);
  atomic<Reversed<Subtract>>(All.Flipped, 9);
  atomic<BitXor>(All.Bits, 1L << Thread % 60);
  atomic<Add>(All.Subnormal, 1e-45F);
  atomic<Subtract>(All.Single, 0.5);
  atomic<Add>(All.Straddling, Complex<float>(1, 2));
  atomic<Multiply>(All.Scaled, 2);
  atomic<Subtract>(All.Pair, Complex<double>(1, 2));
  atomic<Add>(All.Long, 2);
  atomic<Add>(All.Cursor, 2);
}

void expectCounted(const Counters &All, const int *Start) {
  EXPECT_EQ(std::vector<int>(All.Bytes, All.Bytes + 4), std::vector(4, 64));
  EXPECT_EQ(All.Half, -768);
  EXPECT_TRUE(All.Flag);
  EXPECT_EQ(+All.Whole, 256);
  EXPECT_EQ(All.Flipped, 0);
  EXPECT_EQ(All.Bits, 0xffff);
  EXPECT_EQ(All.Subnormal, 256 * 1e-45F);
  EXPECT_EQ(All.Single, -128);
  EXPECT_EQ(All.Straddling, std::complex<float>(256, 512));
  EXPECT_EQ(All.Scaled, 0x1p256);
  EXPECT_EQ(All.Pair, std::complex<double>(-256, -512));
  EXPECT_EQ(All.Long, 512);
  EXPECT_EQ(All.Cursor, Start + 512);
}

__global__ void countInGlobalMemory(Counters &All) { count(All, number<Everyone>()); }

__global__ void countInSharedMemory(Counters &All) {
  Counters &Shared = gang_private<Counters, 0>();
  copy<Block>(&Shared, &All, sizeof All);
  sync<Block>();
  count(Shared, number<Block>());
  sync<Block>();
  copy<Block>(&All, &Shared, sizeof All);
}

__global__ void countInLocalMemory(Counters &All) {
  Counters Local = All;
  for (int Thread = 0; Thread < 256; ++Thread)
    count(Local, Thread);
  All = Local;
}

TEST(Atomics, UpdateEveryTypeInEveryMemory) {
  const int Row[512] = {};
  for (const auto &[Kernel, Shape] :
       {std::pair{&countInGlobalMemory, acc2cuda_shape{{4, 1, 1}, {64, 1, 1}, 0}},
        {countInSharedMemory, {{1, 1, 1}, {256, 1, 1}, 0}},
        {countInLocalMemory, OneThread}}) {
    const Buffer<Counters> All;
    All->Scaled = 1;
    All->Cursor = Row;
    run(Kernel, Shape, All.data());
    expectCounted(*All, Row);
  }
}

__global__ void takeTickets(int &Next, double &Last, int *Holders, double *Swapped) {
  const Update<int> Ticket = atomic<Add>(Next, 1);
  atomic_write(Holders[Ticket.before], Ticket.after);
  Swapped[Ticket.before] = atomic<Assign>(Last, atomic_read(Holders[Ticket.before])).before;
}

TEST(Atomics, CaptureBeforeAndAfter) {
  const Buffer<int> Next;
  const Buffer<int> Holders(128);
  const Buffer<double> Swapped(129);
  run(takeTickets, {{4, 1, 1}, {32, 1, 1}, 0}, Next.data(), &Swapped[128], Holders.data(),
      Swapped.data());
  std::ranges::sort(Swapped);
  for (int At = 0; At < 128; ++At) {
    EXPECT_EQ(Holders[At], At + 1);
    EXPECT_EQ(Swapped[At + 1], At + 1);
  }
}

TEST(Atomics, HoldAmongHostThreads) {
  short Half = 0;
  std::complex<double> Pair;
  const auto Work = [&] {
    for (int Round = 0; Round < 200000; ++Round) {
      atomic<Add>(Half, 1);
      atomic<Add>(Pair, Complex<float>(1, -1));
    }
  };
  std::thread Other(Work);
  Work();
  Other.join();
  EXPECT_EQ(Half, static_cast<short>(400000));
  EXPECT_EQ(Pair, std::complex<double>(400000, -400000));
}

TEST(Teams, AreOneThreadOnTheHost) {
  int Total = 5;
  split<Sum, Block>(Total);
  for (const int At : spread<Everyone>(below<int>(0, 4)))
    Total += At;
  combine<Sum, Block>(Total);
  share<Vector>(Total);
  EXPECT_EQ(Total, 11);
  EXPECT_TRUE(single<Block>());
  EXPECT_FALSE(on_device());
}

} // namespace
} // namespace acc2cuda::test
