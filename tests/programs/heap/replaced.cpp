// A program that replaces the two basic operators has replaced the array and sized forms too.
//
// build: -O0 -fsized-deallocation
// run:
// stdout: 2 new, 2 delete
#include <cstdio>
#include <cstdlib>
#include <new>

static int news, deletes;

void *operator new(std::size_t bytes) {
    ++news;
    return std::malloc(bytes);
}

void operator delete(void *block) noexcept {
    ++deletes;
    std::free(block);
}

int main() {
    delete new long;
    delete[] new long[3];
    std::printf("%d new, %d delete\n", news, deletes);
}
