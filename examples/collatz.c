/* Thousands of threads take different branches, loop for different times, and each prints a line.
 *
 *   gpuc-cc collatz.c -o collatz.elf
 *   gpu-loader --threads 256 --blocks 16 collatz.elf
 */
#include <gpuintrin.h>
#include <stdio.h>

int main(void) {
    unsigned long start = 1 + __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
    unsigned long peak = start;
    int steps = 0;
    for (unsigned long n = start; n != 1; ++steps) {
        n = n % 2 ? 3 * n + 1 : n / 2;
        peak = n > peak ? n : peak;
    }
    if (peak == start)
        printf("%5lu reaches 1 in %3d steps and never rises above its start\n", start, steps);
    else
        printf("%5lu reaches 1 in %3d steps and rises %.1f times, to %lu\n", start, steps, (double)peak / start, peak);
}
