enum { Live = 60, Kept = 50000 };

#pragma acc routine seq
double stir(int seed, int steps) {
  double history[Kept];
  double cells[Live];
  for (int k = 0; k < Live; k++)
    cells[k] = seed + k;
  for (int step = 0; step < steps; step++) {
    for (int k = 0; k < Live; k++)
      cells[k] += cells[(k + 11) % Live];
    history[(seed + step) * 41 % Kept] = cells[0];
  }
  double sum = history[seed * 41 % Kept];
  for (int k = 0; k < Live; k++)
    sum += cells[k];
  return sum;
}
