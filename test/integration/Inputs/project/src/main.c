/* On a device with its own memory this prints "total 30, host 1". */

#include <scale.h>
#include <stdio.h>

int main(void) {
  int values[] = {1, 2, 3, 4};
#pragma acc data copyin(values)
  {
    scale(values, 4);
    printf("total %d, host %d\n", total(values, 4), values[0]);
  }
  return 0;
}
