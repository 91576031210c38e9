// A throw that device code reaches ends the program, with its message and its line.
// fails-with: throw.cpp:8
// fails-with: the index is too large
#include <stdexcept>

static int checked(int i) {
  if (i > 20)
    throw std::out_of_range("the index is too large");
  return i;
}

int main() {
  int out[30];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < 30; i++)
    out[i] = checked(i);
  return out[0];
}
