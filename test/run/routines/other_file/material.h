// What main.c knows of material.c.

extern double density;
#pragma acc declare create(density)

#pragma acc routine seq
double mass_of(double volume);

#pragma acc routine vector
void fill(double *values, int n, double value);
