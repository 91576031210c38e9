// Checks for the self-checking programs, in C and C++. A failed one prints its line and goes on.

#ifndef ACC2CUDA_TEST_RUN_CHECK_H
#define ACC2CUDA_TEST_RUN_CHECK_H

#include <stdio.h>

static int failed_checks;

/// What main returns.
static inline int verdict(void) { return failed_checks == 0 ? 0 : 1; }

static inline int check(int holds, const char *file, int line, const char *function,
                        const char *condition, long index) {
  if (holds)
    return 1;
  failed_checks++;
  fprintf(stderr, "%s:%d: in %s: failed: %s", file, line, function, condition);
  if (index >= 0)
    fprintf(stderr, ", at i = %ld", index);
  fprintf(stderr, "\n");
  return 0;
}

#define CHECK(...) check(!!(__VA_ARGS__), __FILE__, __LINE__, __func__, #__VA_ARGS__, -1)

/// Checks a condition on `i` for each i from 0 up to count, as far as the first that fails.
#define CHECK_EACH(count, ...)                                                                     \
  for (int i = 0; i < (count); i++)                                                                \
    if (!check(!!(__VA_ARGS__), __FILE__, __LINE__, __func__, #__VA_ARGS__, i))                    \
  break

/// Sets the first count elements to a value that may use their index, `i`.
#define FILL(array, count, ...)                                                                    \
  for (int i = 0; i < (count); i++)                                                                \
  (array)[i] = (__VA_ARGS__)

#endif // ACC2CUDA_TEST_RUN_CHECK_H
