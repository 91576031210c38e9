// One template's region serves containers and pointers of a type that is declared after it.
#include "../check.h"

#include <array>
#include <vector>

template <class Points> void number(Points &&points, int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    points[i].x = i;
}

template <class Points> double sum(const Points &points, int n) {
  double total = 0;
#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < n; i++)
    total += points[i].x;
  return total;
}

namespace {
struct Point {
  double x;
};
} // namespace

int main() {
  std::vector<Point> vector(3);
  std::array<Point, 3> array;
  Point single[1] = {{5}};
  Point *pointer = new Point[3];
  number(vector, 3);
  number(array, 3);
  number(single, 1);
  number(pointer, 3);
  const Point *constant = pointer;
  CHECK(sum(vector, 3) == 3 && sum(array, 3) == 3 && sum(single, 1) == 0 && sum(constant, 3) == 3);
  delete[] pointer;
  return verdict();
}
