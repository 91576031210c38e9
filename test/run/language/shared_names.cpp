// A kernel keeps apart the globals, members and local constants that share a name.
#include "../check.h"

namespace physics {
double scale = 2;
double mass = 3;
} // namespace physics
double offset = 100;

struct Body {
  double mass = 10;

  void weigh(double *out) {
#pragma acc parallel loop copyout(out[0 : 4])
    for (int i = 0; i < 4; i++)
      out[i] = physics::mass * mass;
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

int main() {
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
  CHECK_EACH(4, out[i] == 30);
  return verdict();
}
