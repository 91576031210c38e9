// A tile keeps each output's variables and elements in arrays of its own. Overloads and decltype
// must still see the types that the program gave them.

#include "../check.h"
#include "../sizes.h"

#include <algorithm>

constexpr int N = 400, Depth = 17;
static const int n = by_device(67, N);

static int size_of(char) { return 1; }
static int size_of(int) { return 4; }

static void overloads() {
  static char a[N][Depth], b[Depth][N], c[N][N];
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < Depth; k++)
        c[i][j] = static_cast<char>(size_of(c[i][j]) + a[i][k] * b[k][j]);
  CHECK_EACH(n * n, c[i / n][i % n] == 1);
  CHECK(size_of(n) == 4);
}

static void shortest_paths() {
  static long long a[N][Depth], b[Depth][N], c[N][N];
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < Depth; k++)
      a[i][k] = i + k, b[k][i] = i + k;
    std::fill_n(c[i], n, 100);
  }
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < Depth; k++)
        c[i][j] = std::min(c[i][j], a[i][k] + b[k][j]);
  CHECK_EACH(n * n, c[i / n][i % n] == std::min<long long>(100, i / n + i % n));
}

enum class Reached { No, Yes };

static void closure() {
  static int a[N][Depth], b[Depth][N];
  static Reached c[N][N];
  a[5][3] = b[3][7] = 1;
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < Depth; k++)
        c[i][j] = a[i][k] * b[k][j] != 0 ? Reached::Yes : c[i][j];
  CHECK_EACH(n * n, (c[i / n][i % n] == Reached::Yes) == (i == 5 * n + 7));
}

static void declared_types() {
  static int a[N][Depth], b[Depth][N], c[N][N];
  for (int i = 0; i < n; i++)
    for (int k = 0; k < Depth; k++)
      a[i][k] = i, b[k][i] = i;
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int t = 0;
      for (decltype(i) k = 0; k < Depth; k++) {
        decltype(t) before = t;
        t += a[i][k] * b[k][j];
        t -= before;
      }
      c[i][j] = t;
    }
  CHECK_EACH(n * n, c[i / n][i % n] == (i / n) * (i % n));
}

using scale_type = double;

// The kernel's own name for the type of `scale` must not hide the program's.
template <class T> static void halve(T *a, T factor) {
  auto scale = factor;
#pragma acc parallel loop copyout(a[0:4])
  for (int i = 0; i < 4; i++) {
    const scale_type half = 0.5;
    a[i] = static_cast<T>(half * scale);
  }
}

int main() {
  overloads();
  shortest_paths();
  closure();
  declared_types();
  int halves[4];
  halve(halves, 10);
  CHECK_EACH(4, halves[i] == 5);
  return verdict();
}
