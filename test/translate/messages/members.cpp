// A region cannot attach a private member that only its callees name, so the class must.
// RUN: %acc2cuda %s -o %t.cu 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %acc2cuda -gpu=managed %s -o %t.cu 2>&1 | count 0

class Forgetful {
  int *lost;

public:
  int &operator()(int i) { return lost[i]; }
};

class Careful {
  int *kept;

public:
  void enter(int n) {
#pragma acc enter data copyin(this[0:1], kept[0:n])
  }
  int &operator()(int i) { return kept[i]; }
};

void clear(Forgetful &one, Careful &other, int n) {
// CHECK: [[@LINE+1]]:1: warning: this region reaches 'one.lost', which no clause names
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    one(i) = other(i);
#pragma acc parallel loop present(one)
  for (int i = 0; i < n; i++)
    one(i) = 0;
}
