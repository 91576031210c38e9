// A call through a pointer of a function that no device can run names that function.
// fails-with: 'asked'
#include <stdio.h>

static int kept(int x) { return x; }
static int asked(int x) { return x + getchar(); }

int main(int count, char **words) {
  (void)words;
  int (*const function)(int) = count > 5 ? kept : asked;
  int result = 0;
#pragma acc serial copyout(result)
  result = function(0);
  return result;
}
