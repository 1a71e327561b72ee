// A seeded sample of each family of functions that needs no file.
//
// run: --threads 33 -- 33
// compare: host
// order: any
#include "portable.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <time.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

enum { CASES = 24 };

static int sign(int value) {
    return (value > 0) - (value < 0);
}

static void see_place(struct trial *trial, const void *found, const void *start) {
    see(trial, found ? (const char *)found - (const char *)start : -1);
}

/* Each string ends where its block does, so that the simulator stops a read beyond it. */
__attribute__((noinline)) static void strings(struct trial *trial) {
    int skew = below(trial, 16), other = below(trial, 16), length = below(trial, 100), part = below(trial, length + 1);
    char *block = malloc(skew + length + 1), *copy_block = malloc(other + length + 1);
    char *text = block + skew, *copy = copy_block + other;
    for (int at = 0; at < length; at++) text[at] = "aab,A\xe9"[below(trial, 6)];
    text[length] = 0;
    see(trial, strlen(memcpy(copy, text, length + 1)));
    memmove(copy + part / 2, copy + (length - part) / 2, part / 2);
    memset(copy + part, 'b', (length - part) / 2);
    see_bytes(trial, copy, length + 1);
    see(trial, sign(memcmp(text, copy, length)) + 3 * sign(strcmp(text, copy)) + 9 * sign(strncasecmp(text, copy, part)));
    see_place(trial, memchr(text, ',', length), text);
    see_place(trial, strchr(text, 'A'), text);
    see_place(trial, strrchr(text, 0xe9), text);
    see_place(trial, strstr(text, text + part), text);
    see_place(trial, memmem(text, length, "ab,", 3), text);
    see(trial, strspn(text, "ab") + 100 * strcspn(text, ",") + 10000 * strnlen(text, part));
    for (char *token = strtok(strcpy(copy, text), ","); token; token = strtok(NULL, ",")) see_place(trial, token, copy);
    see(trial, !!isalpha((unsigned char)*text) + toupper((unsigned char)*text));
    free(block);
    free(copy_block);
}

__attribute__((noinline)) static void jumble(struct trial *trial, char *text) {
    static const char *const parts[] = {"0", "0x", "1", "25", "9007199254740993", "f", "-", ".", "e", "e-32", " ", "inf", "nan", "é", "99999999999999999999"};
    *text = 0;
    for (int count = below(trial, 6); count; count--) strcat(text, PICK(trial, parts));
}

__attribute__((noinline)) static void numbers(struct trial *trial) {
    char text[128], *end;
    jumble(trial, text);
    errno = 0;
    see(trial, strtol(text, &end, below(trial, 2) * 10));
    see(trial, end - text + 1000 * errno);
    see(trial, strtoumax(text, NULL, 16));
    errno = 0;
    double wide = strtod(text, &end);
    see(trial, end - text + 1000 * errno);
    float narrow = strtof(text, NULL);
    see_bytes(trial, &wide, sizeof wide);
    see_bytes(trial, &narrow, sizeof narrow);
    long dividend = draw(trial);
    ldiv_t big = ldiv(dividend, below(trial, 99) + 1);
    div_t small = div((int)dividend, -7);
    see(trial, big.quot ^ big.rem ^ small.quot * 31L ^ small.rem);
}

__attribute__((noinline)) static void formats(struct trial *trial) {
    static const char *const formats[] = {"%d %f %s", "%#x %.17g %.2s", "%3$8s %2$a %1$+hhd", "%c %30.20e %s", "%05u %.40f %s"};
    static const char *const scans[] = {"%d%lf%7s%n", "%i %lg %7[^ ]%n", "%*c%3x%4le%2c%n"};
    char text[128], word[8] = "";
    uint64_t bits = draw(trial) >> below(trial, 3);
    double real = below(trial, 2) ? below(trial, 1 << 20) / 64.0 : *(double *)memcpy(&(double){0}, &bits, 8);
    int integer = (int)draw(trial) | 1, used = 0, size = below(trial, 127) + 1;
    see(trial, snprintf(text, size, PICK(trial, formats), integer, real, "text"));
    see_bytes(trial, text, strlen(text));
    if (below(trial, 2)) jumble(trial, text);
    see(trial, sscanf(text, PICK(trial, scans), &integer, &real, word, &used));
    see(trial, integer + 1000L * used);
    see_bytes(trial, &real, sizeof real);
    see_bytes(trial, word, sizeof word);
}

static int by_value(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

__attribute__((noinline)) static void sorting(struct trial *trial) {
    int values[40], count = below(trial, 40);
    srand(draw(trial));
    for (int at = 0; at < count; at++) values[at] = rand() % 50;
    qsort(values, count, sizeof *values, by_value);
    see_bytes(trial, values, count * sizeof *values);
    see_place(trial, bsearch(&count, values, count, sizeof *values, by_value), values);
}

__attribute__((noinline)) static void dates(struct trial *trial) {
    char text[128];
    time_t seconds = (int64_t)draw(trial) >> 30;
    struct tm *date = gmtime(&seconds);
    date->tm_mday += below(trial, 1000);
    see(trial, timegm(date));
    see_bytes(trial, text, strftime(text, sizeof text, "%c|%G-%V|%^B %-j %_5U %z", date));
    see_bytes(trial, asctime(date), 26);
    const char *message = strerror(below(trial, 160));
    see_bytes(trial, message, strlen(message));
}

__attribute__((noinline)) static void wide(struct trial *trial) {
    char text[128];
    wchar_t units[128], line[160];
    char16_t unit = 0;
    jumble(trial, text);
    see(trial, mbstowcs(units, text, 128));
    see(trial, mbrtoc16(&unit, text, 4, NULL));
    see(trial, unit + towupper(*units) + !!iswalpha(*units) + wcstol(units, NULL, 0) / 2);
    see(trial, swprintf(line, 160, L"€%6.4s|%ls", text, units));
    see_place(trial, wcsstr(line, L"é"), line);
    see(trial, wcstombs(text, line, sizeof text));
}

static void run(struct trial *trial) {
    static const struct {
        const char *name;
        void (*check)(struct trial *);
    } families[] = {{"strings", strings}, {"numbers", numbers}, {"formats", formats}, {"sorting", sorting}, {"dates", dates}, {"wide", wide}};
    if (!setlocale(LC_ALL, "C.UTF-8")) abort();
    for (size_t family = 0; family < sizeof families / sizeof *families; family++) {
        for (int round = 0; round < CASES; round++) families[family].check(trial);
        report(trial, families[family].name);
    }
}
