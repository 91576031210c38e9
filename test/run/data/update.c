// update moves just the elements it names: ranges, columns, blocks and members.

#include "../check.h"

enum { N = 10 };

static int cube[N][N][N];
static int *const flat = &cube[0][0][0];

static void number_on_device(void) {
#pragma acc parallel loop collapse(3) present(cube)
  for (int z = 0; z < N; z++)
    for (int y = 0; y < N; y++)
      for (int x = 0; x < N; x++)
        cube[z][y][x] = 100 * z + 10 * y + x;
}

static int within(int value, int start, int length) {
  return value >= start && value < start + length;
}

static void a_block_and_a_column_to_the_host(void) {
#pragma acc data create(cube)
  {
    number_on_device();
    FILL(flat, N * N * N, -1);
#pragma acc update self(cube[1:2][3:4][5:3])
    CHECK_EACH(
        N * N * N,
        flat[i] ==
            (within(i / 100, 1, 2) && within(i / 10 % 10, 3, 4) && within(i % 10, 5, 3) ? i : -1));
    FILL(flat, N * N * N, -1);
#pragma acc update host(cube[4][0:N][7:1])
    CHECK_EACH(N * N * N, flat[i] == (i / 100 == 4 && i % 10 == 7 ? i : -1));
  }
}

static void a_face_to_the_device(void) {
#pragma acc data copyout(cube)
  {
    number_on_device();
    FILL(flat, N * N * N, -1);
#pragma acc update device(cube[0:N][0:N][0:1])
  }
  CHECK_EACH(N * N * N, flat[i] == (i % 10 == 0 ? -1 : i));
}

static void one_member(void) {
  struct {
    int before, values[N], after;
  } record = {0};
#pragma acc data copy(record)
  {
    record.before = record.after = 1;
    FILL(record.values, N, 1);
#pragma acc update device(record.after, record.values[2:3])
  }
  CHECK(record.before == 0 && record.after == 1);
  CHECK_EACH(N, record.values[i] == within(i, 2, 3));
}

static void conditions(int no) {
  int mapped = 1, absent = 1;
#pragma acc data copy(mapped)
  {
    mapped = 2;
#pragma acc update device(mapped, absent) if_present
    mapped = 3;
#pragma acc update device(mapped) if(no)
  }
  CHECK(mapped == 2 && absent == 1);
}

int main(void) {
  a_block_and_a_column_to_the_host();
  a_face_to_the_device();
  one_member();
  conditions(0);
  return verdict();
}
