// Seeded sequences of stream calls, each thread on a file of its own, in every mode.
//
// run: --threads 5 --heap-check -- 5
// compare: host
// order: any
// schedules: all
#include "portable.h"

#include <errno.h>

enum { CALLS = 30, LARGE = 20000 };

static void input(struct trial *trial, FILE *file, char *bytes) {
    int size = below(trial, 12) ? below(trial, 40) : below(trial, LARGE), number = 0, byte;
    switch (below(trial, 5)) {
    case 0:
        size = fread(bytes, 1, size, file);
        see(trial, size);
        for (int at = 0; at < size; at += 1 + at / 16) see(trial, bytes[at]);
        break;
    case 1:
        if (fgets(bytes, size % 100 + 1, file)) see_bytes(trial, bytes, strlen(bytes) + 1);
        break;
    case 2:
        see(trial, size = fscanf(file, "%d", &number));
        /* glibc's fscanf leaves the error flag of a stream that cannot be read to the next getc. */
        see(trial, size == EOF ? getc(file) : number);
        break;
    default:
        see(trial, byte = getc(file));
        if (below(trial, 2)) see(trial, ungetc(byte, file));
    }
}

static void output(struct trial *trial, FILE *file, const char *pattern) {
    int size = below(trial, 12) ? below(trial, 40) : below(trial, LARGE - 16);
    switch (below(trial, 4)) {
    case 0: see(trial, fwrite(pattern + below(trial, 16), 1, size, file)); break;
    case 1: see(trial, fprintf(file, "%d %.2f\r\n", size, size / 8.0)); break;
    case 2: see(trial, fputs("no newline", file) >= 0); break;
    default: see(trial, putc(size, file));
    }
}

static void run(struct trial *trial) {
    static const char *const modes[] = {"r", "w+", "r+b", "a", "a+", "wx", "rb", "w", "q"};
    char name[48], *bytes = malloc(LARGE), *pattern = malloc(LARGE);
    for (int at = 0; at < LARGE; at += 1000) memset(pattern + at, 'a' + at / 1000, 1000);
    memcpy(pattern, "\xef\xbb\xbf" "12\0 \r\n-7\n", 11);
    snprintf(name, sizeof name, "données d'été %d.txt", trial->thread);
    for (size_t mode = 0; mode < sizeof modes / sizeof *modes; mode++) {
        errno = 0;
        FILE *file = fopen(name, modes[mode]);
        see(trial, file ? 0 : errno);
        if (file && !below(trial, 4)) setvbuf(file, NULL, below(trial, 3), BUFSIZ);
        for (int call = 0, writing = 0; file && call < CALLS; call++) {
            /* C asks for a seek between reading and writing. */
            if (!below(trial, 4)) {
                int whence = below(trial, 3);
                see(trial, fseek(file, below(trial, 60) - 20, whence));
                see(trial, fseek(file, 0, SEEK_CUR));
                writing = below(trial, 2);
            }
            if (writing) output(trial, file, pattern);
            else input(trial, file, bytes);
            see(trial, !!feof(file) + 2 * !!ferror(file));
            if (!below(trial, 4)) see(trial, ftell(file));
            clearerr(file);
        }
        if (file) see(trial, fclose(file));
        report(trial, modes[mode]);
    }
    see(trial, remove(name));
    see(trial, remove(name) + errno);
    report(trial, "remove");
    free(bytes);
    free(pattern);
}
