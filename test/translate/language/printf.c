// A kernel's printf cannot count its characters.
// RUN: not %acc2cuda %s 2>&1 | FileCheck %s --implicit-check-not=error:

#include <stdio.h>

void show(int *widths, int n) {
#pragma acc parallel loop copy(widths[0 : n])
  for (int i = 0; i < n; i++) {
    // CHECK: [[@LINE+1]]:17: error: on the device printf cannot tell how many characters it printed; call it in a statement of its own
    widths[i] = printf("%d", i);
    // CHECK: [[@LINE+1]]:12: error: {{.*}}; remove the '%n'
    printf("%d%n", i, &widths[i]);
    i > 0 ? printf("100%%n") : (printf("a"), printf("b"));
  }
}
