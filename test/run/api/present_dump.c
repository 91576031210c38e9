// acc_present_dump lists what is mapped, under the names in the directives.
// no-kernel

#include "../check.h"
#include <openacc.h>
#include <string.h>
#include <unistd.h>

static int dump_mentions(const char *word) {
  char text[4096] = "";
  FILE *file = tmpfile();
  const int out = dup(STDOUT_FILENO), err = dup(STDERR_FILENO);
  dup2(fileno(file), STDOUT_FILENO);
  dup2(fileno(file), STDERR_FILENO);
  acc_present_dump();
  fflush(NULL);
  dup2(out, STDOUT_FILENO);
  dup2(err, STDERR_FILENO);
  rewind(file);
  const size_t length = fread(text, 1, sizeof text - 1, file);
  fclose(file);
  return length > 0 && strstr(text, word) != NULL;
}

int main(void) {
  double pressure[10];
#pragma acc enter data create(pressure)
  CHECK(dump_mentions("pressure"));
#pragma acc exit data delete(pressure)
  CHECK(!dump_mentions("pressure"));
  return verdict();
}
