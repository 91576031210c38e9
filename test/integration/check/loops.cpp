// -acc-check on loops whose iterations conflict. With -DRIGHT, each is mended as its report says.
//
// RUN: %cxx -acc=emulate -acc-check -O2 %s -o %t.wrong
// RUN: not %t.wrong 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %cxx -acc=emulate -acc-check -O2 -DRIGHT %s -o %t.right
// RUN: %t.right 2>&1 | count 0
// RUN: %cxx -acc=emulate -acc-check -O2 -DRIGHT --host-compiler clang++-22 %s -o %t.right
// RUN: %t.right 2>&1 | count 0

#ifdef RIGHT
#define MEND(directive) _Pragma(#directive)
#define CLAUSE(...) __VA_ARGS__
#define EITHER(wrong, right) right
#else
#define MEND(directive)
#define CLAUSE(...)
#define EITHER(wrong, right) wrong
#endif

constexpr int N = 300;
static double a[N], b[N];
static int keys[N];
static volatile double seen;

static void reductionOfScalar() {
  double sum = 0;
#pragma acc parallel loop copy(sum) CLAUSE(reduction(+:sum))
  for (int i = 0; i < N; ++i)
    sum += a[i];
  // CHECK: loops.cpp:[[@LINE-2]]: error: iterations of a parallel loop conflict: they all update 'sum'
  // CHECK: add 'reduction(+:sum)'
  seen = sum;
}

static void reductionInMemory(double *total) {
#pragma acc parallel loop gang vector copy(total[0:1]) CLAUSE(reduction(+:total[0:1]))
  for (int i = 0; i < N; ++i)
    total[0] += a[i];
  // CHECK: loops.cpp:[[@LINE-1]]: error: iterations of a parallel loop conflict on 'total[0:1]'
  // CHECK: reduction(+:total[0:1])
}

static void privateArray() {
  double work[2];
#pragma acc parallel loop gang vector EITHER(create, private)(work)
  for (int i = 0; i < N; ++i) {
    work[keys[i] % 2] = a[i];
    // CHECK: loops.cpp:[[@LINE-1]]: error: iterations of a parallel loop conflict on 'work'
    // CHECK: add 'private(work)'
    b[i] = work[keys[i] % 2];
  }
}

static void atomicUpdate() {
  int counts[7] = {};
#pragma acc parallel loop
  for (int i = 0; i < N; ++i) {
    MEND(acc atomic)
    counts[keys[i]]++;
    // CHECK: loops.cpp:[[@LINE-1]]: error: iterations of a parallel loop conflict on 'counts'
    // CHECK: {{^}}  put '#pragma acc atomic' before
  }
}

static void amongLanes() {
#pragma acc parallel loop gang vector_length(64)
  for (int row = 0; row < 3; ++row) {
    int counts[7] = {};
#pragma acc loop vector
    for (int i = 0; i < N; ++i) {
      MEND(acc atomic)
      counts[keys[i]]++;
      // CHECK: loops.cpp:[[@LINE-1]]: error: iterations of a parallel loop conflict on a private variable
      // CHECK-NEXT: counts[keys[i]]++;
    }
    b[row] = counts[row];
  }
}

static void dependence(int count) {
#pragma acc parallel loop
  for (int i = 0; i < count; ++i)
    b[i + 20] += b[i] + 1;
  // CHECK: loops.cpp:[[@LINE-1]]: error: iterations of a parallel loop conflict on 'b'
  // CHECK: #pragma acc loop seq
}

static void carriedScalar() {
  double last = 0;
#pragma acc parallel loop CLAUSE(seq)
  for (int i = 0; i < N; ++i) {
    b[i] = last;
    last = a[i];
  }
  // CHECK: loops.cpp:[[@LINE-4]]: error: iterations of a parallel loop conflict: 'last' passes from
  // CHECK: #pragma acc loop seq
}

static void hiddenDependence() {
#pragma acc parallel loop
  for (int i = 0; i < N; ++i)
    EITHER(a, b)[i] = a[keys[i]] + 1;
  // CHECK: loops.cpp:[[@LINE-1]]: error: iterations of a parallel loop conflict on 'a'
  // CHECK: one writes 8-byte element 0 and another reads it
}

static void gangsDoNotWait() {
#pragma acc parallel CLAUSE(num_gangs(1)) EITHER(num_gangs(4), )
  {
#pragma acc loop gang
    for (int i = 0; i < N; ++i)
      a[i] = -i - 1;
    // CHECK: error: iterations of a parallel loop conflict on 'a'
    // CHECK: need a region each
#pragma acc loop gang
    for (int i = 0; i < N; ++i)
      b[i] = a[N - 1 - i];
  }
}

// Whichever iteration comes last, the value is the same.
static void harmless() {
  int found[1] = {};
#pragma acc parallel loop gang vector
  for (int i = 0; i < N; ++i)
    if (keys[i] == 3)
      found[0] = 1;
  seen = found[0];
}

int main() {
  for (int i = 0; i < N; ++i) {
    a[i] = i + 1;
    keys[i] = i % 7;
  }
  double total = 0;
  reductionOfScalar();
  reductionInMemory(&total);
  privateArray();
  atomicUpdate();
  amongLanes();
  dependence(EITHER(21, 20));
  carriedScalar();
  hiddenDependence();
  gangsDoNotWait();
  harmless();
  // CHECK: -acc-check found 9 mistakes
}
