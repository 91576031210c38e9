// The atomic functions that nvc++ declares in every file, of those that the atomic directive cannot
// express. The empty pack lets any overload of the program's own, or of CUDA's, win.

#ifndef ACC2CUDA_NVHPC_ATOMICS_H
#define ACC2CUDA_NVHPC_ATOMICS_H

// NOLINTBEGIN(readability-identifier-naming): NVIDIA chose these names.

template <class Value, class Given, class Other, class... None>
Value atomicCAS(Value *place, Given expected, Other wanted, None...) {
  auto seen = static_cast<Value>(expected);
  auto value = static_cast<Value>(wanted);
  __atomic_compare_exchange(place, &seen, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return seen;
}

#define ACC2CUDA_ATOMIC_EXTREME(name, beats)                                                       \
  template <class Value, class Given, class... None>                                               \
  Value name(Value *place, Given given, None...) {                                                 \
    auto value = static_cast<Value>(given);                                                        \
    Value seen;                                                                                    \
    __atomic_load(place, &seen, __ATOMIC_RELAXED);                                                 \
    while (value beats seen && !__atomic_compare_exchange(place, &seen, &value, false,             \
                                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {   \
    }                                                                                              \
    return seen;                                                                                   \
  }
ACC2CUDA_ATOMIC_EXTREME(atomicMin, <)
ACC2CUDA_ATOMIC_EXTREME(atomicMax, >)
#undef ACC2CUDA_ATOMIC_EXTREME

// NOLINTEND(readability-identifier-naming)

#endif // ACC2CUDA_NVHPC_ATOMICS_H
