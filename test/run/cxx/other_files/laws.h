// Targets of indirect calls, which laws.cpp defines.

#ifndef ACC2CUDA_TEST_RUN_CXX_OTHER_FILES_LAWS_H
#define ACC2CUDA_TEST_RUN_CXX_OTHER_FILES_LAWS_H

struct Law {
#pragma acc routine seq
  virtual double at(double x) const;
};

struct Cubic : Law {
#pragma acc routine seq
  double at(double x) const override;
};

#pragma acc routine seq
double halved(double x);

const Law &chosen_law();
double (*chosen_function())(double);

#endif // ACC2CUDA_TEST_RUN_CXX_OTHER_FILES_LAWS_H
