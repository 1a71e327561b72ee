// Every thread calls malloc for a number of rounds, and from the second on first frees its last
// block. Arguments: the rounds, the least size, and over how many doublings the sizes spread.
//
// build: -O2
#include <gpuintrin.h>
#include <stdlib.h>

static unsigned rounds, least, doublings;
static void *volatile kept;

__attribute__((constructor)) static void parse(int argc, char **argv) {
    if (argc == 4)
        rounds = atoi(argv[1]), least = atoi(argv[2]), doublings = atoi(argv[3]);
}

static unsigned mixed(unsigned number) {
    number = (number ^ number >> 16) * 0x45d9f3bu;
    number = (number ^ number >> 16) * 0x45d9f3bu;
    return number ^ number >> 16;
}

int main(void) {
    unsigned thread = __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
    void *block = NULL;
    for (unsigned round = 0; round < rounds; ++round) {
        unsigned bytes = least;
        if (doublings != 0) {
            unsigned random = mixed(thread + (round << 20));
            bytes <<= random % doublings;
            bytes += random >> 8 & (bytes - 1);
        }
        free(block);
        kept = block = malloc(bytes);
    }
}
