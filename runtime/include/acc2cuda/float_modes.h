/* Included for -Ktrap, -Mflushz and -Mdaz, to set the modes of the host's arithmetic before main
 * starts. Threads inherit them. A shared library leaves the modes to the program that loads it. */

#ifndef ACC2CUDA_FLOAT_MODES_H
#define ACC2CUDA_FLOAT_MODES_H

#if !defined(__x86_64__)
#error "acc2cuda has -Ktrap, -Mflushz and -Mdaz only on x86-64"
#elif !defined(__CUDA_ARCH__) && !defined(__ASSEMBLER__)

/* Bits of the MXCSR register. The drivers name those to change in ACC2CUDA_FLOAT_MODES. */
#define ACC2CUDA_DAZ 0x40U
#define ACC2CUDA_TRAP_INV 0x80U
#define ACC2CUDA_TRAP_DENORM 0x100U
#define ACC2CUDA_TRAP_DIVZ 0x200U
#define ACC2CUDA_TRAP_OVF 0x400U
#define ACC2CUDA_TRAP_UNF 0x800U
#define ACC2CUDA_TRAP_INEXACT 0x1000U
#define ACC2CUDA_FLUSHZ 0x8000U

/* The linker defines this only in an executable. */
extern const char acc2cuda_executable[] __asm__("__executable_start")
    __attribute__((weak, visibility("hidden")));

__attribute__((constructor)) static void acc2cuda_set_float_modes(void) {
  /* An exception traps when its bit is clear. */
  const unsigned set = (ACC2CUDA_FLOAT_MODES) & (ACC2CUDA_DAZ | ACC2CUDA_FLUSHZ);
  unsigned modes = 0;
  if (!acc2cuda_executable)
    return;
  __asm__ __volatile__("stmxcsr %0" : "=m"(modes));
  modes = (modes & ~(ACC2CUDA_FLOAT_MODES)) | set;
  __asm__ __volatile__("ldmxcsr %0" : : "m"(modes));
}

#endif

#endif /* ACC2CUDA_FLOAT_MODES_H */
