// Formats that are built at run time, with their return values.
//
// run:
// compare: host
#include <stdint.h>
#include <stdio.h>

static uint64_t state = 2463534242;

static uint64_t next(void) {
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static unsigned below(unsigned limit) { return next() % limit; }

static char *append(char *end, const char *text) {
    while (*text)
        *end++ = *text++;
    *end = 0;
    return end;
}

static const char *one_of(const char *const *choices, unsigned count) { return choices[below(count)]; }
#define ONE_OF(...) one_of((const char *const[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))

/* Writes a format up to its length and conversion. It takes a width and a precision as arguments. */
static char *start(char *format) {
    char *end = append(format, ONE_OF("%", "<%", "some text %% %"));
    for (unsigned flags = below(4); flags != 0; --flags)
        end = append(end, ONE_OF("-", "+", " ", "#", "0"));
    return append(end, "*.*");
}

static double any_double(void) {
    union {
        uint64_t bits;
        double value;
    } any = {next()};
    double ordinary = (double)(int)next();
    return below(3) == 0 ? any.value : ordinary / (1 << below(30));
}

int main(void) {
    for (int round = 0; round < 3000; ++round) {
        char format[64], *end = start(format);
        int width = (int)below(50) - 20, precision = (int)below(30) - 5, length;
        uint64_t bits = next();
        bits >>= below(64);
        switch (below(4)) {
        case 0:
            end = append(end, ONE_OF("", "h", "hh"));
            append(end, ONE_OF("d", "i", "u", "o", "x", "X"));
            length = printf(format, width, precision, (int)bits);
            break;
        case 1:
            end = append(end, ONE_OF("l", "ll", "j", "z", "t"));
            append(end, ONE_OF("d", "i", "u", "o", "x", "X"));
            length = printf(format, width, precision, bits);
            break;
        case 2:
            append(end, ONE_OF("f", "F", "e", "E", "g", "G", "a", "A"));
            length = printf(format, width, precision, any_double());
            break;
        default:
            append(end, "s");
            length = printf(format, width, precision, &"a string that is longer than any precision"[bits % 42]);
        }
        printf("|%s|%d\n", format, length);
    }
}
