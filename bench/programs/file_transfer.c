// Each thread moves its share of a file, whose 8-byte words count up. Arguments: the file; read,
// shared, getc or write; the bytes of one thread; and the bytes of one call.
//
// build: -O2
#include <assert.h>
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    static FILE *shared;
    if (argc != 5)
        return 2;
    long thread = __gpu_thread_id_x(), share = atol(argv[3]), call = atol(argv[4]), words = call / 8;
    int together = !strcmp(argv[2], "shared"), writing = !strcmp(argv[2], "write"), by_byte = !strcmp(argv[2], "getc");
    if (together && thread == 0)
        shared = fopen(argv[1], "rb");
    __gpu_sync_threads();
    FILE *file = together ? shared : fopen(argv[1], "r+b");
    long *block = malloc(call);
    assert(file && block && (together || fseek(file, thread * share, SEEK_SET) == 0));
    for (long done = 0; done < share; done += call) {
        if (writing) {
            assert(fwrite(block, call, 1, file) == 1);
            continue;
        }
        for (long at = 0; by_byte && at < call; at++)
            ((char *)block)[at] = (char)getc(file);
        assert(by_byte || fread(block, call, 1, file) == 1);
        assert((together || *block == (thread * share + done) / 8) && block[words - 1] == *block + words - 1);
    }
    return together ? 0 : fclose(file);
}
