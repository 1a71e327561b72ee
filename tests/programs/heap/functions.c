// Each function keeps its contract, as the host's does.
//
// build: -O2 -fno-builtin
// run:
// compare: host
//
// run: --heap-check
// compare: host
#define _DEFAULT_SOURCE
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile size_t most = SIZE_MAX;

static void refused(const char *call, void *block) {
    printf("%s: %s, %s\n", call, block ? "a block" : "null", errno == ENOMEM ? "ENOMEM" : "no ENOMEM");
    errno = 0;
}

static int holds_only(const unsigned char *block, size_t bytes, int value) {
    for (size_t index = 0; index < bytes; ++index)
        if (block[index] != value)
            return 0;
    return 1;
}

int main(void) {
    void *empty = malloc(0), *other = malloc(0);
    printf("malloc(0): distinct %d\n", empty && other && empty != other);
    free(empty);
    free(other);
    free(NULL);
    printf("usable size of null: %zu\n", malloc_usable_size(NULL));

    refused("malloc", malloc(most));
    refused("malloc, nearly", malloc(most - 40));
    refused("calloc", calloc(most / 2 + 2, 2));
    refused("aligned_alloc", aligned_alloc(64, most - 63));

    unsigned char *block = NULL;
    size_t filled = 0;
    for (size_t bytes = 1; bytes < 60000; bytes = bytes * 5 + 2) {
        block = realloc(block, bytes);
        printf("realloc to %zu: kept %d, aligned %d\n", bytes, holds_only(block, filled, 7), (uintptr_t)block % 16 == 0);
        memset(block, 7, malloc_usable_size(block));
        filled = bytes;
        unsigned char *zeroed = calloc(bytes, 1);
        printf("calloc: zero %d, usable %d\n", holds_only(zeroed, bytes, 0), malloc_usable_size(zeroed) >= bytes);
        memset(zeroed, 9, bytes);
        free(zeroed);
    }
    block = realloc(block, 10);
    unsigned char *volatile same = block;
    refused("realloc", realloc(same, most));
    refused("reallocarray", reallocarray(same, most / 2 + 2, 2));
    printf("still there: %d\n", holds_only(block, 10, 7));
    printf("realloc to 0: null %d\n", realloc(block, 0) == NULL);

    for (size_t alignment = 1; alignment <= 1 << 20; alignment *= 4) {
        void *posix = NULL, *standard = aligned_alloc(alignment, 3 * alignment), *old = memalign(alignment, 5);
        int error = posix_memalign(&posix, alignment, 100);
        uintptr_t all = (uintptr_t)posix | (uintptr_t)standard | (uintptr_t)old;
        printf("aligned to %zu: EINVAL %d, kept %d\n", alignment, error == EINVAL, standard && old && all % alignment == 0);
        free(posix);
        free(standard);
        free(old);
    }
    void *untouched = NULL;
    printf("posix_memalign: EINVAL %d\n", posix_memalign(&untouched, 24, 8) == EINVAL);
    printf("posix_memalign: ENOMEM %d\n", posix_memalign(&untouched, 16, most) == ENOMEM && !untouched);
}
