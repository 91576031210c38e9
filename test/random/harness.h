// What the random programs call, in C and C++. Each prints one line of checksums.

#ifndef ACC2CUDA_TEST_RANDOM_HARNESS_H
#define ACC2CUDA_TEST_RANDOM_HARNESS_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __cplusplus
#include <vector>

template <class T> class View {
public:
  explicit View(T *first) : first(first) {}
  T &operator()(long k) const { return first[k]; }
  T *data() const { return first; }

private:
  T *first;
};
#endif

struct pair {
  unsigned first, second;
};

static inline int opaque(int number) {
  volatile int hidden = number;
  return hidden;
}

static inline void *opaque_address(const void *address) {
  const void *volatile hidden = address;
  return (void *)hidden;
}

static inline void *same(const void *address) { return (void *)address; }

static unsigned noise;

static inline unsigned next_noise(unsigned limit) {
  noise = noise * 1664525U + 1013904223U;
  return limit == 0 ? noise >> 4 : (noise >> 8) % limit;
}

#define SCRAMBLE(type, first, count, limit)                                                        \
  for (int k = 0; k < (count); k++)                                                                \
  (&(first))[k] = (type)next_noise(limit)

static inline void show(const char *name, const void *data, size_t bytes) {
  unsigned sum = 2166136261U;
  for (size_t k = 0; k < bytes; k++)
    sum = (sum ^ ((const unsigned char *)data)[k]) * 16777619U;
  printf(" %s=%08x", name, sum);
}

static inline void show_number(const char *name, unsigned long number) {
  printf(" %s=%lx", name, number);
}

#define SHOW(name, first, count) show(name, &(first), (count) * sizeof(first))

/// For a list to which owners append in any order. Only each one's own entries have an order.
#define SHOW_BY_OWNER(owners, entries, count, owner_count)                                         \
  do {                                                                                             \
    unsigned *sums = (unsigned *)calloc(owner_count, sizeof(unsigned));                            \
    for (int k = 0; k < (count); k++)                                                              \
      sums[(owners)[k]] = sums[(owners)[k]] * 31 + (unsigned)(entries)[k] + 1;                     \
    SHOW(#entries, sums[0], owner_count);                                                          \
    free(sums);                                                                                    \
  } while (0)

static void *allocations[16];
static int allocation_count;

/// The memory lasts until the program ends.
static inline void *allocate(size_t bytes) {
  return allocations[allocation_count++] = malloc(bytes);
}

static struct {
  void *address;
  size_t bytes;
  char value[1024];
} kept[128];
static int kept_count;

static inline void keep(void *address, size_t bytes) {
  kept[kept_count].address = address;
  kept[kept_count].bytes = bytes;
  memcpy(kept[kept_count++].value, address, bytes);
}

static inline void put_back(void) {
  kept_count--;
  memcpy(kept[kept_count].address, kept[kept_count].value, kept[kept_count].bytes);
}

/// Runs a program if the command line names its label.
static inline void run(int argc, char **argv, int label, int seed, void (*program)(void)) {
  for (int k = 1; k < argc; k++) {
    if (atoi(argv[k]) != label)
      continue;
    noise = (unsigned)seed;
    // A program that hangs ends the process, and the runner goes on with the next.
    alarm(300);
    printf("%d", label);
    program();
    printf(" done\n");
    fflush(stdout);
    while (allocation_count > 0)
      free(allocations[--allocation_count]);
  }
}

#endif // ACC2CUDA_TEST_RANDOM_HARNESS_H
