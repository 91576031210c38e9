// Lanes and their gang see one copy of the gang's data, by whatever name they come to it.
// flags: -std=c++17

#include "../check.h"

#include <utility>

constexpr int Gangs = 6;
constexpr int Lanes = 70;

static void reduces_through_pointer() {
  int sums[2][Lanes] = {};
#pragma acc parallel loop gang reduction(+:sums)
  for (int g = 0; g < Gangs; g++) {
    int *row = sums[g % 2];
#pragma acc loop vector
    for (int i = 0; i < Lanes; i++)
      row[i] += i;
  }
  CHECK_EACH(Lanes, sums[0][i] == 3 * i && sums[1][i] == 3 * i);
}

#pragma acc routine vector
static void add_indices(int *sums) {
  // More than a kilobyte for each worker.
  int indices[8 * Lanes];
#pragma acc loop vector
  for (int i = 0; i < Lanes; i++)
    indices[Lanes - 1 - i] = Lanes - 1 - i;
#pragma acc loop vector
  for (int i = 0; i < Lanes; i++)
    sums[i] += indices[i];
}

static void reduces_in_routine() {
  int sums[Lanes] = {};
#pragma acc parallel loop gang reduction(+:sums)
  for (int g = 0; g < Gangs; g++)
    add_indices(sums);
#pragma acc parallel loop gang worker num_workers(16) reduction(+:sums)
  for (int w = 0; w < Lanes; w++)
    add_indices(sums);
  CHECK_EACH(Lanes, sums[i] == (Gangs + Lanes) * i);
}

static void reduces_parts() {
  int totals[2] = {}, rows[Gangs][2] = {}, marks[Gangs];
  const int two = 2;
#pragma acc parallel loop gang reduction(+:totals[1])
  for (int g = 0; g < Gangs; g++) {
    marks[g] = g;
#pragma acc loop vector reduction(+:totals[1])
    for (int i = 0; i < Lanes; i++)
      totals[1] += 1;
  }
  CHECK(totals[0] == 0 && totals[1] == Gangs * Lanes);

#pragma acc parallel loop gang
  for (int g = 0; g < Gangs; g++) {
    int *row = rows[g];
#pragma acc loop vector reduction(+:row[0:two])
    for (int i = 0; i < Lanes; i++)
      row[i % 2] += marks[g];
  }
  CHECK_EACH(Gangs, rows[i][0] == i * Lanes / 2 && rows[i][1] == i * Lanes / 2);
}

static void private_references(int &scalar, int (&array)[Lanes]) {
  int last[Gangs];
#pragma acc parallel loop gang private(scalar, array)
  for (int g = 0; g < Gangs; g++) {
    scalar = g;
#pragma acc loop vector
    for (int i = 0; i < Lanes; i++)
      array[i] = scalar + i;
    last[g] = array[Lanes - 1];
  }
  CHECK_EACH(Gangs, last[i] == i + Lanes - 1);
}

#pragma acc routine seq
static void count_one(int *count) {
#pragma acc atomic update
  ++*count;
}

static void counts_in_callee() {
  int counts[Gangs];
#pragma acc parallel loop gang
  for (int g = 0; g < Gangs; g++) {
    int count = g;
#pragma acc loop vector independent
    for (int i = 0; i < Lanes; i++)
      count_one(&count);
    counts[g] = count;
  }
  CHECK_EACH(Gangs, counts[i] == i + Lanes);
}

static void declarations() {
  int out[Gangs][Lanes] = {};
#pragma acc parallel loop gang
  for (int g = 0; g < Gangs; g++) {
    alignas(16) int first[Lanes];
    int second[Lanes] __attribute__((aligned(16))), steps[2] = {};
    const auto [own, one] = std::make_pair(g, 1);
    for (int &step : steps) {
      step = one;
#pragma acc loop vector
      for (int i = 0; i < Lanes; i++) {
        first[i] = step;
        second[i] = own;
      }
    }
#pragma acc loop vector
    for (int i = 0; i < Lanes; i++)
      out[g][i] = first[Lanes - 1 - i] + second[Lanes - 1 - i];
  }
  CHECK_EACH(Gangs * Lanes, out[i / Lanes][i % Lanes] == 1 + i / Lanes);
}

int main() {
  reduces_through_pointer();
  reduces_in_routine();
  reduces_parts();
  int scalar = 0, array[Lanes] = {};
  private_references(scalar, array);
  counts_in_callee();
  declarations();
  return verdict();
}
