// Each conversion, flag and length, and each function's return value.
//
// build: -O2 -Wno-format
// build: -O0 -Wno-format
// run:
// compare: host
// stderr-has: to stderr 7
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define SHOW(...) printf(" -> %d\n", printf(__VA_ARGS__))

static int through_a_list(FILE *stream, const char *format, ...) {
    va_list list;
    va_start(list, format);
    int length = stream ? vfprintf(stream, format, list) : vprintf(format, list);
    va_end(list);
    return length;
}

int main(void) {
    const char *volatile null = NULL;
    const char unterminated[3] = {'a', 'b', 'c'};
    const wchar_t wide[] = {'w', 'i', 'd', 'e', 0};

    SHOW("%s", "");
    SHOW("no conversions, and 100%% of them");
    SHOW("%d %i %u %o %x %X %c", INT_MIN, INT_MAX, UINT_MAX, 8, 255, 255, 'c');
    SHOW("%hhd %hd %ld %lld %jd %zu %td", 200, 70000, LONG_MIN, LLONG_MAX, INTMAX_MIN, SIZE_MAX, (ptrdiff_t)-1);
    SHOW("[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d] [%#x] [%#o] [%.0d]", 1, 2, -3, 4, 5, 6, 7, 8, 0);
    SHOW("[%*d] [%*d] [%.*f] [%*.*s]", 4, 1, -4, 2, -1, 0.5, 6, 2, "text");
    SHOW("%f %e %g %a %F %E %G %A", 0.1, 1e300, 1e-5, 1.5, 2.5, -0.0, 1e20, 0x1p-1074);
    SHOW("%f %f %.30f %.0f %Lf", __builtin_inf(), __builtin_nan(""), 0.1, 1e300, 1.25L);
    SHOW("%d %f %d %ld %c %f", 1, 2.0, 3, 4l, '5', 6.0f);
    SHOW("[%s] [%8s] [%.3s] [%.*s] [%.2s]", null, "right", unterminated, 3, unterminated, null);
    SHOW("[%s] [%s] [%s] [%.8s]", "1234567", "12345678", "123456789", "123456789");
    SHOW("%p %p", (void *)0, (void *)0x1234);
    SHOW("%lc [%ls] [%.2ls] %d", 'x', wide, wide, 9);
    SHOW("%3$s %1$d %2$.*1$f %1$d", 2, 0.125, "third");
    SHOW("a%cb", 0);
    SHOW("caf\xc3\xa9 \xff");
    SHOW("%d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %s %f",
         1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30,
         31, 32, 33, 34, "35", 36.0);

    signed char tiny = 0;
    int middle = 0;
    long end = 0;
    printf("ab%hhn%8.3f%n%s%ln\n", &tiny, 1.0, &middle, "tail", &end);
    printf("%d %d %ld\n", tiny, middle, end);

    printf(" -> %d\n", through_a_list(NULL, "%d %s %g", 1, "two", 3.0));
    printf(" -> %d\n", through_a_list(stdout, "%lu%c", 4ul, '!'));
    printf("%d\n", fprintf(stderr, "to stderr %d\n", 7));
    printf("%d\n", puts("1234567"));
    printf("%d\n", puts("12345678"));
    printf("%d\n", puts(""));
    printf("%d\n", fputs("no newline", stdout) >= 0);
    printf("%d\n", putchar(0x100 + 'A'));
    printf("%d\n", fputc(0xff, stdout));
    printf("%d\n", fflush(stdout));
    printf("%d\n", fflush(NULL));
}
