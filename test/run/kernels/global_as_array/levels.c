double level = 3;

double add_level(const double *cells, int n) {
  double sum = 0;
#pragma acc kernels
  for (int i = 0; i < n; i++)
    sum += cells[i] + level;
  return sum;
}

double double_cells(double *cells, int n) {
  double sum = 0;
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    cells[i] *= 2;
    sum += level;
  }
  return sum;
}
