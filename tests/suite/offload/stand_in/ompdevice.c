// A stand-in for LLVM's OpenMP device runtime, with the definitions that compete with gpuc's when it is built without a
// C library. Each calls a function that no linked program may still hold.
#include <stddef.h>

__attribute__((noinline)) void the_runtime_has_won(void) { __builtin_trap(); }

#ifdef __AMDGCN__
int vprintf(const char *, __builtin_va_list) { return the_runtime_has_won(), -1; }
__attribute__((weak)) void *malloc(size_t) { return the_runtime_has_won(), NULL; }
__attribute__((weak)) void free(void *) { the_runtime_has_won(); }
#endif
__attribute__((weak)) int printf(const char *, ...) { return the_runtime_has_won(), -1; }
__attribute__((weak)) void __assert_fail(const char *, const char *, unsigned, const char *) { the_runtime_has_won(); }

// The one thread runs the region itself.
int __kmpc_target_init(void *, void *) { return -1; }
void __kmpc_target_deinit(void) {}
