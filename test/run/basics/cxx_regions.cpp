// Regions in a template, a member function and a lambda, over references and containers.

#include "../check.h"
#include <vector>

namespace {

constexpr int N = 200;

template <typename T> void scale(std::vector<T> &values, const T &factor) {
  T *data = values.data();
  const int n = static_cast<int>(values.size());
#pragma acc parallel loop copy(data[0:n])
  for (int i = 0; i < n; i++)
    data[i] *= factor;
}

class Ramp {
public:
  explicit Ramp(int slope) : slope(slope) {}

  void write(int *out) const {
#pragma acc parallel loop copyout(out[0:N])
    for (int i = 0; i < N; i++)
      out[i] = slope * i;
  }

private:
  int slope;
};

void each_instantiation() {
  std::vector<int> whole(N, 2);
  std::vector<double> real(N, 2);
  scale(whole, 3);
  scale(real, 0.25);
  CHECK_EACH(N, whole[i] == 6 && real[i] == 0.5);
}

void member_function() {
  int out[N];
  Ramp(4).write(out);
  CHECK_EACH(N, out[i] == 4 * i);
}

void lambda() {
  int out[N];
  const auto shift = [](int *to, int by) {
#pragma acc parallel loop copyout(to[0:N])
    for (int i = 0; i < N; i++)
      to[i] = i + by;
  };
  shift(out, 9);
  CHECK_EACH(N, out[i] == i + 9);
}

} // namespace

int main() {
  each_instantiation();
  member_function();
  lambda();
  return verdict();
}
