/* What the host's object knows of device code that Clang compiled. The drivers append one module
 * to that object's assembly, since only there can its local symbols be named. */

#ifndef ACC2CUDA_HOST_MODULE_H
#define ACC2CUDA_HOST_MODULE_H

#include "region.h"

/* NOLINTBEGIN(modernize-*): this is C. */

#ifdef __cplusplus
extern "C" {
#endif

/* A kernel, or with a size a variable. `host` is null for a variable that only the device has. */
typedef struct acc2cuda_symbol {
  const void *host;
  const char *name;
  acc2cuda_size bytes;
} acc2cuda_symbol;

/* A function or a table of virtual functions has one address, the host's, on both sides. This says
 * where in one of the symbols the device wants it. */
typedef struct acc2cuda_relocation {
  acc2cuda_size symbol;
  acc2cuda_size offset;
  /* Null if the host has no such thing. `stand_in` then serves, which is no address of anything. */
  const char *target;
  acc2cuda_size stand_in;
  acc2cuda_size addend;
} acc2cuda_relocation;

/* What a call through a pointer, or through a table of virtual functions, may reach. */
typedef struct acc2cuda_target {
  const char *address;
  /* The virtual function's name, or null. */
  const char *member;
  /* Why it cannot run on the device, or null. */
  const char *obstacle;
} acc2cuda_target;

typedef struct acc2cuda_module {
  /* CUDA's wrapper of a fat binary. */
  void *binary;
  /* For relocatable code: the function that the device link defines, and its name for the code. */
  void (*link)(void (*on_linked)(void **), void *binary, void *id, void (*unused)(void *));
  char *id;
  const acc2cuda_symbol *symbols;
  acc2cuda_size symbol_count;
  const acc2cuda_relocation *relocations;
  acc2cuda_size relocation_count;
  const acc2cuda_target *targets;
  acc2cuda_size target_count;
  /* For each thread, if the code is recursive. */
  acc2cuda_size stack_bytes;
  acc2cuda_size uses_heap;
} acc2cuda_module;

/* Has `on_loaded` called with CUDA's handle, which is to hand that to acc2cuda_add_symbols. */
void acc2cuda_add_module(const acc2cuda_module *module, void (*on_loaded)(void **));
void acc2cuda_add_symbols(const acc2cuda_module *module, void **handle);

/* A C file's kernels have their own copy of each routine. */
void acc2cuda_add_routine(void (*of_host)(void), const void *of_kernels);

/* For the emulator's kernels: the function to run for one of the host's, and the reverse. */
void *acc2cuda_target_at(const void *function, const char *place);
void *acc2cuda_routine_of_host(const void *function);
/* Refuses a virtual function that has no device code for the class that has this table. */
void acc2cuda_check_target(const void *table, const char *member, const char *place);

#ifdef ACC2CUDA_HAS_MODULE
extern const acc2cuda_module acc2cuda_this_module __attribute__((visibility("hidden")));

static void acc2cuda_on_loaded(void **handle) {
  acc2cuda_add_symbols(&acc2cuda_this_module, handle);
}

/* With this priority the kernels are there for the constructors of every file's globals. */
__attribute__((constructor(101))) static void acc2cuda_add_this_module(void) {
  acc2cuda_add_module(&acc2cuda_this_module, acc2cuda_on_loaded);
}
#endif

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*) */

#endif /* ACC2CUDA_HOST_MODULE_H */
