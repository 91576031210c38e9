// So does a virtual call.
// fails-with: Asked::at
#include <cstdio>

struct Law {
  virtual int at(int x) const { return x; }
};
struct Asked : Law {
  int at(int x) const override { return x + std::getchar(); }
};

static int at_zero(const Law &law) {
  int result = 0;
#pragma acc serial copyout(result)
  result = law.at(0);
  return result;
}

int main() { return at_zero(Law()) + at_zero(Asked()); }
