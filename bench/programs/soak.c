// Mixes printing, allocation, files and host calls. Arguments: a seed, the steps of each thread, and how many
// neighbouring threads make the same choices. bench/src/soak.rs checks the lines.
//
// build: -O2
// block: 1024
#include <assert.h>
#include <fcntl.h>
#include <gpuc.h>
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { KEPT = 3, POOL = 61, TALLY = 4, LONGEST_TEXT = 3000 };

// A block is units of 16 bytes, which is how the heap aligns, so two blocks that overlap share a whole unit.
typedef struct {
    unsigned tag, count;
    long unused;
} Unit;

static Unit *pool[POOL];
static unsigned long posts, posted_sum, files, calls;
static char letters[LONGEST_TEXT + 1];

static unsigned mix(unsigned seed, unsigned thread, unsigned step) {
    unsigned value = seed + thread * 0x9e3779b1u + step * 0x85ebca77u;
    value = (value ^ value >> 15) * 0x2c1b3c6du;
    value = (value ^ value >> 12) * 0x297a2d39u;
    return value ^ value >> 15;
}

static void count(unsigned long *counter, unsigned long amount) {
    __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
}

static void print(unsigned thread, unsigned step, unsigned choice, unsigned value) {
    const char *text = letters + LONGEST_TEXT - value % (value >> 22 ? 16 : LONGEST_TEXT);
    if (choice % 2)
        printf("%u %u %x %s\n", thread, step, value, text);
    else
        printf("%u %u %.1f %s\n", thread, step, value / 2.0, text);
}

static Unit *allocate(unsigned choice, unsigned tag) {
    unsigned count = 1 + (choice >> 23 ? choice % 8 : tag % 600);
    Unit *block = malloc(count * sizeof *block);
    assert(block);
    for (unsigned index = 0; index < count; ++index)
        block[index].tag = tag + index, block[index].count = count;
    return block;
}

static void check_and_free(Unit *block) {
    for (unsigned index = 0; block && index < block->count; ++index)
        assert(block[index].tag == block->tag + index && block[index].count == block->count);
    free(block);
}

// So that one thread frees what another has allocated.
static Unit *trade(Unit *block, unsigned value) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    block = __atomic_exchange_n(&pool[value % POOL], block, __ATOMIC_RELAXED);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return block;
}

static void fill(unsigned char *bytes, unsigned size, unsigned value) {
    for (unsigned index = 0; index < size; ++index)
        bytes[index] = value + index;
}

static void check(const unsigned char *bytes, unsigned size, unsigned value, unsigned inverted) {
    for (unsigned index = 0; index < size; ++index)
        assert(bytes[index] == (unsigned char)((value + index) ^ inverted));
}

static void use_a_file(unsigned thread, unsigned value) {
    unsigned char bytes[96];
    char name[9] = {0};
    for (int digit = 0; digit < 8; ++digit)
        name[digit] = 'a' + (thread >> 4 * digit) % 16;
    long size = value % sizeof bytes;
    int file = open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    fill(bytes, size, value);
    assert(file >= 0 && write(file, bytes, size) == size && lseek(file, 0, SEEK_SET) == 0);
    fill(bytes, size, value + 1);
    assert(read(file, bytes, sizeof bytes) == size && close(file) == 0 && unlink(name) == 0);
    check(bytes, size, value, 0);
    count(&files, 1);
}

static void call_the_host(int is_answered, unsigned value) {
    unsigned char bytes[96];
    unsigned size = value % sizeof bytes, sum = 0;
    fill(bytes, size, value);
    if (is_answered) {
        assert(gpuc_host_call(1 + (value >> 8) % 3, bytes, size) > 0);
        check(bytes, size, value, 255);
        count(&calls, 1);
    } else {
        assert(gpuc_host_post(TALLY, bytes, size) == 0);
        for (unsigned index = 0; index < size; ++index)
            sum += bytes[index];
        count(&posts, 1), count(&posted_sum, sum);
    }
}

__attribute__((constructor)) static void begin(void) {
    for (int index = 0; index < LONGEST_TEXT; ++index)
        letters[index] = 'a' + index % 26;
}

__attribute__((destructor)) static void finish(void) {
    unsigned long tally[2];
    assert(gpuc_host_call(TALLY, tally, sizeof tally) == 0 && tally[0] == posts && tally[1] == posted_sum);
    for (int index = 0; index < POOL; ++index)
        check_and_free(pool[index]);
    printf("files %lu calls %lu posts %lu\n", files, calls, posts);
}

int main(int argc, char **argv) {
    assert(argc == 4);
    unsigned seed = atoi(argv[1]), steps = atoi(argv[2]), together = atoi(argv[3]);
    unsigned in_block = __gpu_thread_id_y() * __gpu_num_threads_x() + __gpu_thread_id_x();
    unsigned thread = __gpu_block_id_x() * __gpu_num_threads_x() * __gpu_num_threads_y() + in_block;
    Unit *kept[KEPT] = {0};
    for (unsigned step = 0; step < steps; ++step) {
        unsigned choice = mix(~seed, thread / together, step), value = mix(seed, thread, step);
        print(thread, step, choice, value);
        Unit *old = kept[step % KEPT];
        kept[step % KEPT] = allocate(choice, value);
        check_and_free(choice / 8 % 8 ? old : trade(old, value));
        unsigned extra = choice / 64 % 256;
        if (extra == 0)
            use_a_file(thread, value);
        else if (extra <= 8)
            call_the_host(extra % 2, value);
    }
    for (int index = 0; index < KEPT; ++index)
        check_and_free(kept[index]);
}
