/* main runs on every thread.
 *
 *   gpuc-cc hello.c -o hello.elf
 *   gpu-loader --threads 4 --blocks 2 hello.elf
 */
#include <gpuintrin.h>
#include <stdio.h>

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "world";
    printf("Hello, %s, from block %u thread %u\n", name, __gpu_block_id_x(), __gpu_thread_id_x());
}
