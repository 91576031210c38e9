// A Jacobi solver with a strip of rows on each MPI rank, and a device for each rank.
//
//   OMPI_CC=acc2cuda-cc mpicc -acc -O2 jacobi_mpi.c -o jacobi && mpirun -n 4 ./jacobi
//
// needs: mpi

#include "plate.h"

#include <mpi.h>
#include <openacc.h>

static Row u[ROWS], next[ROWS];

/// The ranks of each machine take its devices in turn.
static void choose_device(void) {
  MPI_Comm machine;
  int place;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &place);
  MPI_Comm_free(&machine);
  const acc_device_t type = acc_get_device_type();
  acc_set_device_num(place % acc_get_num_devices(type), type);
}

static void pass_row(int sent, int to, int received, int from) {
  MPI_Sendrecv(u[sent], COLUMNS, MPI_DOUBLE, to, 0, u[received], COLUMNS, MPI_DOUBLE, from, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  choose_device();

  const int first = first_row(rank, ranks), end = first_row(rank + 1, ranks);
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  heat(u);
#pragma acc data copy(u[first - 1:end - first + 2]) create(next[first:end - first])
  for (int step = 0; step < STEPS; step++) {
    relax_strip(u, next, first, end);
#pragma acc update self(u[first:1], u[end - 1:1]) wait
    pass_row(first, above, end, below);
    pass_row(end - 1, below, first - 1, above);
#pragma acc update device(u[first - 1:1], u[end:1])
  }

  for (int owner = 0; owner < ranks; owner++) {
    const int rows = first_row(owner + 1, ranks) - first_row(owner, ranks);
    MPI_Bcast(u[first_row(owner, ranks)], rows * COLUMNS, MPI_DOUBLE, owner, MPI_COMM_WORLD);
  }
  const int status = rank == 0 ? check(u) : 0;
  MPI_Finalize();
  return status;
}
