// A header with `#pragma once`, whose text the translation changes, is reached by two paths.
#include "grid/cell.h"
#include "io/report.h"

int main() {
  Cell cells[8] = {};
#pragma acc parallel loop copy(cells)
  for (int i = 0; i < 8; i++)
    cells[i].set(i);
  return !holds(cells[7], 7);
}
