// A global that is named with a qualifier stays apart from everything else of its name.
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

int main() {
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
