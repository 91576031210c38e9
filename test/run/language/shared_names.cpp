// A kernel keeps apart the globals, members and local constants that share a name.
#include "../check.h"

namespace physics {
double scale = 2;
double mass = 3;
} // namespace physics
double offset = 100;
double physics_mass = 7;

// The library has these names too.
#define Block 16
#define launch(x) x
#define spread "never used"

static double masses() { return physics::mass * physics_mass; }

struct Body {
  double mass = 10;

  void weigh(double *out) {
#pragma acc parallel loop copyout(out[0 : 4])
    for (int i = 0; i < 4; i++)
      out[i] = physics::mass * mass + masses() + launch(Block);
  }
};

template <int Order> void constants() {
  enum { Points = Order + 1, Area = Points * Points };
  enum class Side : char { Left = Order, Right };
  using Number = float;
  const Number half = 0.5;
  double out[Area];
  {
    enum { Points = 100 };
    using Number = int;
#pragma acc parallel loop copyout(out)
    for (int i = 0; i < Area; i++)
      out[i] = Points + static_cast<int>(Side::Right) + half + Number(half);
  }
  CHECK_EACH(Area, out[i] == 101.5 + Order);
}

namespace exact {
static int pick(double) { return 1; }
} // namespace exact
static int pick(int) { return 2; }
int order(float) { return 10; }

static void localDeclarations(double given) {
  using ::pick;
  using exact::pick;
  int order(double);
  const int table[5] = {};
  enum { Length = sizeof table / sizeof *table };
  using Real = decltype(given);
  double out[Length];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < Length; i++) {
    const Real half = 0.5;
    out[i] = pick(1.0) + pick(1) + order(1.0F) + half;
  }
  CHECK_EACH(Length, out[i] == 23.5);
}

int order(double) { return 20; }

static void declaredTypes() {
  double total = 3, pair[2] = {1, 2};
#pragma acc serial copy(total, pair)
  {
    decltype(total) copy = total;
    decltype(pair) other = {10, 20};
    copy += other[1];
    total += copy + pair[0];
  }
  CHECK(total == 27);
}

struct Field {
  int at(int) { return 1; }
  int at(int) const { return 2; }
};
static int kind(int &) { return 10; }
static int kind(const int &) { return 20; }

static void constantCopies(const Field field, const int number) {
  int chosen = 0;
#pragma acc serial copy(chosen) firstprivate(field)
  chosen = field.at(0) + kind(number);
  CHECK(chosen == 22 && Field().at(0) + kind(chosen) == 11);
}

int main() {
  constantCopies({}, 0);
  declaredTypes();
  localDeclarations(0);
  constants<1>();
  constants<2>();
  double out[4];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < 4; i++) {
    out[i] = physics::scale + ::offset;
    const double scale = i;
    static const double offset[2] = {20, 40};
    out[i] += physics::scale * scale + ::offset + offset[i % 2];
  }
  CHECK_EACH(4, out[i] == 202 + 2 * i + 20 * (i % 2 + 1));
  Body().weigh(out);
  CHECK_EACH(4, out[i] == 30 + 21 + 16);
  return verdict();
}
