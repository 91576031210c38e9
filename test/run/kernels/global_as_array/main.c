// Only this file shows that a pointer leads to the global. That is harmless until one is written.
// fails-with: 'cells' leads to 'level'
// targets: emulate gpu

#include <stdlib.h>

extern double level;
double add_level(const double *cells, int n);
double double_cells(double *cells, int n);

int main(void) {
  if (add_level(&level, 1) != 6)
    abort();
  return double_cells(&level, 1) != 6;
}
