// Addresses that stand in for data which is not present, so that a kernel which follows one faults.
//
// A host address would not do: the emulator, and a GPU that shares the host's page tables, would
// work on the host's data.

#ifndef ACC2CUDA_RUNTIME_CORE_POISON_H
#define ACC2CUDA_RUNTIME_CORE_POISON_H

#include "core/region.h"

namespace acc2cuda::runtime {

/// No memory lies this high. Distances and comparisons between poisoned pointers still hold.
constexpr Address poisonBit = Address{1} << 55;

inline Address poisoned(Address host) { return host | poisonBit; }
inline bool isPoisoned(Address address) { return address >> 55 == 1; }

/// Records that the region's kernels get a poisoned pointer, and keeps the host from running ahead
/// of them, so that a fault is reported at the region.
void notePoison(Region &region, const std::string &pointer);

/// Lines for an error message, on the poisoned pointers that a directive's kernels were given.
std::string describePoison(const Site &site);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_POISON_H
