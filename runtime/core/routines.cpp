// Keeps the pairs that files register as they are loaded.

#include "core/routines.h"

#include "acc2cuda/host/module.h"

#include <map>
#include <mutex>
#include <shared_mutex>

namespace acc2cuda::runtime {
namespace {

struct Pairs {
  std::shared_mutex mutex;
  std::map<Address, Address> ofHost;
  std::map<Address, Address> ofKernels;

  Address find(const std::map<Address, Address> &side, Address other) {
    const std::shared_lock lock(mutex);
    const auto found = side.find(other);
    return found != side.end() ? found->second : other;
  }
};

Pairs &pairs() {
  static Pairs &instance = *new Pairs;
  return instance;
}

} // namespace

Address routineOfHost(Address ofKernels) { return pairs().find(pairs().ofHost, ofKernels); }
Address routineOfKernels(Address ofHost) { return pairs().find(pairs().ofKernels, ofHost); }

} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

void acc2cuda_add_routine(void (*of_host)(), const void *of_kernels) {
  const auto host = reinterpret_cast<Address>(of_host);
  const Address kernels = addressOf(of_kernels);
  const std::scoped_lock lock(pairs().mutex);
  pairs().ofHost[kernels] = host;
  pairs().ofKernels[host] = kernels;
}
