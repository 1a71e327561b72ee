/* Each thread samples a sine wave into memory from malloc, and finds its root mean square.
 *
 *   gpuc-cc waves.c -o waves.elf
 *   gpu-loader --threads 128 --blocks 16 waves.elf
 */
#include <assert.h>
#include <gpuintrin.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int thread = __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
    int count = 8 + thread % 57;
    double amplitude = 1 + thread, *samples = malloc(count * sizeof *samples);
    assert(samples);

    for (int index = 0; index < count; ++index)
        samples[index] = amplitude * sin(2 * M_PI * index / count);
    double squares = 0;
    for (int index = 0; index < count; ++index)
        squares += samples[index] * samples[index];

    printf("amplitude %4.0f, %2d samples: rms %11.6f\n", amplitude, count, sqrt(squares / count));
    free(samples);
}
