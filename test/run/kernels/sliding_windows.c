// A window that slides through shared memory keeps the order of its terms, in either direction, and
// reads nothing beyond the ends of its array.

#include "../check.h"
#include "../sizes.h"

static unsigned filtered(unsigned sum, int taps, const int *weight, const short *first, int step) {
  for (int k = 0; k < taps; k++)
    sum = sum * 3 + weight[k] * first[k * step];
  return sum;
}

static void filters(int n, int taps) {
  const int size = n + taps - 1;
  short *in = ZEROS(short, size);
  int *weight = ZEROS(int, taps);
  unsigned *ahead = ZEROS(unsigned, n), *behind = ZEROS(unsigned, n);
  FILL(in, size, (short)scattered(i, 1000));
  FILL(weight, taps, i - 9);
  FILL(behind, n, i);
#pragma acc data copyin(in[0:size], weight[0:taps]) copyout(ahead[0:n]) copy(behind[0:n])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
      unsigned sum = i;
      for (int k = 0; k < taps; k++)
        sum = sum * 3 + weight[k] * in[i + k];
      ahead[i] = sum;
    }
#pragma acc parallel loop
    for (int i = n - 1; i >= 0; i--)
      for (int k = 0; k < taps; k++)
        behind[i] = behind[i] * 3 + weight[k] * in[i + taps - 1 - k];
  }
  CHECK_EACH(n, ahead[i] == filtered(i, taps, weight, in + i, 1));
  CHECK_EACH(n, behind[i] == filtered(i, taps, weight, in + i + taps - 1, -1));
  free(in), free(weight), free(ahead), free(behind);
}

static int widest(int reach, const int *centre, const int *other) {
  int most = 0;
  for (int k = -reach; k <= reach; k++)
    most = centre[k] - other[-k] > most ? centre[k] - other[-k] : most;
  return most;
}

static void two_windows_in_each_row(int rows, int columns, int reach) {
  const int size = rows * columns, inside = columns - 2 * reach;
  int *a = ZEROS(int, size), *b = ZEROS(int, size), *out = ZEROS(int, size);
  FILL(a, size, scattered(i, 5000));
  FILL(b, size, scattered(i + size, 5000));
#pragma acc parallel loop collapse(2) copyin(a[0:size], b[0:size]) copyout(out[0:rows * inside])
  for (int y = 0; y < rows; y++)
    for (int x = reach; x < columns - reach; x++) {
      int most = 0;
      for (int k = -reach; k <= reach; k++) {
        const int gap = a[y * columns + x + k] - b[y * columns + x - k];
        most = gap > most ? gap : most;
      }
      out[y * inside + x - reach] = most;
    }
  for (int y = 0; y < rows; y++) {
    const int start = y * columns + reach;
    CHECK_EACH(inside, out[y * inside + i] == widest(reach, a + start + i, b + start + i));
  }
  free(a), free(b), free(out);
}

int main(void) {
  const int whole = by_device(4, 140) * 1152;
  filters(whole, 18);
  filters(whole + 1, 1);
  filters(whole + 9, 126);
  filters(whole + 1151, 260);
  two_windows_in_each_row(by_device(3, 70), 1500, 10);
  return verdict();
}
