// An assert that fails in a region stops the program and shows its condition.
// fails-with: values[i] != 13

#include <assert.h>

int main(void) {
  int values[4] = {1, 2, 13, 4};
#pragma acc parallel loop copy(values)
  for (int i = 0; i < 4; i++)
    assert(values[i] != 13);
  return 0;
}
