/* Counts lines, words and bytes as wc does, with a thread for each file.
 *
 *     gpuc-cc -O2 word_count.c -o word_count.elf
 *     gpu-loader --threads 64 word_count.elf FILE...
 *
 * A word is a run of bytes that are not white space. With no file, it reads stdin.
 */
#include <ctype.h>
#include <errno.h>
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct counts {
    const char *name;
    long lines, words, bytes;
    int error;
};

/* One for each file, and then one without a name. */
static struct counts *results;

/* Every thread runs main, so the first to get here makes the array that they all use. */
static struct counts *shared_results(int files) {
    struct counts *first = __atomic_load_n(&results, __ATOMIC_ACQUIRE);
    if (first) return first;
    struct counts *mine = calloc(files + 1, sizeof *mine);
    if (!mine) {
        perror("word_count");
        exit(1);
    }
    if (__atomic_compare_exchange_n(&results, &first, mine, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) return mine;
    free(mine);
    return first;
}

static struct counts count(const char *name, FILE *file) {
    struct counts counts = {.name = name, .error = file ? 0 : errno};
    if (!file) return counts;
    /* No other thread has this stream, so it needs no lock. */
    for (int byte, in_word = 0; (byte = getc_unlocked(file)) != EOF; in_word = !isspace(byte)) {
        counts.bytes++;
        counts.lines += byte == '\n';
        counts.words += !in_word && !isspace(byte);
    }
    if (ferror(file)) counts.error = errno;
    fclose(file);
    return counts;
}

int main(int argc, char **argv) {
    int files = argc > 1 ? argc - 1 : 1, status = 0;
    long threads = (long)__gpu_num_blocks(0) * __gpu_num_threads(0);
    for (long at = (long)__gpu_block_id(0) * __gpu_num_threads(0) + __gpu_thread_id(0); at < files; at += threads) {
        struct counts counts = argc > 1 ? count(argv[at + 1], fopen(argv[at + 1], "rb")) : count("-", stdin);
        shared_results(files)[at] = counts;
        status |= counts.error != 0;
    }
    return status;
}

static void print(struct counts counts) {
    printf("%7ld %7ld %7ld %s\n", counts.lines, counts.words, counts.bytes, counts.name);
}

/* A destructor runs on one thread, after all the others have ended. */
__attribute__((destructor)) static void report(void) {
    struct counts total = {.name = "total"}, *file = results;
    for (; file && file->name; file++) {
        if (file->error) {
            fprintf(stderr, "word_count: %s: %s\n", file->name, strerror(file->error));
            continue;
        }
        print(*file);
        total.lines += file->lines;
        total.words += file->words;
        total.bytes += file->bytes;
    }
    if (file - results > 1) print(total);
    free(results);
}
