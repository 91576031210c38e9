// Reductions over each row or column are right whether an output has a few lanes, a block, or
// several blocks and launches.

#include "../check.h"
#include "../sizes.h"

static long by_rows(int rows, int n, const int *a, long *sum, int *above) {
  long total = 1;
#pragma acc parallel loop reduction(+:total) copyin(a[0:rows * n]) copy(sum[0:rows], above[0:rows])
  for (int j = 0; j < rows; j++) {
    long s = j;
#pragma acc loop reduction(+:s)
    for (int i = 0; i < n; i++)
      s += a[j * n + i];
    sum[j] += s;
    const long mean = s / (n + 1);
    int count = 0;
#pragma acc loop reduction(+:count)
    for (int i = n - 1; i >= 0; i--)
      count += a[j * n + i] > mean;
    above[j] = count;
    total += count;
  }
  return total;
}

static void rows_of(int rows, int n) {
  int *a = ZEROS(int, rows *n), *above = ZEROS(int, rows);
  long *sum = ZEROS(long, rows);
  FILL(a, rows * n, scattered(i, 1000));
  FILL(sum, rows, 5);
  long total = by_rows(rows, n, a, sum, above);
  for (int j = 0; j < rows; j++) {
    long s = j;
    int count = 0;
    for (int i = 0; i < n; i++)
      s += a[j * n + i];
    for (int i = 0; i < n; i++)
      count += a[j * n + i] > s / (n + 1);
    CHECK(sum[j] == s + 5 && above[j] == count);
    total -= count;
  }
  CHECK(total == 1);
  free(a), free(above), free(sum);
}

// The last loop only stores, and needs the results of the first.
static void by_columns(size_t columns, size_t n, const short *a, double *scaled) {
#pragma acc parallel loop copyin(a[0:n * columns]) copyout(scaled[0:n * columns])
  for (size_t j = 0; j < columns; j++) {
    short least = 30000;
    double sum = 0;
#pragma acc loop vector reduction(min:least) reduction(+:sum)
    for (size_t i = 0; i < n; i++) {
      if (a[i * columns + j] < least)
        least = a[i * columns + j];
      sum += a[i * columns + j];
    }
#pragma acc loop vector
    for (size_t i = 0; i < n; i++)
      scaled[i * columns + j] = (a[i * columns + j] - least) * sum;
  }
}

static void columns_of(int columns, int n) {
  short *a = ZEROS(short, n *columns);
  double *scaled = ZEROS(double, n *columns);
  FILL(a, n * columns, (short)scattered(i, 30000));
  by_columns(columns, n, a, scaled);
  for (int j = 0; j < columns; j++) {
    int least = 30000;
    double sum = 0;
    for (int i = 0; i < n; i++) {
      least = a[i * columns + j] < least ? a[i * columns + j] : least;
      sum += a[i * columns + j];
    }
    CHECK_EACH(n, scaled[i * columns + j] == (a[i * columns + j] - least) * sum);
  }
  free(a), free(scaled);
}

// Each row's terms may read what is stored just before them.
static void after_a_store(int rows, int n, int *stored, const int *read, int *sum) {
#pragma acc parallel loop copy(stored[0:rows]) copyin(read[0:n]) copyout(sum[0:rows])
  for (int j = 0; j < rows; j++) {
    stored[j] = 3;
    int s = 0;
#pragma acc loop vector reduction(+:s)
    for (int i = 0; i < n; i++)
      s += read[i];
    sum[j] = s;
  }
}

static void aliases(void) {
  enum { N = 17001 };
  static int cells[N];
  int apart, sum;
  FILL(cells, N, 1);
#pragma acc data copy(cells)
  {
    after_a_store(1, N, &apart, cells, &sum);
    CHECK(apart == 3 && sum == N);
    after_a_store(1, N, cells + N - 2, cells, &sum);
    CHECK(sum == N + 2);
  }
}

int main(void) {
  rows_of(3, 0);
  rows_of(by_device(301, 300001), 21);
  rows_of(5, 1001);
  rows_of(3, 17001);
  columns_of(1, 65);
  columns_of(37, 101);
  columns_of(37, 1030);
  columns_of(by_device(600, 140000), 7);
  aliases();
  return verdict();
}
