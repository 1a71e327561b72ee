// Seeded sequences of calls on streams in memory and on wide streams, and dprintf.
//
// run: --threads 3 --heap-check -- 3
// compare: host
// order: any
// schedules: all
// one-chip: it has two copies of the formatter and of the scanner
#include "portable.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <unistd.h>
#include <wchar.h>

enum { CALLS = 24 };

static void see_flags(struct trial *trial, FILE *file) {
    see(trial, !!feof_unlocked(file) + 2 * !!ferror_unlocked(file));
    clearerr_unlocked(file);
}

static void fixed(struct trial *trial, const char *mode) {
    char buffer[72], line[32];
    int size = 1 + below(trial, 64), reads = *mode == 'r' || mode[1], writes = *mode != 'r' || mode[1];
    for (size_t at = 0; at < sizeof buffer; at++) buffer[at] = "ab\n12 \0x"[below(trial, 8)];
    FILE *file = fmemopen(buffer, size, mode);
    errno = 0;
    see(trial, fileno(file));
    see(trial, errno);
    for (int call = 0; call < CALLS; call++) {
        int len = below(trial, 12);
        if (!below(trial, 3)) {
            int whence = below(trial, 3);
            see(trial, fseek(file, whence == SEEK_END ? -len : len, whence));
        } else if (reads && (!writes || below(trial, 2))) {
            if (below(trial, 2)) see_bytes(trial, line, fread_unlocked(line, 1, len, file));
            else if (fgets_unlocked(line, len + 1, file)) see_bytes(trial, line, strlen(line));
        } else {
            see(trial, below(trial, 2) ? (int)fwrite_unlocked("data\0and more", 1, len, file) : fprintf(file, "%d", len));
        }
        see(trial, fflush_unlocked(file));
        see(trial, ftell(file));
        see_flags(trial, file);
        see_bytes(trial, buffer, sizeof buffer);
    }
    see(trial, fclose(file));
    see_bytes(trial, buffer, sizeof buffer);
    report(trial, mode);
}

static void growing(struct trial *trial) {
    char *text = NULL;
    size_t len = 99;
    FILE *file = open_memstream(&text, &len);
    for (int call = 0; call < CALLS; call++) {
        switch (below(trial, 6)) {
        case 0: see(trial, fseek(file, below(trial, 40), call % 2 ? SEEK_SET : SEEK_CUR)); break;
        case 1: see(trial, fprintf(file, "%*d", below(trial, 8) ? 3 : 9000, call)); break;
        case 2: see(trial, fputc_unlocked(call, file)); break;
        case 3: see(trial, fputs_unlocked("text", file) >= 0); break;
        case 4: see(trial, ftell(file)); break;
        default:
            see(trial, fflush(file));
            see(trial, len);
            see_bytes(trial, text, len < 60 ? len + 1 : 60);
        }
    }
    see(trial, fclose(file));
    see(trial, len);
    see(trial, strlen(text));
    free(text);

    /* The library's own buffer, and a flush of all streams. */
    char word[8] = "";
    FILE *own = fmemopen(NULL, 20, "w+"), *other = fmemopen(word, sizeof word, "w");
    fputs("one two", own);
    rewind(own);
    see(trial, fscanf(own, "%*s %7s", word));
    fputs("T", other);
    fflush(NULL);
    see_bytes(trial, word, sizeof word);
    see(trial, fclose(own) + fclose(other));
    report(trial, "growing");
}

static void wide(struct trial *trial, const char *name) {
    static const wchar_t *const words[] = {L"plain ", L"été\n", L"12 ", L"漢字", L"😀 -7\n", L""};
    FILE *file = fopen(name, "w+");
    see(trial, fwide(file, 0));
    for (int call = 0; call < CALLS; call++) {
        const wchar_t *word = PICK(trial, words);
        switch (below(trial, 3)) {
        case 0: see(trial, fputws(word, file) >= 0); break;
        case 1: see(trial, putwc(*word ? *word : L' ', file)); break;
        default: see(trial, fwprintf(file, L"«%6ls|%-4.2s|%lc%3d»\n", word, "ñandú", L'ß', call));
        }
    }
    see(trial, fwide(file, -1) > 0);
    see(trial, ftell(file));
    rewind(file);
    for (wchar_t line[12]; !feof(file);) {
        int number = 0, count = 0;
        wint_t character;
        wmemset(line, 0, 12);
        switch (below(trial, 4)) {
        case 0: see(trial, !fgetws(line, 2 + below(trial, 10), file)); break;
        case 1: see(trial, fwscanf(file, L" %5ls%n %d", line, &count, &number)); break;
        case 2: see(trial, fwscanf(file, L"%4l[^|é]", line)); break;
        default:
            see(trial, character = fgetwc(file));
            if (below(trial, 2)) see(trial, ungetwc(character, file));
        }
        see_bytes(trial, line, sizeof line);
        see(trial, 100 * number + count);
    }

    /* Reopening forgets the orientation, and bytes that make no character are an error. */
    file = freopen(name, "w", file);
    see(trial, fwide(file, 0));
    fputs("\xc3\xa9\xff", file);
    see(trial, fwide(file, 1) < 0);
    file = freopen(name, "r", file);
    for (int call = 0; call < 2; call++) {
        errno = 0;
        see(trial, getwc(file));
        see(trial, errno);
        see_flags(trial, file);
    }
    fclose(file);
    report(trial, "wide");
}

static void descriptor(struct trial *trial, const char *name) {
    char text[700];
    int handle = open(name, O_RDWR | O_TRUNC);
    see(trial, dprintf(handle, "%s %*.2f\n", name, below(trial, 600), 2.5));
    lseek(handle, 0, SEEK_SET);
    see_bytes(trial, text, read(handle, text, sizeof text));
    close(handle);
    see(trial, dprintf(-1, "lost"));
    see(trial, errno);
    dprintf(STDOUT_FILENO, "thread %d dprintf %016lx\n", trial->thread, (unsigned long)trial->hash);
    trial->hash = 0;
}

static void run(struct trial *trial) {
    static const char *const modes[] = {"r", "r+", "w", "w+", "a", "a+"};
    char name[16];
    snprintf(name, sizeof name, "file %d", trial->thread);
    setlocale(LC_CTYPE, "C.UTF-8");
    for (int mode = 0; mode < 6; mode++) fixed(trial, modes[mode]);
    growing(trial);
    wide(trial, name);
    descriptor(trial, name);
}
