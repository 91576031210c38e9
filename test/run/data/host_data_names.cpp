// In host_data, a variable is the device's data however it is named, and keeps its size.

#include "../check.h"

namespace {

constexpr int N = 8;

void increment(int *device) {
#pragma acc parallel loop deviceptr(device)
  for (int i = 0; i < N; i++)
    device[i]++;
}

struct Holder {
  int *pointer = nullptr;
  int stored[N] = {};

  void run() {
#pragma acc data copy(pointer[0:N], stored)
#pragma acc host_data use_device(pointer, stored)
    {
      increment(pointer);
      increment(this->pointer);
      increment(this[0].pointer);
      increment(stored);
      increment((*this).stored);
    }
  }
};

namespace space {

int global[N];

void run() {
#pragma acc data copy(global)
#pragma acc host_data use_device(global)
  {
    increment(global);
    increment(space::global);
  }
}

} // namespace space

#define LENGTH(array) (sizeof(array) / sizeof(array)[0])

void an_array_keeps_its_size() {
  int values[N] = {};
#pragma acc data copy(values)
#pragma acc host_data use_device(values)
  {
    CHECK(sizeof values == N * sizeof(int) && LENGTH(values) == N);
    increment(values);
  }
  CHECK_EACH(N, values[i] == 1);
}

} // namespace

int main() {
  int values[N] = {};
  Holder holder;
  holder.pointer = values;
  holder.run();
  space::run();
  an_array_keeps_its_size();
  CHECK_EACH(N, values[i] == 3 && holder.stored[i] == 2 && space::global[i] == 2);
  return verdict();
}
