// Pointers that are members are checked at launch, with the values that the device has for them.

#include "../check.h"

namespace {

enum { N = 500 };

struct Row {
  int *data;

  void follow(const Row *other) const {
#pragma acc kernels
    for (int i = 0; i < N - 1; i++)
      data[i + 1] = other->data[i] + 1;
  }
};

} // namespace

int main() {
  int first[N] = {}, second[N] = {};
  Row one{first}, other{second};
#pragma acc data copyin(one, other) copy(one.data[0:N], other.data[0:N])
  one.follow(&other);
  CHECK_EACH(N, first[i] == (i > 0));

#pragma acc data copyin(one, other) copy(one.data[0:N], other.data[0:N])
  {
#pragma acc serial present(one, other)
    other.data = one.data;
    one.follow(&other);
  }
  CHECK_EACH(N, first[i] == i);
  return verdict();
}
