// Between levels, a call gives a container that device code sees through a view.
// flags: -std=c++14
#include "../check.h"

#include <array>
#include <vector>

struct Table {
  int calls[4];
  std::array<int, 3> rows[4];
  std::vector<int> list;

  std::array<int, 3> &row(int g) { return ++calls[g], rows[g]; }
  std::vector<int> &all(int g) { return ++calls[g], list; }
};

int main() {
  Table table{};
  table.list = {10, 20, 30, 40};
  int out[4][70];
#pragma acc parallel loop gang copy(table) copyout(out)
  for (int g = 0; g < 4; g++) {
    int &last = table.row(g)[2];
    const int &listed = table.all(g)[g];
    last = g + 1;
#pragma acc loop vector
    for (int i = 0; i < 70; i++)
      out[g][i] = last + listed + i;
  }
  CHECK_EACH(4, table.calls[i] == 2 && table.rows[i][2] == i + 1);
  CHECK_EACH(4 * 70, out[i / 70][i % 70] == (11 * ((i / 70) + 1)) + (i % 70));
  return verdict();
}
