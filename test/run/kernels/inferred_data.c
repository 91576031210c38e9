// With no data clauses, what a pointer touches is moved, and what it skips is left as it was.

#include "../check.h"

enum { N = 300 };

static void differences(int *restrict out, const int *restrict in, int first, int last) {
#pragma acc kernels
  for (int i = first; i <= last; i++)
    out[i] = in[i + 1] - in[i - 1];
}

static void offsets(void) {
  int in[N], out[N];
  FILL(in, N, i * i);
  FILL(out, N, -1);
  differences(out, in, 5, 4);
  differences(out + 100, in + 100, -99, 98);
  CHECK_EACH(N, out[i] == (i >= 1 && i <= 198 ? 4 * i : -1));
}

static void with_gaps(int *restrict strided, int *restrict sometimes, int *restrict block,
                      int pitch) {
#pragma acc kernels
  {
    for (int i = 0; i < N / 2; i++)
      strided[2 * i] = 0;
    for (int i = 0; i < N; i++)
      if (i % 3 == 0)
        sometimes[i] = 0;
    for (int y = 0; y < N / pitch; y++)
      for (int x = 1; x < pitch - 1; x++)
        block[y * pitch + x] = 0;
  }
}

static void unwritten_elements_survive(void) {
  int strided[N], sometimes[N], block[N];
  FILL(strided, N, sometimes[i] = block[i] = 7);
  with_gaps(strided, sometimes, block, 20);
  CHECK_EACH(N, strided[i] == (i % 2 == 0 ? 0 : 7));
  CHECK_EACH(N, sometimes[i] == (i % 3 == 0 ? 0 : 7));
  CHECK_EACH(N, block[i] == (i % 20 == 0 || i % 20 == 19 ? 7 : 0));
}

static void mark(int n, const int *wanted, int *marks) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    if (wanted[i])
      marks[i] += 1;
}

// The bounds of `marks` reach over its neighbour.
static void bounds_past_the_array(void) {
  struct {
    int marks[10], neighbour[N];
  } both;
  int wanted[N];
  FILL(wanted, N, i < 10 && i % 2 == 0);
  FILL(both.marks, 10, i);
  FILL(both.neighbour, N, -i);
  mark(N, wanted, both.marks);
  CHECK_EACH(10, both.marks[i] == i + (i % 2 == 0));
  CHECK_EACH(N, both.neighbour[i] == -i);

#pragma acc data copy(both.marks[0:10], both.neighbour[0:N])
  mark(N, wanted, both.marks);
  CHECK_EACH(10, both.marks[i] == i + 2 * (i % 2 == 0));
}

static int at(int x, int y, int width) { return y * width + x; }

static void transpose(int *restrict to, const int *restrict from, int width, int height) {
#pragma acc kernels
  for (int x = 0; x < width; x++) {
    for (int y = 0; y < height; y++) {
      const int source = at(x, y, width);
      to[at(y, x, height)] = from[source];
    }
  }
}

static void through_an_accessor(void) {
  int from[N], to[N];
  FILL(from, N, i);
  transpose(to, from, 20, 15);
  CHECK_EACH(N, to[at(i / 20, i % 20, 15)] == i);
}

static void periodic(int *to, const int *from, int n) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    to[i] = from[i == 0 ? n - 1 : i - 1] + from[i + 1 < n ? i + 1 : 0];
}

static void periodic_plane(int *to, const int *from, int width, int height) {
#pragma acc parallel loop collapse(2)
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      const int up = y > 0 ? y - 1 : height - 1;
      int right = x + 1;
      if (right == width)
        right = 0;
      to[y * width + x] = from[up * width + x] + from[y * width + right];
    }
  }
}

static void chosen_subscripts(int width, int height) {
  const int n = width * height;
  int from[N], to[N];
  FILL(from, N, i);
  periodic(to, from, n);
  CHECK_EACH(n, to[i] == (i + n - 1) % n + (i + 1) % n);
  periodic_plane(to, from, width, height);
  CHECK_EACH(n, to[i] == (i + n - width) % n + i / width * width + (i + 1) % width);
}

int main(void) {
  chosen_subscripts(20, 15);
  chosen_subscripts(1, 1);
  chosen_subscripts(0, 3);
  offsets();
  unwritten_elements_survive();
  bounds_past_the_array();
  through_an_accessor();
  return verdict();
}
