// Members that a struct stores may be mapped one by one, and kernels still use the struct.
// env: ACC2CUDA_CHECK_IGNORE=stale

#include "../check.h"
#include <openacc.h>
#include <stdlib.h>

enum { N = 100 };

struct grid {
  int length;
  int in[N];
  int scale;
  int out[N];
};

struct packet {
  int length;
  double values[];
};

static struct grid shared;

static void whole_members(void) {
  struct grid grid = {0};
  FILL(grid.in, N, i);
#pragma acc data copyin(grid.in) copyout(grid.out)
  {
    CHECK(!acc_is_present(&grid.scale, sizeof grid.scale));
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      grid.out[i] = grid.in[i]++;
  }
  CHECK_EACH(N, grid.out[i] == i && grid.in[i] == i);
}

static void other_members_move_with_each_region(struct grid *grid) {
  const int n = grid->length = N / 2;
  FILL(grid->in, N, i);
  FILL(grid->out, N, 0);
#pragma acc enter data copyin(grid->out[0:n])
#pragma acc enter data copyin(grid->in[0:n])
  for (int step = 1; step <= 3; step++) {
    grid->scale = step;
#pragma acc parallel loop async(step) copyin(grid->in[0:n])
    for (int i = 0; i < n; i++)
      grid->out[i] += grid->scale * grid->in[i];
#pragma acc wait
  }
#pragma acc serial present(grid->out[0:n])
  grid->length = grid->out[1];
  CHECK(grid->length == 6 && grid->out[1] == 0);
#pragma acc exit data delete(grid->in[0:n]) copyout(grid->out[0:n])
  CHECK_EACH(N, grid->out[i] == (i < n ? 6 * i : 0));
}

static void behind_a_member(void) {
  struct grid grid = {0};
  struct {
    struct grid *grid;
  } model = {&grid};
  grid.scale = 3;
#pragma acc data create(model.grid->in) copyout(model.grid->out)
#pragma acc parallel loop default(present)
  for (int i = 0; i < N; i++)
    grid.out[i] = grid.in[i] = grid.scale;
  CHECK_EACH(N, grid.out[i] == 3);
}

static void present_by_its_first_member(struct grid *grid) {
  grid->length = N;
  grid->scale = 3;
#pragma acc enter data copyin(grid->length)
#pragma acc parallel loop present(grid)
  for (int i = 0; i < grid->length; i++)
    grid->out[i] = grid->scale * i;
  CHECK_EACH(N, grid->out[i] == 3 * i);
  grid->scale = 4;
#pragma acc parallel loop default(present)
  for (int i = 0; i < grid->length; i++)
    grid->out[i] += grid->scale;
  CHECK_EACH(N, grid->out[i] == (3 * i) + 4);
  grid->length = 0;
#pragma acc data present(grid)
#pragma acc serial
  grid->scale += grid->length;
  CHECK(grid->scale == 4 + N && grid->length == 0);
#pragma acc exit data delete(grid->length)
  CHECK(!acc_is_present(&grid->scale, sizeof grid->scale));
}

static void scale_one(int i) { shared.out[i] = shared.scale * shared.in[i]; }

static void in_a_routine(void) {
  FILL(shared.in, N, i);
  shared.scale = 2;
#pragma acc data copyin(shared.in) copyout(shared.out)
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    scale_one(i);
  CHECK_EACH(N, shared.out[i] == 2 * i);
}

static void a_flexible_member(void) {
  struct packet *packet = calloc(1, sizeof *packet + (N * sizeof(double)));
  packet->length = N;
#pragma acc parallel loop copy(packet[0:1], packet->values[0:N])
  for (int i = 0; i < packet->length; i++)
    packet->values[i] = i;
#pragma acc data copy(packet->values[0:N])
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    packet->values[i] += packet->length;
  CHECK_EACH(N, packet->values[i] == i + N);
  free(packet);
}

int main(void) {
  struct grid grid;
  whole_members();
  other_members_move_with_each_region(&grid);
  behind_a_member();
  present_by_its_first_member(&grid);
  in_a_routine();
  a_flexible_member();
  return verdict();
}
