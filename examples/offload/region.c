// A target region that uses the C library, through the host's headers.
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **) {
    puts("before");
#pragma omp target
    {
        char *text = malloc(32);
        assert(text != NULL);
        snprintf(text, 32, "%.15f", sin(argc * 1e22));
        int digits = 0;
        for (const char *next = text; *next != 0; ++next)
            digits += isdigit(*next) != 0;
        printf("%s has %d digits\n", text, digits);
        errno = 0;
        strtol("99999999999999999999", NULL, 10);
        printf("that is %s\n", errno == ERANGE ? "out of range" : "a long");
        free(text);
    }
    puts("after");
}
