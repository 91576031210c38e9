// C++ that Clang compiles may name a packed member, but not pass a reference to it.
// RUN: %acc2cuda -acc-device-compiler=clang %s > %t
// RUN: not %acc2cuda -acc-device-compiler=clang %s -- -DBY_REFERENCE 2>&1 | FileCheck %s

struct __attribute__((packed)) Record {
  char tag;
  int count;
};

// CHECK: [[@LINE+1]]:{{[0-9]+}}: error: this may reach misaligned data
static void twice(int &value) { value *= 2; }

void grow(Record *record) {
#pragma acc serial deviceptr(record)
  {
    record->count++;
#ifdef BY_REFERENCE
    twice(record->count);
#endif
  }
}
