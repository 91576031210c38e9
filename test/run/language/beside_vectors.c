/* A kernel uses a struct that holds a GNU vector, and not the vector. */
#include "../check.h"

struct Cell {
  float unused __attribute__((vector_size(16)));
  int number;
};

int main(void) {
  static struct Cell cells[8];
#pragma acc parallel loop
  for (int i = 0; i < 8; i++)
    cells[i].number = i;
  CHECK_EACH(8, cells[i].number == i);
  return verdict();
}
