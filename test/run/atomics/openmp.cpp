// With OpenMP on, atomics of every form compile, and are atomic among the host's threads too.
// flags: -fopenmp

static unsigned sums[4], tickets;

static void count(bool on_device) {
#pragma acc parallel loop present(sums, tickets) if (on_device)
  for (int i = 0; i < 50000; i++) {
    unsigned mine;
#pragma acc atomic
    sums[0] = sums[0] + (i & 1);
#pragma acc atomic
    sums[1] = 2 + sums[1];
#pragma acc atomic capture
    mine = tickets = tickets + 1;
#pragma acc atomic
    sums[2] ^= mine;
#pragma acc atomic capture
    {
      mine = sums[3];
      sums[3] = sums[3] - 1;
    }
  }
}

// The exclusive or of the numbers from 1 to a multiple of 4 is that multiple.
static bool has_counted(unsigned times) {
  return sums[0] == times / 2 && sums[1] == 2 * times && sums[2] == times && sums[3] == -times;
}

int main() {
#pragma acc data copy(sums, tickets)
  count(true);
  if (!has_counted(50000))
    return 1;
#pragma omp parallel for num_threads(4)
  for (int k = 0; k < 4; k++)
    count(false);
  return has_counted(250000) ? 0 : 2;
}
