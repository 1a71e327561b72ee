// Each thread prints a short line, a long one and a short one, from calls that differ between neighbours. The long lines'
// lengths lie around the end of a lane's first run and of its second. With an argument, a long assertion then fails.
#include <cassert>
#include <cstdio>
#include <cstring>

constexpr int threads = 40, blocks = 2, longest = 2000;

__global__ void print(const char *text) {
    int thread = blockIdx.x * threads + threadIdx.x;
    printf("%d first\n", thread);
    if (thread % 2)
        printf("%d %.*s\n", thread, 940 + thread, text);
    else
        printf("%d %s%s\n", thread, "", text + longest - (1900 + thread));
    thread % 3 ? printf("%d last\n", thread) : printf("%d %s\n", thread, "last");
}

#define TWICE(text) text text
#define CHECK(condition) assert(condition)

__global__ void fail() { CHECK(threadIdx.x < 5 && TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(TWICE("0123456789abcdef")))))))); }

int main(int argc, char **) {
    char text[longest + 1] = {}, *copy;
    for (int index = 0; index < longest; ++index)
        text[index] = char('a' + index % 23);
    cudaMalloc(&copy, sizeof text);
    cudaMemcpy(copy, text, sizeof text, cudaMemcpyHostToDevice);
    print<<<blocks, threads>>>(copy);
    if (argc > 1)
        fail<<<1, 32>>>();
    return cudaDeviceSynchronize() != cudaSuccess;
}
