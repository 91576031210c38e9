// A reference that is bound between levels leads to the object itself, and whatever else its
// initialiser does happens once.

#include "../check.h"

#include <algorithm>
#include <array>
#include <utility>

namespace {

constexpr int Gangs = 6;
constexpr int Lanes = 70;

struct Store {
  int uses[Gangs];
  int values[Gangs];
  std::array<int, Lanes> rows[Gangs];
  int out[Gangs][Lanes];

  int &value(int g) {
    uses[g]++;
    return values[g];
  }

  int &&take(int g) { return std::move(value(g)); }

  std::array<int, Lanes> &row(int g) {
    uses[g]++;
    return rows[g];
  }
};

void written_through() {
  Store store{};
#pragma acc parallel loop gang copy(store)
  for (int g = 0; g < Gangs; g++) {
    int &plain = store.value(g);
    auto &&deduced = store.value(g);
    int *last = &store.row(g)[Lanes - 1];
    plain = g;
    deduced += 10;
    *last = 5;
#pragma acc loop vector
    for (int i = 0; i < Lanes; i++)
      store.out[g][i] = plain + i;
  }
  CHECK_EACH(Gangs, store.uses[i] == 3 && store.values[i] == 10 + i && store.rows[i].back() == 5);
  CHECK_EACH(Gangs * Lanes, store.out[i / Lanes][i % Lanes] == 10 + i / Lanes + i % Lanes);
}

void sees_later_changes() {
  Store store{};
#pragma acc parallel loop gang copy(store)
  for (int g = 0; g < Gangs; g++) {
    const int &returned = store.value(g);
    const int &incremented = ++store.values[g];
    const int &chosen = g >= 0 ? store.value(g) : store.uses[g];
    const int &moved = store.take(g);
    int &&taken = g >= 0 ? store.take(g) : store.take(0);
    const int &greater = std::max(store.value(g), store.out[g][0]);
    taken = 100;
#pragma acc loop vector
    for (int i = 0; i < Lanes; i++)
      store.out[g][i] = returned + incremented + chosen + moved + greater;
  }
  CHECK_EACH(Gangs, store.uses[i] == 5);
  CHECK_EACH(Gangs * Lanes, store.out[i / Lanes][i % Lanes] == 500);
}

#pragma acc routine vector
void add_indices(std::array<int, Lanes> &row) {
#pragma acc loop vector
  for (int i = 0; i < Lanes; i++)
    row[i] += i;
}

void as_argument_and_range() {
  Store store{};
#pragma acc parallel loop gang worker num_workers(2) copy(store)
  for (int g = 0; g < Gangs; g++) {
    add_indices(store.row(g));
    for (int &each : store.row(g)) {
      each += 1;
#pragma acc loop vector
      for (int i = 0; i < Lanes; i++)
        store.out[g][i] += each;
    }
  }
  CHECK_EACH(Gangs, store.uses[i] == 2);
  CHECK_EACH(Gangs * Lanes, store.rows[i / Lanes][i % Lanes] == i % Lanes + 1 &&
                                store.out[i / Lanes][i % Lanes] == Lanes * (Lanes + 1) / 2);
}

#pragma acc routine vector
void fill(int *row, const int &with) {
#pragma acc loop vector
  for (int i = 0; i < Lanes; i++)
    row[i] = with;
}

void chosen_temporary() {
  Store store{};
#pragma acc parallel loop gang copy(store)
  for (int g = 0; g < Gangs; g++)
    fill(store.out[g], std::max(store.value(g) + g, 3));
  CHECK_EACH(Gangs, store.uses[i] == 1);
  CHECK_EACH(Gangs * Lanes, store.out[i / Lanes][i % Lanes] == std::max(i / Lanes, 3));
}

} // namespace

int main() {
  written_through();
  sees_later_changes();
  as_argument_and_range();
  chosen_temporary();
  return verdict();
}
