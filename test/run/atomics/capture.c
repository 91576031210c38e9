// atomic capture in every form hands each thread a different value; read and write are whole.

#include "../check.h"

enum { N = 500 };

/// Whether the tickets are first, first + 1 and so on, in any order.
static int are_consecutive(const int *tickets, int first) {
  int seen[N] = {0};
  for (int i = 0; i < N; i++)
    if (tickets[i] < first || tickets[i] >= first + N || seen[tickets[i] - first]++)
      return 0;
  return 1;
}

static void expressions(void) {
  int x[7] = {0}, got[7][N];
#pragma acc parallel loop copy(x) copyout(got)
  for (int i = 0; i < N; i++) {
#pragma acc atomic capture
    got[0][i] = x[0]++;
#pragma acc atomic capture
    got[1][i] = ++x[1];
#pragma acc atomic capture
    got[2][i] = x[2]--;
#pragma acc atomic capture
    got[3][i] = --x[3];
#pragma acc atomic capture
    got[4][i] = x[4] += 1;
#pragma acc atomic capture
    got[5][i] = x[5] = x[5] - 1;
#pragma acc atomic capture
    got[6][i] = x[6] = 1 + x[6];
  }
  const int first[7] = {0, 1, 1 - N, -N, 1, -N, 1};
  CHECK_EACH(7, are_consecutive(got[i], first[i]));
}

static void blocks(void) {
  int x[6] = {0}, got[6][N];
#pragma acc parallel loop copy(x) copyout(got)
  for (int i = 0; i < N; i++) {
#pragma acc atomic capture
    {
      got[0][i] = x[0];
      x[0] += 1;
    }
#pragma acc atomic capture
    {
      x[1] += 1;
      got[1][i] = x[1];
    }
#pragma acc atomic capture
    {
      got[2][i] = x[2];
      x[2] = x[2] - 1;
    }
#pragma acc atomic capture
    {
      x[3] = 1 + x[3];
      got[3][i] = x[3];
    }
#pragma acc atomic capture
    {
      got[4][i] = x[4];
      ++x[4];
    }
#pragma acc atomic capture
    {
      x[5]--;
      got[5][i] = x[5];
    }
  }
  const int first[6] = {0, 1, 1 - N, 1, 0, -N};
  CHECK_EACH(6, are_consecutive(got[i], first[i]));
}

static void exchange(void) {
  int last = 0, got[N];
#pragma acc parallel loop copy(last) copyout(got[1:N-1])
  for (int i = 1; i < N; i++) {
#pragma acc atomic capture
    {
      got[i] = last;
      last = i;
    }
  }
  got[0] = last;
  CHECK(are_consecutive(got, 0));
}

static void read_and_write(void) {
  const long both_halves = 0x100000001;
  long shared = both_halves, got[N];
#pragma acc parallel loop copy(shared) copyout(got)
  for (int i = 0; i < N; i++) {
#pragma acc atomic write
    shared = (i + 2) * both_halves;
#pragma acc atomic read
    got[i] = shared;
  }
  CHECK_EACH(N, got[i] > both_halves && got[i] % both_halves == 0);
  CHECK(shared > both_halves && shared % both_halves == 0);
}

int main(void) {
  expressions();
  blocks();
  exchange();
  read_and_write();
  return verdict();
}
