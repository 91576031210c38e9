// A class that maps itself through `this`, and data regions that an exception leaves.
// env: ACC2CUDA_CHECK_IGNORE=stale

#include "../check.h"
#include <openacc.h>
#include <stdexcept>

namespace {

constexpr int N = 80;

class Mirror {
public:
  Mirror(double *values, int length) : values(values), length(length) {
#pragma acc enter data copyin(this[0:1], this->values[0:length])
  }

  ~Mirror() {
#pragma acc exit data copyout(values[0:length])
#pragma acc exit data delete(this[0:1])
  }

  void add(double amount) {
#pragma acc parallel loop present(this[0:1], values[0:length])
    for (int i = 0; i < length; i++)
      values[i] += amount;
  }

private:
  double *values;
  int length;
};

void an_object_owns_its_mapping() {
  double values[N];
  FILL(values, N, i);
  {
    Mirror mirror(values, N);
    mirror.add(0.5);
    mirror.add(0.25);
    CHECK(acc_is_present(&mirror, sizeof mirror) && values[0] == 0);
  }
  CHECK_EACH(N, values[i] == i + 0.75);
  CHECK(!acc_is_present(values, sizeof values));
}

void give_up() { throw std::runtime_error("no convergence"); }

void an_exception_ends_the_region() {
  int a[N] = {};
  bool caught = false;
  try {
#pragma acc data copy(a)
    {
#pragma acc parallel loop
      for (int i = 0; i < N; i++)
        a[i] = i;
      give_up();
    }
  } catch (const std::runtime_error &) {
    caught = true;
  }
  CHECK(caught && !acc_is_present(a, sizeof a));
  CHECK_EACH(N, a[i] == i);
}

} // namespace

int main() {
  an_object_owns_its_mapping();
  an_exception_ends_the_region();
  return verdict();
}
