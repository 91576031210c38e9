// No call stands for a construction, so nothing would bring a team to it.
// RUN: %S/Inputs/expect %acc2cuda %s %t.cu

struct Row {
#pragma acc routine vector // error at '#pragma': can only be a seq routine
  Row() {}
};
