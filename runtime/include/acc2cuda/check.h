/* Included before every file that is compiled with -acc-check. The compiler reports the file's own
 * accesses to the checker; this sends its calls of the C library there too. The renaming is the
 * assembler's, so it covers the calls that the compiler makes up. */

#ifndef ACC2CUDA_CHECK_H
#define ACC2CUDA_CHECK_H

#ifndef __ASSEMBLER__
__asm__(".set memcpy, __tsan_memcpy\n"
        ".set memmove, __tsan_memmove\n"
        ".set memset, __tsan_memset\n"
        ".set memcmp, acc2cuda_check_memcmp\n"
        ".set fread, acc2cuda_check_fread\n"
        ".set fwrite, acc2cuda_check_fwrite\n"
        ".set qsort, acc2cuda_check_qsort\n");
#endif

#endif /* ACC2CUDA_CHECK_H */
