// `restrict` keeps its meaning in C, which is weaker than what nvcc reads into it, and a kernel
// takes arrays for separate only where they are.
// flags: -O3

#include "../check.h"

enum { Gangs = 8, Lanes = 64, Size = Gangs * Lanes };

typedef int *restrict only;

// One lane changes an element that all lanes have read, and all read it again.
static void across_barriers(int *restrict a, only seen) {
#pragma acc parallel loop gang vector_length(Lanes) copy(a[0:Gangs]) copyout(seen[0:Size])
  for (int g = 0; g < Gangs; g++) {
    const int before = a[g];
#pragma acc loop vector
    for (int i = 0; i < 1; i++)
      a[g + i] = before + 1;
#pragma acc loop vector
    for (int i = 0; i < Lanes; i++)
      seen[g * Lanes + i] = a[g] - before;
  }
}

static void through_locals(int *a, int *b, int *seen) {
#pragma acc parallel num_gangs(1) vector_length(Lanes) copy(a[0:1], b[0:1]) copyout(seen[0:Lanes])
  {
    int *restrict first = a;
    only second = b;
    const int before = *first + *second;
    ++*first;
    ++*second;
#pragma acc loop vector
    for (int i = 0; i < Lanes; i++)
      seen[i] = *first + *second - before;
  }
}

#pragma acc routine vector
static void bump(only first, int *restrict seen) {
  const int before = *first;
  *first = before + 1;
#pragma acc loop vector
  for (int i = 0; i < Lanes; i++)
    seen[i] = *first - before;
}

static void in_routine(int *a, int *seen) {
#pragma acc parallel loop gang vector_length(Lanes) copy(a[0:Gangs]) copyout(seen[0:Size])
  for (int g = 0; g < Gangs; g++)
    bump(a + g, seen + g * Lanes);
}

// A pointer made from a restrict pointer may lead to the same elements.
static void with_copy(int *restrict a, int *restrict seen) {
  int *same = a;
#pragma acc parallel loop copy(a[0:Size]) copyout(seen[0:Size])
  for (int i = 0; i < Size; i++) {
    const int before = same[i];
    a[i] = before + 1;
    seen[i] = same[i] - before;
  }
}

static void running_sums(const int *from, int *to) {
#pragma acc parallel loop present(from[0:Size], to[0:Size])
  for (int column = 0; column < Lanes; column++) {
#pragma acc loop seq
    for (int row = 1; row < Gangs; row++)
      to[row * Lanes + column] = from[(row - 1) * Lanes + column] + 1;
  }
}

// A load is from an array that is only read, or from what the thread has just stored.
static void choose(int rows, const int *restrict edge, int *restrict a) {
#pragma acc parallel loop copyin(edge[0:Size]) copy(a[0:Size])
  for (int column = 0; column < Lanes; column++) {
#pragma acc loop seq
    for (int at = column; at < rows * Lanes; at += Lanes)
      a[at] = 1 + (at % Size < Lanes ? edge[at] : a[at - Lanes]);
  }
}

static void count_down(int at, int end, const int *restrict edge, int *restrict a) {
  for (; at < end; at += Lanes)
    a[at] = 1 + (at % Size < Lanes ? edge[at] : a[at - Lanes]);
}

typedef const int *restrict only_read;

static void count_down_again(int at, int end, only_read edge, only a) {
  for (; at < end; at += Lanes)
    a[at] = 1 + (at % Size < Lanes ? edge[at] : a[at - Lanes]);
}

static void choose_in_routines(int rows, const int *edge, int *a) {
#pragma acc parallel loop copyin(edge[0:Size]) copy(a[0:Size])
  for (int column = 0; column < Lanes; column += 2)
    count_down(column, rows * Lanes, edge, a);
#pragma acc parallel loop copyin(edge[0:Size]) copy(a[0:Size])
  for (int column = 1; column < Lanes; column += 2)
    count_down_again(column, rows * Lanes, edge, a);
}

static int first[Size], second[Size];
#pragma acc declare create(second)

#pragma acc routine seq
static int peek(int i) { return second[i]; }

// The routine comes to the array by another way than the kernel's parameter.
static void with_global(void) {
#pragma acc parallel loop copyout(first)
  for (int i = 0; i < Size; i++) {
    second[i] = 1;
    const int before = peek(i);
    second[i] = 2;
    first[i] = peek(i) - before;
  }
}

int main(void) {
  void (*const ones[])(int *, int *) = {across_barriers, in_routine, with_copy};
  int a[Size] = {0}, seen[Size];
  for (int which = 0; which < 3; which++) {
    FILL(seen, Size, 0);
    ones[which](a, seen);
    CHECK_EACH(Size, seen[i] == 1);
  }
  FILL(seen, Size, 0);
  through_locals(a, a + 1, seen);
  CHECK_EACH(Lanes, seen[i] == 2);

  int edge[Size] = {0};
  void (*const choices[])(int, const int *, int *) = {choose, choose_in_routines};
  for (int which = 0; which < 2; which++) {
    FILL(a, Size, -Size);
    choices[which](Gangs, edge, a);
    CHECK_EACH(Size, a[i] == i / Lanes + 1);
  }

  FILL(a, Size, 0);
  FILL(seen, Size, 0);
#pragma acc data copy(a, seen)
  {
    running_sums(a, seen);
    running_sums(a, a);
  }
  CHECK_EACH(Size, seen[i] == (i >= Lanes) && a[i] == i / Lanes);

  with_global();
  CHECK_EACH(Size, first[i] == 1);
  return verdict();
}
