/* Included before every file that is compiled with -gpu=managed or -gpu=pinned, to send that file's
 * allocations to the runtime's heap.
 *
 * The renaming is the assembler's, so it covers `new` and the containers' inline code, and leaves
 * declarations alone. The linker's --wrap would also catch the CUDA runtime's own allocations, and
 * so call CUDA from inside CUDA. */

#ifndef ACC2CUDA_HEAP_H
#define ACC2CUDA_HEAP_H

#if !defined(__CUDA_ARCH__) && !defined(__ASSEMBLER__)

__asm__(".set malloc, acc2cuda_malloc\n"
        ".set calloc, acc2cuda_calloc\n"
        ".set realloc, acc2cuda_realloc\n"
        ".set reallocarray, acc2cuda_reallocarray\n"
        ".set aligned_alloc, acc2cuda_aligned_alloc\n"
        ".set memalign, acc2cuda_aligned_alloc\n"
        ".set posix_memalign, acc2cuda_posix_memalign\n"
        ".set malloc_usable_size, acc2cuda_usable_size\n"
        ".set free, acc2cuda_free\n");

#ifdef __cplusplus
/* operator new and new[]: plain, nothrow, aligned, and both. */
__asm__(".set _Znwm, acc2cuda_new\n"
        ".set _Znam, acc2cuda_new\n"
        ".set _ZnwmRKSt9nothrow_t, acc2cuda_new_or_null\n"
        ".set _ZnamRKSt9nothrow_t, acc2cuda_new_or_null\n"
        ".set _ZnwmSt11align_val_t, acc2cuda_aligned_new\n"
        ".set _ZnamSt11align_val_t, acc2cuda_aligned_new\n"
        ".set _ZnwmSt11align_val_tRKSt9nothrow_t, acc2cuda_aligned_new_or_null\n"
        ".set _ZnamSt11align_val_tRKSt9nothrow_t, acc2cuda_aligned_new_or_null\n");

/* operator delete and delete[]: plain, sized, aligned, and both. */
__asm__(".set _ZdlPv, acc2cuda_delete\n"
        ".set _ZdaPv, acc2cuda_delete\n"
        ".set _ZdlPvm, acc2cuda_delete\n"
        ".set _ZdaPvm, acc2cuda_delete\n"
        ".set _ZdlPvSt11align_val_t, acc2cuda_aligned_delete\n"
        ".set _ZdaPvSt11align_val_t, acc2cuda_aligned_delete\n"
        ".set _ZdlPvmSt11align_val_t, acc2cuda_sized_aligned_delete\n"
        ".set _ZdaPvmSt11align_val_t, acc2cuda_sized_aligned_delete\n");
#endif

#endif

#endif /* ACC2CUDA_HEAP_H */
