// Each thread asks the host for a word's length and capitals, and then reports that it is done.
#include <gpuc.h>
#include <gpuintrin.h>
#include <stdio.h>

enum { SHOUT = 1, DONE = 2 };

__gpu_kernel void greet(void) {
    static const char *const words[] = {"one", "two", "three", "four"};
    unsigned thread = __gpu_thread_id_x();
    char word[16] = {0};
    for (int index = 0; words[thread % 4][index]; ++index)
        word[index] = words[thread % 4][index];

    int length = gpuc_host_call(SHOUT, word, sizeof word);
    if (length < 0)
        printf("thread %u: error %d\n", thread, length);
    else
        printf("thread %u: %s has %d letters\n", thread, word, length);
    gpuc_host_post(DONE, &length, sizeof length);
}
