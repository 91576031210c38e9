// What no device can run gets one error for each cause, at the user's line, with the calls folded.
// RUN: not %acc2cuda %s -- -std=c++20 2>&1 | FileCheck %s --implicit-check-not=error:

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <vector>

// CHECK: no-device.cpp:[[@LINE+1]]:{{[0-9]+}}: error: 'rand' is not available on the device
static int first() { return rand(); }
// CHECK: note: 'first' is called here
static int second() { return first() + first(); }
static int third() { return second(); }
static int fourth() { return third(); }
static int fifth() { return fourth(); }

void chain(int *out) {
  // CHECK: [[@LINE+4]]:{{[0-9]+}}: note: 'fifth' is called here, 2 calls further out
  // CHECK: [[@LINE+1]]:1: note: in this compute region
#pragma acc serial copy(out[0 : 2])
  {
    out[0] = fifth();
    out[1] = third();
  }
}

void streams(double *out) {
#pragma acc serial copy(out[0 : 1])
  // CHECK: [[@LINE+1]]:{{[0-9]+}}: error: I/O streams cannot be used on the device; print with printf
  std::cout << out[0] << " and " << out[0] << std::endl;
}

int elsewhere(int x);

void in_a_library(int *out) {
#pragma acc serial copy(out[0 : 9])
  {
    std::vector<int> all(out, out + 9);
    // CHECK: [[@LINE+1]]:{{[0-9]+}}: error: 'elsewhere' has no device code, because this file does not define it
    std::sort(all.begin(), all.end(), [](int a, int b) { return elsewhere(a) < b; });
    out[0] = all[0];
  }
}
