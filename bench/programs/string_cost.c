// Makes one call on 4,096 bytes. Arguments: a letter for the function, which is a capital for a
// byte loop that does the same; and how far the source is from being aligned.
//
// build: -O2
#include <stdlib.h>
#include <string.h>

enum { SIZE = 4096 };

static _Alignas(16) char first[SIZE + 32], second[SIZE + 32];

/* The optimiser must not know where these point, nor turn a byte loop into a call. */
static char *volatile target = first, *volatile source = second;
static volatile size_t result;

__attribute__((noinline, no_builtin)) static size_t byte_loop(char function, char *to, const char *from) {
    size_t at = 0;
    switch (function) {
    case 'C': for (; at < SIZE; at++) to[at] = from[at]; break;
    case 'M': for (at = SIZE; at--;) to[at + 16] = to[at]; break;
    case 'S': for (; at < SIZE; at++) to[at] = 1; break;
    case 'E': while (at < SIZE && to[at] == from[at]) at++; break;
    case 'H': while (at < SIZE && from[at] != 'x') at++; break;
    case 'L': while (from[at]) at++; break;
    }
    return at;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    memset(target, 'a', SIZE + 16);
    memset(source, 'a', SIZE + atoi(argv[2]));
    char *to = target, *from = source + atoi(argv[2]);
    switch (*argv[1]) {
    case 'c': memcpy(to, from, SIZE); break;
    case 'm': memmove(to + 16, to, SIZE); break;
    case 's': memset(to, 1, SIZE); break;
    case 'e': result = memcmp(to, from, SIZE); break;
    case 'h': result = (size_t)memchr(from, 'x', SIZE); break;
    case 'l': result = strlen(from); break;
    default: result = byte_loop(*argv[1], to, from);
    }
}
