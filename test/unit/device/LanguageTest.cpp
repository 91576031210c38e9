// Kernel arguments, and the stand-ins for what C and C++ have and device code lacks.

#include "Grid.h"

#include <array>
#include <cmath>
#include <complex>
#include <cstring>
#include <limits>

namespace acc2cuda::test {
namespace {

/// Counts the copies and destructions that the host sees.
struct Tracked {
  int Value;
  int *Events;

  __host__ __device__ Tracked(int Initial, int *Counter) : Value(Initial), Events(Counter) {}
  __host__ __device__ Tracked(const Tracked &Other) : Value(Other.Value), Events(Other.Events) {
    ++*Events;
  }
  Tracked &operator=(const Tracked &) = delete;
  __host__ __device__ ~Tracked() { ++*Events; }
};

__global__ void takeArguments(double (&Out)[2][4], const char *Text, float Scale, Tracked Object,
                              Complex<double> Pair) {
  Object.Value += 1;
  Out[leader<Vector>() ? 0 : 1][3] = Text[1] * Scale + Object.Value + Pair.im;
}

TEST(Launch, ConvertsArgumentsAndPassesClassesAsBytes) {
  const Buffer<double> Out(8);
  const Buffer<char> Text(2);
  const Buffer<int> Events;
  Text[1] = 10;
  const Tracked Object(100, Events.data());
  run(takeArguments, {{1, 1, 1}, {2, 1, 1}, 0}, static_cast<void *>(Out.data()),
      static_cast<const void *>(Text.data()), 2, Object, std::complex<float>(0, 0.5));
  EXPECT_EQ(Out.values(), (std::vector<double>{0, 0, 0, 121.5, 0, 0, 0, 121.5}));
  EXPECT_EQ(*Events, 0);
}

TEST(Launch, TranslatesAddresses) {
  acc2cuda_scoped_region *const NoRegion = nullptr;
  std::vector<int> Numbers(AddressShift);
  const int Shift = AddressShift / sizeof(int);
  Numbers[Shift] = 42;
  EXPECT_EQ(address(NoRegion, "numbers", Numbers.data()), &Numbers[Shift]);
  EXPECT_EQ(current_value(NoRegion, Numbers[0]), 42);
  const VectorImage<const std::vector<int>> Image = vector_image(NoRegion, "numbers", Numbers);
  EXPECT_EQ(view(Image.get()).data(), &Numbers[Shift]);
  EXPECT_EQ(view(Image.get()).size(), Numbers.size());
}

int HostCounter = 0;

__host__ __device__ int bump([[maybe_unused]] int *DeviceCounter) {
  return ACC2CUDA_GLOBAL(HostCounter, DeviceCounter) += ACC2CUDA_PICK(10, 1);
}

__global__ void bumpInKernel(int *DeviceCounter) { bump(DeviceCounter); }

TEST(Launch, KeepsGlobalsApart) {
  const Buffer<int> DeviceCounter;
  HostCounter = 0;
  run(bumpInKernel, OneThread, DeviceCounter.data());
  EXPECT_EQ(bump(DeviceCounter.data()), 1);
  EXPECT_EQ(*DeviceCounter, 10);
}

using Pair = std::complex<double>;

#define COMPLEX_FUNCTIONS(Apply)                                                                   \
  Apply(exp) Apply(log) Apply(log10) Apply(sqrt) Apply(sin) Apply(cos) Apply(tan) Apply(sinh)      \
      Apply(cosh) Apply(tanh) Apply(asin) Apply(acos) Apply(atan) Apply(asinh) Apply(acosh)        \
          Apply(atanh) Apply(conj) Apply(proj) Apply(abs) Apply(arg) Apply(norm)

/// The same text serves for Complex and for std::complex.
#define COMPLEX_EXPRESSIONS(Apply)                                                                 \
  Apply(Z + W) Apply(Z - W) Apply(Z *W) Apply(Z / W) Apply(W / Z) Apply(2.0 - Z) Apply(Z * 2.0)    \
      Apply(2.0 / Z) Apply(-Z) Apply(pow(Z, W)) Apply(pow(Z, 0.3)) Apply(pow(2.0, Z))              \
          Apply(pow(Z, -3))

__global__ void evaluate(const Pair &First, const Pair &Second, Pair *Results) {
  const Complex<double> Z = view(First);
  const Complex<double> W = Second;
#define EXPRESSION(Text) view(*Results++) = Text;
#define FUNCTION(Name) EXPRESSION(Name(Z))
  COMPLEX_FUNCTIONS(FUNCTION)
  COMPLEX_EXPRESSIONS(EXPRESSION)
#undef EXPRESSION
}

TEST(Complex, AgreesWithTheStandardLibrary) {
  const Pair W(0.75, -1.5);
  // The last four lie on either side of branch cuts.
  for (const Pair Z : {Pair(0.3, 0.4), Pair(-2, 3), Pair(-25, -0.5), Pair(1e-9, -2e-9),
                       Pair(-4, 0.0), Pair(-4, -0.0), Pair(0.0, 3), Pair(-0.0, 3)}) {
    const Buffer<Pair> Values(40);
    Values[0] = Z;
    Values[1] = W;
    run(evaluate, OneThread, Values.data(), &Values[1], &Values[2]);
    const Pair *Result = &Values[2];
    const auto Check = [&](const char *Text, Pair Expected) {
      EXPECT_LE(std::abs(*Result - Expected), 1e-13 * std::abs(Expected))
          << Text << " at " << Z << " is " << *Result << ", not " << Expected;
      ++Result;
    };
#define EXPRESSION(Text) Check(#Text, Text);
    COMPLEX_FUNCTIONS(FUNCTION)
    COMPLEX_EXPRESSIONS(EXPRESSION)
  }
}

TEST(Complex, FollowsTheRulesOfC) {
  const Complex<float> Z(3, 4);
  static_assert(std::is_same_v<decltype(Z * 2), Complex<float>>);
  static_assert(std::is_same_v<decltype(Z * 2.0), Complex<double>>);
  static_assert(std::is_same_v<decltype(LongDouble() + Z), Complex<LongDouble>>);
  static_assert(std::is_same_v<decltype(c::cabsf(1.0)), float>);
  EXPECT_EQ(c::cabs(Z), 5);
  EXPECT_EQ(c::cimagl(c::conjl(Complex<double>(1, -2))), 2);
  EXPECT_NEAR(c::creal(c::cpowf(Z, 2)), -7, 1e-4);
  EXPECT_TRUE(Z != 3 && 3 == Z - Complex<double>(0, 4) && !(Z - Z) && static_cast<bool>(Z - 3));
  EXPECT_EQ(static_cast<int>(Z), 3);
  EXPECT_EQ((Complex<double>(1e300, 1e300) / Complex<double>(1e300, 1e300)).re, 1);

  int Whole = 2;
  Whole *= Z;
  EXPECT_EQ(Whole, 6);

  __complex__ double Native = 1;
  view(Native) *= Z;
  Pair Standard = view(Native)++;
  Standard += Z;
  EXPECT_EQ(__real__ Native, 4);
  EXPECT_EQ(Standard, Pair(6, 8));
}

__global__ void doubleAll(LongDouble *Values, int Count) {
  for (const int At : spread<Vector>(below<int>(0, Count)))
    Values[At] *= 2;
}

TEST(LongDouble, KeepsTheHostsFormat) {
  using Limits = std::numeric_limits<double>;
  const std::vector<long double> Inputs = {0.0L,
                                           -0.0L,
                                           1.0L / 3,
                                           -1e300L,
                                           Limits::denorm_min() * 3,
                                           Limits::min(),
                                           1e-301L,
                                           1e4000L,
                                           -1e-4000L,
                                           -Limits::infinity(),
                                           Limits::quiet_NaN()};
  const Buffer<long double> Values(Inputs.size());
  std::ranges::copy(Inputs, Values.begin());
  run(doubleAll, {{1, 1, 1}, {4, 1, 1}, 0}, static_cast<void *>(Values.data()), Inputs.size());
  for (std::size_t At = 0; At + 1 < Inputs.size(); ++At) {
    EXPECT_EQ(Values[At], Inputs[At] * 2) << At;
    EXPECT_EQ(std::signbit(Values[At]), std::signbit(Inputs[At])) << At;
  }
  EXPECT_TRUE(std::isnan(Values.back()));

  long double Native = 1.5;
  EXPECT_EQ(view(Native)++, 1.5);
  EXPECT_EQ(Native, 2.5);
}

__host__ __device__ int corner(Vla<const int, 2> Plane) { return Plane[1][2]; }

__global__ void useVla(Vla<int, 3> Cube, int *Results) {
  int Fixed[2][3] = {{0, 0, 0}, {0, 0, 9}};
  Cube[1][2][3] = 7;
  (*(Cube + 1))[1][2] = 8;
  Vla<int, 3> Later = Cube;
  Later++;
  Results[0] = corner(*Later);
  Results[1] = corner(Fixed);
  Results[2] = static_cast<int>(Later - Cube);
  Results[3] = Cube < Later && Later != nullptr && Cube == Later - 1;
}

TEST(Vla, ActsAsAPointerToArrays) {
  const Buffer<int> Cube(24);
  const Buffer<int> Results(4);
  run(useVla, OneThread, Vla<int, 3>(Cube.data(), sizeof(int[3][4]), sizeof(int[4])),
      Results.data());
  EXPECT_EQ(Cube[23], 7);
  EXPECT_EQ(Cube[18], 8);
  EXPECT_EQ(Results.values(), (std::vector{8, 9, 1, 1}));
}

__global__ void useContainers(VectorImage<std::vector<Pair>> Image,
                              const std::array<int, 3> Factors) {
  std::vector<Pair> &Pairs = Image.get();
  for (Pair &Each : spread<Vector>(elements(Pairs)))
    view(Each) += view(Factors).back();
  view(view(Pairs).at(1)) *= view(Factors)[1] + view(Pairs).size();
}

/// Has a vector's interface and size, and another layout.
template <class Value, class Allocator> struct Lookalike {
  using value_type = Value;
  using iterator = std::reverse_iterator<Value *>;
  std::size_t capacity() const;
  std::size_t Size, Capacity;
  Value *Data;
};

TEST(Views, StandInForContainers) {
  static_assert(
      std::is_same_v<decltype(view(std::declval<const std::vector<int> &>())), Span<const int>>);
  static_assert(std::is_base_of_v<Span<LongDouble>,
                                  decltype(view(std::declval<std::array<long double, 2> &>()))>);
  static_assert(
      std::is_same_v<decltype(view(std::declval<const Pair &>())), const Complex<double> &>);
  static_assert(std::is_same_v<decltype(view(Pair())), Complex<double>>);
  static_assert(std::is_same_v<decltype(view(HostCounter)), int &>);
  static_assert(!detail::IsStdVector<std::vector<bool>>::value);
  static_assert(!detail::IsStdVector<Lookalike<int, void>>::value);

  const Buffer<Pair> Pairs(2);
  char *const Begin = reinterpret_cast<char *>(Pairs.data());
  char *const End = Begin + Pairs.size_bytes();
  run(useContainers, OneThread, VectorImage<std::vector<Pair>>{{Begin, End, End}},
      std::array{1, 2, 3});
  EXPECT_EQ(Pairs.values(), (std::vector<Pair>{3, 12}));
}

} // namespace
} // namespace acc2cuda::test
