/* For programs that run both on a device and, as the reference, on the host with glibc. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What one thread has seen, as a hash, and its seeded generator. */
struct trial {
    int thread;
    uint64_t random, hash;
};

static void run(struct trial *trial);

static inline uint64_t draw(struct trial *trial) {
    uint64_t value = trial->random += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

static inline int below(struct trial *trial, int limit) {
    return (int)((draw(trial) >> 32) * limit >> 32);
}

#define PICK(trial, array) (array)[below(trial, sizeof(array) / sizeof *(array))]

static inline void see(struct trial *trial, int64_t value) {
    trial->hash = (trial->hash << 7 ^ trial->hash >> 57 ^ (uint64_t)value) * 0x100000001b3 + 1;
}

__attribute__((noinline)) static void see_bytes(struct trial *trial, const void *bytes, size_t count) {
    for (size_t at = 0; at < count; at++) see(trial, ((const unsigned char *)bytes)[at]);
}

static inline void report(struct trial *trial, const char *what) {
    printf("thread %d %s %016lx\n", trial->thread, what, (unsigned long)trial->hash);
    trial->hash = 0;
}

#if defined(__NVPTX__) || defined(__AMDGPU__)
#include <gpuintrin.h>

int main(void) {
    int thread = __gpu_block_id(0) * __gpu_num_threads(0) + __gpu_thread_id(0);
    run(&(struct trial){thread, thread, 0});
}
#else
int main(int argc, char **argv) {
    for (int thread = 0; argc > 1 && thread < atoi(argv[1]); thread++) run(&(struct trial){thread, thread, 0});
}
#endif
