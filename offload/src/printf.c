/* Names for printf that no other compiler or runtime has a use for. */
#include <stdarg.h>

/* The library's own vprintf. OpenMP's device runtime for AMD has a strong one that only fails. */
int __gpuc_vprintf(const char *, va_list);

int vprintf(const char *format, va_list list) {
    return __gpuc_vprintf(format, list);
}

/* Both clang and AMD's back end replace calls of a function that is named printf. */
int __gpuc_variadic_printf(const char *format, ...) {
    va_list list;
    va_start(list, format);
    int length = __gpuc_vprintf(format, list);
    va_end(list);
    return length;
}
