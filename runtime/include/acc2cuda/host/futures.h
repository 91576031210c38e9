/* Results of reductions that stay on the device, and the loops that run ahead of them.
 *
 * While a thread is keeping, a float or a double may hold a future: a NaN that names a slot on the
 * device. It can be copied, passed and returned. Generated code calls the functions here for all
 * else, and each of them takes a plain number too. */

#ifndef ACC2CUDA_HOST_FUTURES_H
#define ACC2CUDA_HOST_FUTURES_H

#include "launch.h"

/* NOLINTBEGIN(modernize-*,performance-enum-size): this is C. */

#ifdef __cplusplus
extern "C" {
#endif

/* These do not nest. After the end, no future means anything. */
void acc2cuda_begin_keeping(void);
void acc2cuda_end_keeping(void);

/* A result of the region's last launch, in order from 0. If not keeping, it waits for the value. */
double acc2cuda_result(acc2cuda_region *region, int number);

/* Arithmetic, which the kernel with the latest results carries out as it ends. The operation is
 * '+', '-', '*' or '/'. */
double acc2cuda_compute(double left, int operation, double right);
float acc2cuda_computef(float left, int operation, float right);
double acc2cuda_sqrt(double operand);
float acc2cuda_sqrtf(float operand);
double acc2cuda_fabs(double operand);
float acc2cuda_fabsf(float operand);
float acc2cuda_to_float(double operand);

/* Waits for a future's value, and for no later kernel. */
double acc2cuda_value(double operand);
float acc2cuda_valuef(float operand);

/* Gives a variable the value of any future that it holds. Slots are used again, so each step of a
 * loop renews what it carries, which settles it if it is old. */
void acc2cuda_settle(void *variable, acc2cuda_size bytes);
void acc2cuda_renew(void *variable, acc2cuda_size bytes);
#define ACC2CUDA_SETTLE(variable) acc2cuda_settle(&(variable), sizeof(variable))
#define ACC2CUDA_RENEW(variable) acc2cuda_renew(&(variable), sizeof(variable))

/* Speculation. Each test of the loop has a number, and is a guess or is followed.
 *
 * A guess is `left comparison right`, which ends the loop unless it is as `expected`. Once the
 * steps repeat, the host takes that for granted. The device checks it, and cancels all later
 * kernels if it was wrong. The same guess of a later step then ends the loop, having put back the
 * `count` variables that follow. Until then the other tests go as they did in the step before. */
enum { ACC2CUDA_MOST_TESTS = 16, ACC2CUDA_MOST_RESTORED = 16 };
int acc2cuda_guess(int test, int expected, double left, const char *comparison, double right,
                   int count, ...);
#define ACC2CUDA_RESTORE(variable) (void *)&(variable), sizeof(variable)
int acc2cuda_follow_test(int test, int condition);

/* The rest is for kernels and their launchers. */

enum { ACC2CUDA_SLOTS = 2048, ACC2CUDA_MOST_OPERATIONS = 8 };

/* Futures are numbered from 1, and number n has slot n % ACC2CUDA_SLOTS. */
typedef struct acc2cuda_slots {
  double values[ACC2CUDA_SLOTS];
  acc2cuda_size wrong_guess;
} acc2cuda_slots;

enum { ACC2CUDA_LESS = 1, ACC2CUDA_EQUAL = 2, ACC2CUDA_GREATER = 4, ACC2CUDA_UNORDERED = 8 };
enum {
  ACC2CUDA_ROOT = 'r',
  ACC2CUDA_MAGNITUDE = 'm',
  ACC2CUDA_SAME = '=',
  ACC2CUDA_CHECK = '?',
  ACC2CUDA_CONSTANT = -1
};

typedef struct acc2cuda_operation {
  double constant;
  /* Slots, or ACC2CUDA_CONSTANT. */
  short left, right;
  char kind;
  char is_float;
  /* A check gives 1 if the comparison has one of these outcomes. */
  short wrong_outcomes;
} acc2cuda_operation;

/* Where a kernel leaves its results, and what it works out from them. */
typedef struct acc2cuda_keeper {
  /* The number of its first result. The other results follow, and then the operations. */
  acc2cuda_size first;
  acc2cuda_slots *on_device;
  /* Two words for each slot. */
  volatile acc2cuda_size *on_host;
  acc2cuda_size operation_count;
  acc2cuda_operation operations[ACC2CUDA_MOST_OPERATIONS];
} acc2cuda_keeper;

acc2cuda_keeper acc2cuda_keep(acc2cuda_region *region, int results);

/* A kernel's argument that may be a future. */
typedef struct acc2cuda_future {
  const double *slot;
  double value;
} acc2cuda_future;

acc2cuda_future acc2cuda_future_of(double operand);

/* The numbers of the guesses on which a launch rests. */
typedef struct acc2cuda_guard {
  const acc2cuda_size *wrong_guess;
  acc2cuda_size first;
  acc2cuda_size count;
} acc2cuda_guard;

acc2cuda_guard acc2cuda_guard_for(acc2cuda_region *region, acc2cuda_shape shape);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*,performance-enum-size) */

#endif /* ACC2CUDA_HOST_FUTURES_H */
