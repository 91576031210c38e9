// Edits keep the text's meaning however tightly it is laid out, and its lines and function names.

#include "../check.h"

#include <string.h>

int main(void) {
  int even[4] = {0}, odd[4] = {0}, line;
  char name[8];
  // clang-format off
#pragma acc data copy(even, odd)
  {
#pragma acc parallel loop
    for (int i = 0; i < 4; i++) {struct{int x;}own={i};(int*[]){even,odd}[i&1][i]=own.x+1;}
  } line = __LINE__;
  CHECK(line == __LINE__ - 1);
  // clang-format on
  CHECK_EACH(4, (i % 2 ? odd : even)[i] == i + 1);

#pragma acc serial copyout(name)
  memcpy(name, __func__, sizeof __func__);
  CHECK(strcmp(name, "main") == 0);
  return verdict();
}
