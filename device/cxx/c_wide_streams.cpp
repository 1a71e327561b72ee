// libc++'s `std_stream.h` names these.
#include <stdio.h>
#include <wchar.h>
extern "C" wint_t getwc(FILE *), ungetwc(wint_t, FILE *), fputwc(wchar_t, FILE *);
