// A pointer or a vector that a region reaches through a call or a copy is attached like any other.

#include "../check.h"

#include <vector>

namespace {

enum { N = 100 };

struct Matrix {
  std::vector<int> data = std::vector<int>(N);
  int &operator()(int i) { return data[i]; }
};

struct Grid {
  int *cells;
};

int &cell(Grid *grid, int i) { return grid->cells[i]; }

class Counter {
public:
  void count() {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      at(i) = i;
  }
  int &at(int i) { return values[i]; }

private:
  std::vector<int> values = std::vector<int>(N);
};

} // namespace

int main() {
  Matrix matrix;
  Counter counter;
#pragma acc data copy(matrix.data[0:N])
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      matrix(i) = i;
  }
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    matrix(i) += 1;
  counter.count();
  CHECK_EACH(N, matrix(i) == i + 1 && counter.at(i) == i);

  int cells[N] = {};
  Grid grid{cells};
#pragma acc data copy(cells)
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      cell(&grid, i) = i;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
      const Grid copy = grid;
      copy.cells[i] += 1;
    }
  }
  CHECK_EACH(N, cells[i] == i + 1);
  CHECK(grid.cells == cells);
  return verdict();
}
