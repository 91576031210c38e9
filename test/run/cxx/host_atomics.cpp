// std::atomic, std::atomic_ref and GCC's atomic built-in functions are atomic on the device.
// flags: -std=c++20
#include "../check.h"

#include <atomic>

int main() {
  constexpr int Count = 5000;
  int bins[4] = {};
  double total[1] = {};
  unsigned char bits[2] = {};
  long most[1] = {};
  std::atomic<int> tickets{0};
#pragma acc parallel loop copy(bins, total, bits, most, tickets)
  for (int i = 0; i < Count; i++) {
    std::atomic_ref<int>(bins[i % 4])++;
    std::atomic_ref<double>(total[0]).fetch_add(0.5, std::memory_order_relaxed);
    __atomic_fetch_or(&bits[i % 2], 1 << i % 8, __ATOMIC_SEQ_CST);
    for (long seen = 0; seen < i;)
      seen = __sync_val_compare_and_swap(most, seen, i);
    tickets += 2;
  }
  CHECK_EACH(4, bins[i] == Count / 4);
  CHECK(total[0] == 0.5 * Count);
  CHECK(bits[0] == 0x55 && bits[1] == 0xAA);
  CHECK(most[0] == Count - 1);
  CHECK(tickets == 2 * Count);
  return verdict();
}
