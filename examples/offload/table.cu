// A kernel that uses more of the C library than CUDA and HIP have.
#include <cassert>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "portable.h"

__global__ void tabulate(int width) {
    const char *names[] = {"half", "three", "huge"};
    const double inputs[] = {0.5, 3, 1e22}, x = inputs[threadIdx.x];
    char *title = static_cast<char *>(malloc(width));
    assert(title != nullptr);
    strcpy(title, names[threadIdx.x]);
    for (size_t index = 0; index < strlen(title); ++index)
        title[index] = char(toupper(title[index]));
    printf("%-*s sin %.15f, log %.4f\n", width, title, sin(x), std::log(float(x)));
    free(title);
}

int main() {
    tabulate<<<1, 3>>>(8);
    return finish();
}
