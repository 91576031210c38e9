// Whatever a region calls runs on the device with no directive: constructors, operators, templates.
#include "../check.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

namespace physics {
constexpr double limit = 3.5;
constexpr int weights[3] = {1, 10, 100};
int offset = 7;

template <class T> T twice(const T &value) { return value + value; }
} // namespace physics

static int fallback() { return physics::offset; }
[[nodiscard]] static int weighted(int i, int extra = fallback());
static int weighted(int i, int extra) { return physics::weights[i % 3] + extra; }

class Tally {
public:
  explicit Tally(int *log) : log_(log) {}
  Tally(const Tally &) = delete;
  Tally &operator=(const Tally &) = delete;
  ~Tally() { *log_ = total_; }
  Tally &operator+=(int amount);

private:
  static const int bonus_[2];
  int *log_;
  int total_ = fallback();
};

const int Tally::bonus_[2] = {1000, 2000};

Tally &Tally::operator+=(int amount) {
  total_ += amount + bonus_[amount % 2];
  return *this;
}

static void implicitCalls() {
  int log[6];
  double clamped[6];
#pragma acc parallel loop copyout(log, clamped)
  for (int i = 0; i < 6; i++) {
    Tally tally(&log[i]);
    tally += physics::twice(weighted(i));
    clamped[i] = std::min(static_cast<double>(i), physics::limit);
  }
  for (int i = 0; i < 6; i++)
    CHECK(log[i] == 1007 + 2 * weighted(i) && clamped[i] == std::min(1.0 * i, 3.5));
  CHECK(physics::twice(std::string("ab")) == "abab");
}

struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
};
struct Square final : Shape {
  double side = 3;
  double area() const override { return side * side; }
};
struct Named : Shape {
  std::string name = "four";
  double area() const override { return static_cast<double>((name + "!").size()); }
};

static void resolvedVirtualCall(const Square &square) {
  double out[2];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < 2; i++)
    out[i] = square.area() + i;
  CHECK(out[0] == 9 && out[1] == 10 && Named().area() == 5);
}

static double half(double x) { return x / 2; }
static double cube(double x) { return x * x * x; }
static double apply(double (*function)(double), double x) { return function(x); }

static void pointersMadeOnTheDevice() {
  double out[4];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < 4; i++)
    out[i] = apply(i % 2 != 0 ? cube : half, i);
  CHECK(out[1] == 1 && out[2] == 1 && out[3] == 27);
}

static int onDevice(int x) { return x + 1; }
#pragma acc routine seq bind(onDevice)
static int either(int x) { return static_cast<int>(std::to_string(x).size()); }
static int throughRoutine(int x) { return either(x); }

static void boundRoutine() {
  int out[2];
#pragma acc serial copyout(out)
  {
    out[0] = either(41);
    out[1] = throughRoutine(9);
  }
  CHECK(out[0] == 42 && out[1] == 10 && throughRoutine(500) == 3);
}

static void localClassesAndUnevaluatedNames() {
  struct Scaler {
    int factor;
    int operator()(int x) const { return factor * x; }
  };
  const Scaler triple{3};
  short onlyMeasured[5];
  long out[3];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < 3; i++) {
    decltype(onlyMeasured) copy = {1};
    const auto shifted = [](int x) { return x + physics::offset; };
    out[i] = triple(i) + static_cast<long>(sizeof onlyMeasured) + copy[0] + shifted(0);
  }
  CHECK(out[0] == 18 && out[2] == 24);
}

constexpr int primes[3] = {2, 3, 5};
constexpr int prime(int i) { return primes[i]; }
static_assert(prime(1) == 3, "the compiler can still run it");

static std::vector<int> samples = {10, 20, 30};
static int sample(int i) { return samples[i]++; }

static void globalsOfEveryKind() {
  struct {
    int bias;
  } unnamed = {100};
  std::vector<int> out(3);
  const auto first = out.begin();
#pragma acc parallel loop copyout(out[0 : 3])
  for (int i = 0; i < 3; i++)
    first[i] = prime(i) + sample(i) + unnamed.bias;
  CHECK(out[0] == 112 && out[2] == 135 && samples[1] == 21);
}

int main() {
  globalsOfEveryKind();
  implicitCalls();
  resolvedVirtualCall(Square());
  pointersMadeOnTheDevice();
  boundRoutine();
  localClassesAndUnevaluatedNames();
  return verdict();
}
