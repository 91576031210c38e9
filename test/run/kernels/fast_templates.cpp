// Each instantiation of a template gets the special versions that suit its type, in member
// functions too, and none brings a warning.
// flags: -Wall -Werror

#include "../check.h"
#include "../sizes.h"

#include <algorithm>
#include <numeric>
#include <vector>

template <class T> class Matrix {
public:
  Matrix(int rows, int columns) : rows(rows), columns(columns), cells(ZEROS(T, rows * columns)) {
    FILL(cells, rows * columns, T(scattered(i, 8)));
  }
  Matrix(const Matrix &) = delete;
  ~Matrix() { free(cells); }

  const T *row(int i) const { return cells + i * columns; }

  std::vector<T> row_sums() const {
    std::vector<T> sums(rows);
#pragma acc parallel loop copyin(cells[0:rows * columns])
    for (int i = 0; i < rows; i++) {
      T sum{};
#pragma acc loop reduction(+:sum)
      for (int k = 0; k < columns; k++)
        sum += cells[i * columns + k];
      sums[i] = sum;
    }
    return sums;
  }

  /// The product with its own transpose.
  std::vector<T> gram() const {
    std::vector<T> result(rows * rows);
#pragma acc parallel loop collapse(2) copyin(cells[0:rows * columns])
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < rows; j++) {
        T sum{};
#pragma acc loop reduction(+:sum)
        for (int k = 0; k < columns; k++)
          sum += cells[i * columns + k] * cells[j * columns + k];
        result[i * rows + j] = sum;
      }
    return result;
  }

private:
  int rows, columns;
  T *cells;
};

template <int Groups, class T> static void check_maxima(const std::vector<T> &values) {
  T top[Groups] = {}, expected[Groups] = {};
  const int n = static_cast<int>(values.size());
#pragma acc parallel loop reduction(max:top)
  for (int i = 0; i < n; i++)
    top[i % Groups] = std::max(top[i % Groups], values[i]);
  for (int i = 0; i < n; i++)
    expected[i % Groups] = std::max(expected[i % Groups], values[i]);
  CHECK_EACH(Groups, top[i] == expected[i]);
}

template <class T, int Groups> static void check_type() {
  constexpr int Length = 17001, Depth = 19;
  const Matrix<T> flat(3, Length);
  const std::vector<T> sums = flat.row_sums();
  CHECK_EACH(3, sums[i] == std::accumulate(flat.row(i), flat.row(i + 1), T()));

  const int n = by_device(67, 387);
  const Matrix<T> tall(n, Depth);
  const std::vector<T> gram = tall.gram();
  CHECK_EACH(n * n, gram[i] == std::inner_product(tall.row(i / n), tall.row(i / n + 1),
                                                  tall.row(i % n), T()));
  check_maxima<Groups>(gram);
}

int main() {
  check_type<double, 301>();
  check_type<unsigned short, 37>();
  return verdict();
}
