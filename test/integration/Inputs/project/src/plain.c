/* Uses a library with no directives of its own. */

#include <stdio.h>

int sum_of_squares(int count);

int main(void) {
  printf("squares %d\n", sum_of_squares(4));
  return 0;
}
