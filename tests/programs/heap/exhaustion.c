// Threads allocate one size until the heap is full. Arguments: the size, the heap's size in KiB,
// and the percentage of it that must have been handed out.
//
// run: --threads 256 --blocks 8 --heap 32M -- 1025 32768 85
// stdout: enough, and every thread got ENOMEM
// stderr-has: the heap had no room for 1025 bytes
// stderr-has: --heap
// stats: heap_failed_requests <= 2048
// schedules: all
//
// run: --threads 100 --blocks 20 --heap 32M -- 8193 32768 75
// stdout: enough, and every thread got ENOMEM
// schedules: all
//
// run: --threads 64 --blocks 4 --heap 32M -- 1048577 32768 90
// stdout: enough, and every thread got ENOMEM
// schedules: all
//
// run: --threads 256 --blocks 400 --heap 256M -- 3000 262144 90
// stdout: enough, and every thread got ENOMEM
//
// run: --threads 32 --heap 6G -- 1073741824 6291456 80
// stdout: enough, and every thread got ENOMEM
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned long handed_out, wanted, wrong_errors;

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    unsigned long bytes = atol(argv[1]), mine = 0;
    for (volatile char *block; (block = malloc(bytes)); mine += bytes)
        block[0] = block[bytes - 1] = 1;
    if (errno != ENOMEM)
        __atomic_fetch_add(&wrong_errors, 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&handed_out, mine, __ATOMIC_RELAXED);
    __atomic_store_n(&wanted, atol(argv[2]) * 1024 / 100 * atol(argv[3]), __ATOMIC_RELAXED);
}

__attribute__((destructor)) static void finish(void) {
    if (handed_out >= wanted && wrong_errors == 0)
        puts("enough, and every thread got ENOMEM");
    else
        printf("%lu of %lu bytes, %lu wrong errors\n", handed_out, wanted, wrong_errors);
}
