// nvcc compiles this file, and Clang the one that calls it.
#include "laws.h"

double Law::at(double x) const { return x; }
double Cubic::at(double x) const { return x * x * x; }
double halved(double x) { return x / 2; }

const Law &chosen_law() {
  static const Cubic law;
  return law;
}

double (*chosen_function())(double) { return halved; }
