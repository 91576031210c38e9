// printf in a region prints what the host's does, whatever the format and however much there is.

#include "../check.h"

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

enum { LINES = 300000 };

#define TEN(x) x, x + 1, x + 2, x + 3, x + 4, x + 5, x + 6, x + 7, x + 8, x + 9
#define TEN_NUMBERS "%d %d %d %d %d %d %d %d %d %d "

static void formats(int one, size_t large) {
  const char unterminated[3] = {'a', 'b', 'c'};
  char made[8] = "<%_>\n";
  made[2] = one ? 'x' : 'd';
  printf("%zu %td %jd %hhd %hu %lld|\n", large, -(ptrdiff_t)large, (intmax_t)large, 300 * one,
         70000 * one, -5LL * one);
  printf("%*d|%-*d|%*d|%.*f|%*.*e|%.*g|\n", 4, one, 4, one, -4, one, 2, 0.125, 12, 3, 0.1F, -1,
         0.1);
  printf("%.21Lg %La %d %a\n", 1.0L / 3 * one, 0.1L, one, 0.1);
  printf("%s|%8s|%-8.2s|%.3s|%.*s|%c|%%d|%#o\n", made, "right", "left", unterminated, 2,
         unterminated, 'z', 8);
  printf("%2$s %1$*3$d %2$s\n", 7, "twice", 5);
  printf("%ls %p\n", L"wide", (void *)large);
  printf(TEN_NUMBERS TEN_NUMBERS TEN_NUMBERS TEN_NUMBERS "\n", TEN(one), TEN(10), TEN(20), TEN(30));
  printf(made, 255);
  (void)(one && printf("guarded\n"));
  puts("100%");
  putchar('!');
}

static FILE *capture(void) {
  FILE *file = tmpfile();
  fflush(stdout);
  dup2(fileno(file), STDOUT_FILENO);
  return file;
}

static FILE *printed(FILE *file) {
  fflush(stdout);
  rewind(file);
  return file;
}

static void sameAsTheHost(int one) {
  static char expected[2000], got[2000];
  FILE *file = capture();
  formats(one, 5000000000U);
  CHECK(fread(expected, 1, sizeof expected - 1, printed(file)) > 300);
  file = capture();
#pragma acc serial
  formats(one, 5000000000U);
  CHECK(fread(got, 1, sizeof got - 1, printed(file)) > 300);
  if (!CHECK(strcmp(got, expected) == 0))
    fprintf(stderr, "%s\nis not\n%s\n", got, expected);
}

static void noLineIsLost(void) {
  static char times[LINES];
  FILE *file = capture();
#pragma acc parallel loop async
  for (int i = 0; i < LINES; i++)
    printf("line %d of a long listing, at %.1f\n", i, i / 2.0);
#pragma acc wait
  printf("end\n");
  printed(file);
  int number = 0;
  double half = 0;
  while (fscanf(file, "line %d of a long listing, at %lf\n", &number, &half) == 2)
    times[number] += half == number / 2.0;
  CHECK_EACH(LINES, times[i] == 1);
  CHECK(getc(file) == 'e');
}

int main(int argc, char **argv) {
  sameAsTheHost(argc);
  noLineIsLost();
  return verdict();
}
