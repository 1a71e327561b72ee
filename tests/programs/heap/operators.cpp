// Every form of new and delete links, allocates and frees.
//
// build: -O0 -fsized-deallocation
// run: --threads 40 --heap-check
// stats: heap_failed_requests <= 160
//
// run: -- too-much
// status: 134
// stderr-has: --heap
#include <cstdint>
#include <new>

static volatile std::size_t too_much = std::size_t(100) << 30;

int main(int argc, char **) {
    if (argc > 1)
        operator delete(operator new(too_much));

    const std::align_val_t page{4096};
    const std::nothrow_t &quiet = std::nothrow;
    int wrong = 0;
    auto used = [&](void *block, std::uintptr_t alignment) {
        wrong |= !block || reinterpret_cast<std::uintptr_t>(block) % alignment != 0;
        static_cast<char *>(block)[99] = 1;
        return block;
    };
    operator delete(used(operator new(100), 16));
    operator delete(used(operator new(100), 16), 100);
    operator delete(used(operator new(100, quiet), 16), quiet);
    operator delete(used(operator new(100, page), 4096), page);
    operator delete(used(operator new(100, page), 4096), 100, page);
    operator delete(used(operator new(100, page, quiet), 4096), page, quiet);
    operator delete[](used(operator new[](100), 16));
    operator delete[](used(operator new[](100), 16), 100);
    operator delete[](used(operator new[](100, quiet), 16), quiet);
    operator delete[](used(operator new[](100, page), 4096), page);
    operator delete[](used(operator new[](100, page), 4096), 100, page);
    operator delete[](used(operator new[](100, page, quiet), 4096), page, quiet);
    wrong |= operator new(too_much, quiet) || operator new(too_much, page, quiet);
    wrong |= operator new[](too_much, quiet) || operator new[](too_much, page, quiet);
    return wrong;
}
