// Reductions, private scalars and last values that no clause mentions.

#include "../check.h"
#include <algorithm>
#include <cmath>

namespace {

constexpr int N = 1000;

void arithmetic() {
  long sum = 1, difference = 0;
  double product = 3;
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    sum = sum + i;
    difference -= i;
    product *= i % 250 == 0 ? 2 : 1;
  }
  CHECK(sum == 499501 && difference == -499500 && product == 48);
}

void extremes() {
  double values[N], by_fmax = 0, by_min = 1e9, by_choice = 0, by_branch = 1e9;
  FILL(values, N, 5 + i * 37 % N);
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    by_fmax = std::fmax(by_fmax, values[i]);
    by_min = std::min(values[i], by_min);
    by_choice = values[i] > by_choice ? values[i] : by_choice;
    if (values[i] < by_branch)
      by_branch = values[i];
  }
  CHECK(by_fmax == N + 4 && by_choice == N + 4 && by_min == 5 && by_branch == 5);
}

void logic() {
  bool all = true, any = false;
  unsigned bits = 0;
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    all = all && i != 600;
    any = any || i == 700;
    bits |= 1U << i % 8;
  }
  CHECK(!all && any && bits == 255);
}

void the_place_of_a_maximum_is_no_reduction() {
  int highest = -1, place = -1;
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    if (i % 300 > highest) {
      highest = i % 300;
      place = i;
    }
  }
  CHECK(highest == 299 && place == 299);
}

void last_values(int n) {
  int a[30][30] = {}, i = -1, j = -1, cell = -1;
#pragma acc kernels
  for (i = 0; i < n; i++) {
    for (j = 0; j < 30; j++) {
      cell = 30 * i + j;
      a[i][j] = cell;
    }
  }
  CHECK(i == n && j == (n > 0 ? 30 : -1) && cell == 30 * n - 1);
  CHECK(a[7][7] == (n > 7 ? 217 : 0));
}

void a_value_set_only_sometimes() {
  int last_multiple = -1;
#pragma acc kernels
  for (int i = 0; i < N; i++)
    if (i % 300 == 0)
      last_multiple = i;
  CHECK(last_multiple == 900);
}

void indices_of_a_deep_nest(int planes, int rows) {
  static int cells[20][20][20][20];
  int i = 0, j = 0, k = 0, l = 0;
#pragma acc kernels
  for (i = 0; i < planes; i++)
    for (j = 0; j < rows; j++)
      for (k = 0; k < 20; k++)
        for (l = 0; l < 20; l++)
          cells[i][j][k][l] = rows;
  CHECK(i == planes && j == (planes > 0 ? rows : 0) && k == (j > 0 ? 20 : 0) && l == k);
  CHECK(cells[19][0][19][19] == j);
}

void an_integer_that_passes_through_a_float() {
  float a[N];
  FILL(a, N, i == 7 ? 3 : 1e30F);
  int least = 7;
#pragma acc kernels
  for (int i = 0; i < N; i++)
    least = fminf(least, a[i]);
  CHECK(least == 3);
}

void logic_on_other_numbers(int limit) {
  int all = 5;
#pragma acc kernels
  for (int i = 0; i < N; i++)
    if (i > limit)
      all = all && i > 0;
  CHECK(all == (limit < N ? 1 : 5));
}

void captured_outside_the_region() {
  int a[N], b[N];
  int shared = 0;
  const auto get = [&] { return shared; };
  const auto advance = [&] { shared += 1; };
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    shared = i;
    a[i] = get();
  }
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    advance();
    b[i] = shared;
  }
  CHECK_EACH(N, a[i] == i && b[i] == N + i);
  CHECK(shared == 2 * N - 1);
}

void aliases_made_in_the_region() {
  int a[N], b[N];
  int count = 0;
#pragma acc kernels
  {
    const int *view = &count;
    for (int i = 0; i < N; i++) {
      count += 1;
      a[i] = *view;
    }
  }
#pragma acc kernels
  {
    int last = 0;
    const auto get = [&] { return last; };
    for (int i = 0; i < N; i++) {
      last = i;
      b[i] = get();
    }
  }
  CHECK_EACH(N, a[i] == i + 1 && b[i] == i);
}

struct Body {
  int mass, place;
};

struct World {
  int step;
  int *heights;

  void rise(int n, const int &by, int &sum) {
#pragma acc kernels copy(heights[0:n])
    for (int i = 0; i < n; i++) {
      heights[i] += by * step;
      sum += i;
    }
  }
};

void push(Body *bodies, int *a, int n, const int &by) {
#pragma acc kernels
  for (int i = 1; i < n; i++) {
    bodies[i].place += by;
    a[i] += by;
  }
}

void references_to_neighbours() {
  Body bodies[N];
  int a[N];
  FILL(bodies, N, Body{2, 0});
  FILL(a, N, 3);
  push(bodies, a, N, bodies[5].mass);
  push(bodies, a, N, a[0]);
  CHECK_EACH(N, i == 0 || (bodies[i].place == 5 && a[i] == 8));

  World world{2, a};
  int sum = 0;
  world.rise(10, world.step, sum);
  CHECK(a[9] == 12 && sum == 45);
}

} // namespace

int main() {
  an_integer_that_passes_through_a_float();
  logic_on_other_numbers(N);
  logic_on_other_numbers(5);
  captured_outside_the_region();
  aliases_made_in_the_region();
  references_to_neighbours();
  arithmetic();
  extremes();
  logic();
  the_place_of_a_maximum_is_no_reduction();
  last_values(30);
  last_values(0);
  a_value_set_only_sometimes();
  indices_of_a_deep_nest(0, 2);
  indices_of_a_deep_nest(20, 0);
  indices_of_a_deep_nest(20, 2);
  return verdict();
}
