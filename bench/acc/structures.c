// Products of 3 x 3 complex matrices on the links of a lattice: an array of structures.

#include "../patterns.h"

static void multiply(int n, const link_matrix *a, const link_matrix *b, link_matrix *c) {
  for (int step = 0; step < PATTERN_STEPS; step++) {
#pragma acc parallel loop present(a[0:LINKS*n], b[0:LINKS], c[0:LINKS*n])
    for (int site = 0; site < n; site++) {
      for (int link = 0; link < LINKS; link++) {
        for (int i = 0; i < 3; i++) {
          for (int j = 0; j < 3; j++) {
            complex_float sum = {0, 0};
            for (int k = 0; k < 3; k++) {
              complex_float left = a[LINKS * site + link].at[i][k], right = b[link].at[k][j];
              sum.re += left.re * right.re - left.im * right.im;
              sum.im += left.re * right.im + left.im * right.re;
            }
            c[LINKS * site + link].at[i][j] = sum;
          }
        }
      }
    }
  }
#pragma acc wait
}

int main(void) {
  int size = LINKS * SITES;
  link_matrix *a = random_matrices(size, 1), *b = random_matrices(LINKS, 2);
  link_matrix *c = allocate(size, sizeof(link_matrix));
  stopwatch watch = {0};
#pragma acc enter data copyin(a[0:size], b[0:LINKS]) create(c[0:size])
  while (lap(&watch))
    multiply(SITES, a, b, c);
#pragma acc exit data copyout(c[0:size]) delete(a[0:size], b[0:LINKS])
  report(&watch, checksum_matrices(c, size));
}
