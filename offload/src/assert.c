/* What CUDA's assert calls. HIP's headers have another function of this name. */
#ifdef __NVPTX__

#include <assert.h>
#include <stddef.h>

void __assertfail(const char *expression, const char *file, unsigned line, const char *function, size_t) {
    __assert_fail(expression, file, line, function);
}

#endif
