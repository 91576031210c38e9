// `if target` and the macros of <nv/target> choose a side, which alone need compile there.
// flags: -include acc2cuda/nvhpc.h
// targets: gpu
#include <cassert>
#include <iostream>
#include <nv/target>
#include <vector>

// clang-format off
#define ON_HOST(code) if target (nv::target::is_host) code
// clang-format on

struct Aim {
  explicit Aim(int at) : target(at) {}
  int target;
};

static std::vector<int> hosts;

template <class Number> static Number side(Number scale) {
  if target (nv::target::is_device)
    return scale;
  else
    hosts.push_back(1);
  return 2 * scale;
}

static int by_macros() {
  int result = 0;
  NV_IF_TARGET(NV_IS_DEVICE, (result += 1;), (std::cout << std::flush; result += 2;))
  NV_IF_TARGET(NV_IS_HOST, (hosts.push_back(2);))
  NV_DISPATCH_TARGET(NV_IS_EXACTLY_SM_35, (result += 100;), NV_PROVIDES_SM_70, (result += 10;),
                     NV_ANY_TARGET, (result += 20;))
  return result;
}

int main() {
  using namespace nv::target;
  for (const bool on_device : {true, false}) {
    int sum = 0;
#pragma acc kernels loop independent reduction(+ : sum) if (on_device)
    for (int i = 0; i < 8; i++) {
      ON_HOST({ std::cout << std::flush; })
      if target (provides(sm_70) && !is_exactly(sm_35))
        sum += Aim(1000).target;
      sum += side(100) + by_macros();
    }
    assert(sum == 8 * (on_device ? 1111 : 222));
  }
  assert(hosts.size() == 16);
}
