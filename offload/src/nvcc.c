/* The functions that take the place of the driver's. The library's own are gpuc_NAME here. */
#include <stddef.h>

int gpuc_vprintf(const char *, __builtin_va_list);
int __gpuc_printf_arguments(const char *);
void *gpuc_malloc(size_t);
void gpuc_free(void *);

/* It returns what CUDA's does, and so needs no formatter. */
int vprintf(const char *format, __builtin_va_list list) {
    if (!format)
        return -1;
    gpuc_vprintf(format, list);
    return __gpuc_printf_arguments(format);
}

void *malloc(size_t bytes) {
    return gpuc_malloc(bytes);
}

void free(void *block) {
    gpuc_free(block);
}
