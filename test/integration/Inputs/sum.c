/* The smallest program with a kernel, as C or as C++. It prints "sum 4950". */

#include <stdio.h>

int main(void) {
  int sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < 100; i++)
    sum += i;
  printf("sum %d\n", sum);
  return 0;
}
