// -acc-check on mistakes with data. With -DRIGHT, each is mended as its report says.
//
// RUN: %cc -acc=emulate -acc-check -O2 %s -o %t.wrong
// RUN: not %t.wrong 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: env ACC2CUDA_CHECK_IGNORE=stale,wait,unwritten,bounds,pointer %t.wrong
// RUN: env ACC2CUDA_CHECK_IGNORE=data.c:46,ata.c:61 not %t.wrong 2>&1 | grep 'found 14 mistakes'
// RUN: env ACC2CUDA_CHECK_IGNORE=all not %t.wrong 2>&1 | grep 'its items are FILE:LINE, stale'
// RUN: %cc -acc=emulate -acc-check -O2 -DRIGHT %s -o %t.right
// RUN: %t.right 2>&1 | count 0
//
// The same from Clang, and linked apart with no flags.
// RUN: export ACC2CUDA_CC=clang-22 ACC2CUDA_CXX=clang++-22
// RUN: %cc -acc=emulate -acc-check -Werror -c %s -o %t.o && %cc %t.o -o %t.wrong
// RUN: not %t.wrong 2>&1 | FileCheck %s --implicit-check-not=error:

#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef RIGHT
#define MEND(directive) _Pragma(#directive)
#define EITHER(wrong, right) right
#else
#define MEND(directive)
#define EITHER(wrong, right) wrong
#endif

enum { N = 100 };
static volatile double seen;

static double *counting(void) {
  double *array = malloc(N * sizeof *array);
  for (int i = 0; i < N; ++i)
    array[i] = i + 1;
  return array;
}

static void host_changed_it(double *a, double *b) {
#pragma acc data copyin(a[0:N]) copyout(b[0:N])
  {
    a[7] = -1;
    MEND(acc update device(a[0:N]))
#pragma acc parallel loop
    for (int i = 0; i < N; ++i)
      b[i] = a[i];
    // CHECK: data.c:[[@LINE-1]]: error: a kernel read a stale copy of 'a[0:N]'
    // CHECK-NEXT: b[i] = a[i];
    // CHECK-NEXT: 8-byte element 7 was last written by the host, at {{.*}}data.c:[[@LINE-7]]
    // CHECK-NEXT: update device(a[0:N])' before 'parallel loop' at {{.*}}data.c:[[@LINE-6]]
  }
}

static void library_changed_it(double *a, double *b) {
#pragma acc data copyin(a[0:N]) copyout(b[0:N])
  {
    sscanf("0.5", "%lf", &a[3]);
    MEND(acc update device(a[3:1]))
#pragma acc parallel loop
    for (int i = 0; i < N; ++i)
      b[i] = a[i];
    // CHECK: data.c:[[@LINE-1]]: error: a kernel read a stale copy of 'a[0:N]'
    // CHECK: element 3 was last written by the host{{$}}
  }
}

// The host stores the value that it has already.
static void host_reset_it(void) {
  int counts[4] = {0};
#pragma acc data copyin(counts)
  for (int step = 0; step < 2; ++step) {
    memset(counts, 0, sizeof counts);
    MEND(acc update device(counts))
#pragma acc parallel loop
    for (int i = 0; i < 4; ++i)
      counts[i] += 1;
    // CHECK: data.c:[[@LINE-1]]: error: a kernel read a stale copy of 'counts'
    // CHECK: the host, at {{.*}}data.c:[[@LINE-6]]
  }
}

static void device_is_newer(double *a, double *b) {
#pragma acc data copy(a[0:N])
  {
#pragma acc parallel loop
    for (int i = 0; i < N; ++i)
      a[i] *= 2;
    MEND(acc update self(a[0:N]))
    seen = a[5];
    // CHECK: data.c:[[@LINE-1]]: error: the host read 'a[0:N]', which is newer on the device
    // CHECK: element 5 was last written by a kernel, at {{.*}}data.c:[[@LINE-4]]
    // CHECK-NEXT: #pragma acc update self(a[0:N])
    memcpy(b, a, 2 * sizeof *a);
    // CHECK: data.c:[[@LINE-1]]: error: the host read 'a[0:N]', which is newer on the device
  }
}

static void never_copied_back(double *a) {
#pragma acc parallel loop EITHER(copyin, copy)(a[0:N])
  for (int i = 0; i < N; ++i)
    a[i] *= 2;
  seen = a[5];
  // CHECK: data.c:[[@LINE-1]]: error: the host read 'a[0:N]', whose newer device copy was never
  // CHECK: deleted by 'parallel loop' at {{.*}}data.c:[[@LINE-5]]
  // CHECK-NEXT: copyout(a[0:N])
}

static void transfer_not_waited_for(double *a) {
#pragma acc parallel loop copy(a[0:N]) async(2)
  for (int i = 0; i < N; ++i)
    a[i] *= 2;
  MEND(acc wait(2))
  seen = a[5];
  // CHECK: data.c:[[@LINE-1]]: error: the host read 'a[0:N]' without waiting for its transfer
  // CHECK: 'parallel loop' at {{.*}}data.c:[[@LINE-6]], on queue 2
  // CHECK-NEXT: #pragma acc wait(2)
#pragma acc wait
}

// To read the old value is fine if an update then fetches the new one.
static void kernel_not_waited_for(double *a) {
#pragma acc data copy(a[0:N])
  {
#pragma acc parallel loop async(3)
    for (int i = 0; i < N; ++i)
      a[i] *= 2;
    seen = a[5];
    // CHECK: data.c:[[@LINE-1]]: error: the host read 'a[0:N]' while a kernel was changing it
    // CHECK: update self(a[0:N]) wait(3)
    MEND(acc update self(a[0:N]) wait(3))
#pragma acc wait
  }
}

static void queues_not_ordered(double *a, double *b) {
#pragma acc data copy(a[0:N], b[0:N])
  {
#pragma acc parallel loop async(1)
    for (int i = 0; i < N; ++i)
      a[i] *= 2;
    MEND(acc wait(1) async(2))
#pragma acc parallel loop async(2)
    for (int i = 0; i < N; ++i)
      b[i] += a[i];
    // CHECK: data.c:[[@LINE-1]]: error: a kernel read 'a[0:N]' while another queue may
    // CHECK: #pragma acc wait(1) async(2)
    MEND(acc wait(2))
#pragma acc update self(b[0:N])
    // CHECK: data.c:[[@LINE-1]]: error: a transfer read 'b[0:N]' while another queue may
    // CHECK: '#pragma acc wait(2)' before 'update'
#pragma acc wait
  }
}

static void nothing_wrote_it(double *a) {
#pragma acc parallel loop EITHER(copyout, copy)(a[0:N])
  for (int i = 0; i < N; ++i)
    a[i] += 1;
  // CHECK: data.c:[[@LINE-1]]: error: a kernel read 'a[0:N]', which nothing has written
  // CHECK: copyin(a[0:N])
}

static void outside_the_section(double *a, double *b) {
#pragma acc parallel loop copyin(a[0:EITHER(N - 1, N)]) copyout(b[0:N - 1])
  for (int i = 0; i < N - 1; ++i)
    b[i] = a[i + 1];
  // CHECK: data.c:[[@LINE-1]]: error: a kernel read outside 'a[0:
  // CHECK: element 99, where the device has 0 to 98
  // CHECK-NEXT: widen the section in 'parallel loop' at {{.*}}data.c:[[@LINE-5]]
#pragma acc parallel loop copy(b[EITHER(50, 0):50])
  for (int i = 0; i < 50; ++i)
    b[i] = 0;
  // CHECK: data.c:[[@LINE-1]]: error: a kernel wrote outside 'b[
  // CHECK: element 0, where the device has 50 to 99
}

static void deleted_too_soon(double *a) {
  double *device = acc_copyin(a, N * sizeof *a);
  EITHER(acc_delete(a, N * sizeof *a), );
#pragma acc parallel loop deviceptr(device)
  for (int i = 0; i < N; ++i)
    device[i] = 0;
  // CHECK: data.c:[[@LINE-1]]: error: a kernel wrote the data that acc_copyin at {{.*}}data.c:{{[0-9]+}} mapped, which is no longer
  // CHECK: deleted by acc_delete
}

static void unwritten_block(void) {
  int *block = acc_malloc(N * sizeof *block);
#pragma acc parallel loop deviceptr(block)
  for (int i = 0; i < N; ++i)
    block[i] EITHER(+=, =) 1;
  // CHECK: data.c:[[@LINE-1]]: error: a kernel read memory from acc_malloc at {{.*}}data.c:[[@LINE-4]], which nothing has written
  acc_free(block);
}

// Scratch data is never copied back, and its place is then used for something else.
static __attribute__((noinline)) void leave_scratch_on_stack(void) {
  int scratch[N] = {0};
#pragma acc parallel loop create(scratch)
  for (int i = 0; i < N; ++i)
    scratch[i] = -1;
}

static __attribute__((noinline)) void reuse_stack(void) {
  char text[N * sizeof(int)];
  explicit_bzero(text, sizeof text);
  for (size_t i = 0; i < sizeof text; ++i)
    seen = text[i];
}

static void reuse_heap(void) {
  int *scratch = calloc(4 * N, sizeof *scratch);
#pragma acc parallel loop create(scratch[0:4 * N])
  for (int i = 0; i < 4 * N; ++i)
    scratch[i] = -1;
  free(scratch);
  scratch = calloc(4 * N, sizeof *scratch);
  seen = scratch[N];
}

int main(void) {
  host_changed_it(counting(), counting());
  library_changed_it(counting(), counting());
  host_reset_it();
  device_is_newer(counting(), counting());
  never_copied_back(counting());
  transfer_not_waited_for(counting());
  kernel_not_waited_for(counting());
  queues_not_ordered(counting(), counting());
  nothing_wrote_it(counting());
  outside_the_section(counting(), counting());
  deleted_too_soon(counting());
  unwritten_block();
  leave_scratch_on_stack();
  reuse_stack();
  reuse_heap();
  // CHECK: -acc-check found 15 mistakes
}
