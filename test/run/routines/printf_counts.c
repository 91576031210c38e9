/* printf's result and %n count characters, and a routine may hand its own arguments on. */
#include "../check.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { N = 10000 };

static int say(const char *format, ...) {
  va_list values;
  va_start(values, format);
  const int length = vfprintf(stdout, format, values);
  va_end(values);
  return length;
}

static void mention(const char *format, ...) {
  va_list values;
  va_start(values, format);
  vprintf(format, values);
  va_end(values);
}

int main(void) {
  static int lengths[N];
  int before = -1, said = -1;
  short after = -1;
  char text[100] = "";
  FILE *const kept = tmpfile();
  dup2(fileno(kept), STDOUT_FILENO);
#pragma acc serial copy(before, after, said)
  {
    printf("%5.1f%n|%s%hn|", 2.25, &before, "abc", &after);
    said = say("%*d %s %.1f %.1Lf %ld|", 3, -7, "seven", 0.5, 1.5L, 1L << 40);
    mention("%2$s%1$c\n", '!', "end");
  }
#pragma acc parallel loop copyout(lengths)
  for (int i = 0; i < N; i++)
    lengths[i] = printf("%d\n", i);
  fflush(stdout);
  rewind(kept);
  CHECK(fgets(text, sizeof text, kept) != NULL);
  CHECK(strcmp(text, "  2.2|abc| -7 seven 0.5 1.5 1099511627776|end!\n") == 0);
  CHECK(before == 5 && after == 9 && said == 32);
  CHECK_EACH(N, lengths[i] == snprintf(text, sizeof text, "%d\n", i));
  return verdict();
}
