// Sorts OpenACC's data with Thrust, without a trip through the host.
//
// targets: gpu

#include <cstdio>

void sortOnDevice(int *keys, int count);

int main() {
  constexpr int count = 1 << 16;
  static int keys[count];
  int misplaced = 0;
#pragma acc data create(keys)
  {
    // An odd multiplier permutes the numbers below a power of two.
#pragma acc parallel loop
    for (int i = 0; i < count; i++)
      keys[i] = i * 12345 % count;
#pragma acc host_data use_device(keys)
    sortOnDevice(keys, count);
#pragma acc parallel loop reduction(+:misplaced)
    for (int i = 0; i < count; i++)
      misplaced += keys[i] != i;
  }
  std::printf("%d keys are misplaced\n", misplaced);
  return misplaced != 0;
}
