// What a smart pointer or a valarray owns goes to the device and back, as a vector's elements do.
#include "../check.h"

#include <memory>
#include <valarray>
#include <vector>

struct Grid {
  double spacing = 0.5;
  std::vector<double> values = std::vector<double>(30);
};

struct Solver {
  std::unique_ptr<Grid> grid{new Grid};
  std::shared_ptr<double> offset = std::make_shared<double>(3);

  void fill() const {
#pragma acc parallel loop
    for (int i = 0; i < 30; i++)
      grid->values[i] = grid->spacing * i + *offset;
  }
};

static void members() {
  const Solver solver;
  solver.fill();
  CHECK_EACH(30, solver.grid->values[i] == 0.5 * i + 3);
}

static void locals() {
  const std::unique_ptr<int> total(new int(0));
  const std::shared_ptr<Grid> grid = std::make_shared<Grid>();
#pragma acc serial
  {
    *total = 7;
    grid->spacing = 2;
  }
  CHECK(*total == 7 && grid->spacing == 2 && grid.use_count() == 1);
}

static void arrays() {
  const std::unique_ptr<double[]> owner(new double[20]);
  double *const elements = owner.get();
  std::valarray<double> numbers(1.0, 20);
#pragma acc data copyout(elements[0 : 20])
#pragma acc parallel loop
  for (int i = 0; i < 20; i++) {
    owner[i] = i + numbers[i];
    numbers[i] = -i;
  }
  CHECK_EACH(20, owner[i] == i + 1 && numbers[i] == -i);
}

int main() {
  members();
  locals();
  arrays();
  return verdict();
}
