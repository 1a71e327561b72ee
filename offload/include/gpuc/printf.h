/* A printf and an assert for CUDA and HIP, which need no device link and attach by themselves.
 *
 * Give it to the compiler with -include, and link libgpuc_host. It does nothing in other languages, and the host's
 * printf and assert stay as they are. docs/linking-header.md has its limits.
 */
#ifndef _GPUC_PRINTF_H
#define _GPUC_PRINTF_H

#if defined(__CUDACC__) || defined(__HIP__)

/* Whatever declares printf must come before the macro. */
#include <assert.h>
#include <cstdio>
#include <gpuc/detail/runtime.h>
#include <gpuc/detail/wire.h>

namespace __gpuc {

typedef unsigned long long word;

static __device__ unsigned protocol = __GPUC_PROTOCOL;
static __device__ word mailbox[__GPUC_MAILBOX_BYTES / sizeof(word)];
static __device__ void *printf_addresses[] = {&protocol, mailbox};
static const char *const printf_names[] = {__GPUC_PROTOCOL_NAME, __GPUC_MAILBOX_NAME};
static table printf_table(printf_addresses, printf_names, sizeof printf_names / sizeof *printf_names);

} // namespace __gpuc

/* The pass for the device also reads the host's functions, but makes no code of them. */
#ifdef __GPUC_DEVICE_PASS

#include <gpuc/detail/format.h>

/* As CUDA's does, it returns the number of its arguments, or -1 for a null format. */
template <class... Values> __host__ __device__ __forceinline__ int __gpuc_printf(const char *format, Values... values) {
    __gpuc::print(format, values...);
    return format ? int(sizeof...(values)) : -1;
}

namespace std {
using ::__gpuc_printf;
}

/* Each <assert.h> may declare it again for the host. clang takes that for an overload, and nvcc for the same function. */
extern "C" {
#ifdef __NVCC__
__host__
#else
__attribute__((noreturn)) void __gpuc_assert_fail(const char *, const char *, unsigned, const char *) noexcept;
#endif
__device__ __forceinline__ __attribute__((noreturn)) void
__gpuc_assert_fail(const char *expression, const char *file, unsigned line, const char *function) noexcept {
    __gpuc::fail(expression, file, line, function);
}
}

#define printf(...) __gpuc_printf(__VA_ARGS__)
#define __assert_fail(...) __gpuc_assert_fail(__VA_ARGS__)

#endif
#endif
#endif
