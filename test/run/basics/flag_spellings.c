/* Kernels follow the same flags as the host's code, however those are spelt.
 * flags: --std=c99 --define-macro=LONG_FORM=2 -Wp,-UWRAPPED,-DWRAPPED=3 -fno-signed-char
 * flags: -Xpreprocessor -D -Xpreprocessor SPLIT=4 -Ofast */

#ifndef LONG_FORM
#define LONG_FORM 0
#endif
#ifndef WRAPPED
#define WRAPPED 0
#endif
#ifndef SPLIT
#define SPLIT 0
#endif

#if defined __OPTIMIZE__ && defined __FAST_MATH__
#define OPTIMISED 5
#else
#define OPTIMISED 0
#endif

int main(void) {
  const long expected[] = {199901, 2, 3, 4, 255, 5};
  char byte[1] = {(char)255};
  long seen[6];
#pragma acc serial copyin(byte) copyout(seen)
  {
    seen[0] = __STDC_VERSION__;
    seen[1] = LONG_FORM;
    seen[2] = WRAPPED;
    seen[3] = SPLIT;
    seen[4] = byte[0];
    seen[5] = OPTIMISED;
  }
  for (int i = 0; i < 6; i++)
    if (seen[i] != expected[i])
      return i + 1;
  return 0;
}
