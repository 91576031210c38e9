// collapse and tile cover a nest exactly, whatever its steps and however the tiles fit.

#include "../check.h"

enum { Z = 5, Y = 19, X = 45, CELLS = Z * Y * X };

static int visits[Z][Y][X];

/// Whether every stride-th column was visited once, and no other. Clears the record.
static int visited_columns(int stride) {
  int right = 1;
  for (int i = 0; i < CELLS; i++) {
    int *cell = &visits[i / (Y * X)][i / X % Y][i % X];
    right &= *cell == (i % X % stride == 0);
    *cell = 0;
  }
  return right;
}

static void collapsed(int ny) {
#pragma acc parallel loop collapse(3)
  for (int z = Z - 1; z >= 0; z--)
    for (unsigned y = 1; y <= (unsigned)ny; y++)
      for (long x = 0; x < X; x += 4)
        visits[z][y - 1][x]++;
  CHECK(ny == 0 ? visits[0][0][0] == 0 : visited_columns(4));
}

static void collapsed_above_a_vector_loop(void) {
  int x, y, z;
#pragma acc parallel loop gang collapse(2)
  for (z = 0; z < Z; z++) {
    for (y = 0; y < Y; y++) {
#pragma acc loop vector
      for (x = 0; x < X; x++)
        visits[z][y][x]++;
    }
  }
  CHECK(visited_columns(1));
}

static void four_deep(void) {
#pragma acc parallel loop collapse(4)
  for (int z = 0; z < Z; z++)
    for (int y = 0; y < Y; y++)
      for (int block = 0; block < X; block += 9)
        for (int x = 0; x < 9; x++)
          visits[z][y][block + x]++;
  CHECK(visited_columns(1));
}

static void forced(void) {
#pragma acc parallel loop collapse(force:2)
  for (int row = 0; row < Z * Y; row++) {
    int z = row / Y, y = row % Y;
    for (int x = 0; x < X; x++)
      visits[z][y][x]++;
  }
  CHECK(visited_columns(1));
}

static void tiled(void) {
#pragma acc parallel loop tile(8, 4)
  for (int z = 0; z < Z; z++)
    for (int y = 0; y < Y; y++)
      for (int x = 0; x < X; x++)
        visits[z][y][x]++;
  CHECK(visited_columns(1));
#pragma acc parallel loop gang vector tile(*, *, 2)
  for (int z = 0; z < Z; z++)
    for (int y = Y - 1; y >= 0; y--)
      for (int x = 0; x < X; x += 2)
        visits[z][y][x]++;
  CHECK(visited_columns(2));
#pragma acc kernels loop independent tile(64, 64)
  for (int row = 0; row < Z * Y; row++)
    for (int x = 0; x < X; x++)
      visits[row / Y][row % Y][x]++;
  CHECK(visited_columns(1));
}

int main(void) {
  collapsed(Y);
  collapsed(0);
  collapsed_above_a_vector_loop();
  four_deep();
  forced();
  tiled();
  return verdict();
}
