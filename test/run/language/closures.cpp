// Lambdas and local classes that host code makes run in kernels, with device addresses captured.
// flags: -std=c++17
// env: ACC2CUDA_CHECK_IGNORE=stale
#include "../check.h"

#include <cmath>
#include <vector>

template <class Body> void forall(int count, Body &&body) {
#pragma acc parallel loop
  for (int i = 0; i < count; i++)
    body(i);
}

template <class Term> double sum(int count, const Term &term) {
  double total = 0;
#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < count; i++)
    total += term(i);
  return total;
}

#pragma acc routine seq
static const auto square = [](auto x) { return x * x; };

static void byValue() {
  using namespace std;
  using Real = double;
  constexpr int count = 8;
  const int table[2] = {10, 20};
  Real storage[count] = {};
  Real *out = storage;
  const vector<int> extra(count, 100);
  int base = 3;
  const auto inner = [base, twice = 2 * base](int i) { return base + twice + i; };
#pragma acc data copyout(out[0 : count])
  {
    forall(count,
           [=](int i) { out[i] = inner(i) + table[i % 2] + extra[i] + sqrt(Real(count * 2)); });
    CHECK(storage[0] == 0);
  }
  for (int i = 0; i < count; i++)
    CHECK(storage[i] == 113 + i + table[i % 2]);
}

static void byReference() {
  std::vector<int> values(6);
  int fixed[6];
  int storage[6] = {};
  int *pointer = storage;
  int step = 4;
  int count = 0;
#pragma acc data copy(pointer[0 : 6])
  forall(6, [&](auto i) {
    values[i] = fixed[i] = pointer[i] = square(i) * step;
#pragma acc atomic
    count++;
  });
  CHECK(values[5] == 100 && fixed[5] == 100 && storage[5] == 100 && count == 6);
}

template <class Real> class Field {
public:
  explicit Field(int count) : values_(count, 1) {}
  void scale(Real factor) {
    forall(size(), [this, factor](int i) { values_[i] *= factor + this->bias(); });
  }
  double total() const;
  int size() const { return static_cast<int>(values_.size()); }

private:
  Real bias() const { return bias_; }
  std::vector<Real> values_;
  Real bias_ = 1;
};

template <class Real> double Field<Real>::total() const {
  return sum(size(), [&](int i) -> double { return values_[i]; });
}

static void members() {
  Field<float> narrow(5);
  Field<double> wide(3);
  narrow.scale(2);
  wide.scale(0.5);
  CHECK(narrow.total() == 15 && wide.total() == 4.5);
}

static void localClasses() {
  enum Mode { Plain, Doubled };
  struct Term {
    Mode mode;
    double operator()(int i) const { return mode == Doubled ? 2 * i : i; }
  };
  const Term term{Doubled};
  CHECK(sum(4, term) == 12);
  CHECK(sum(4, [term](int i) { return [term, i] { return term(i) + Term{Plain}(i); }(); }) == 18);
}

static void besideItsRegion() {
  int out[4];
  int shift = 5;
  auto shifted = [shift](int i) mutable { return i + shift; };
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < 4; i++)
    out[i] = shifted(square(i));
  CHECK(out[3] == 14 && shifted(1) == 6);
}

int main() {
  byValue();
  byReference();
  members();
  localClasses();
  besideItsRegion();
  return verdict();
}
