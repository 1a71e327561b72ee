// Each thread reads the options for itself, and writes whole wide lines.
//
// one-chip: it links the wide formatter
// run: --threads 70 --heap-check -- one -a two -b 7 three
// stdin: é
// stdout-has: 70 threads, « é »
// schedules: all
// seeds: 1
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

static int right;

__attribute__((destructor)) static void report(void) {
    wprintf(L"%d threads, « %lc »\n", right, getwchar());
}

int main(int count, char **words) {
    int sum = 0;
    for (int code; (code = getopt(count, words, "ab:")) != -1;) sum += code == 'b' ? atoi(optarg) : 1;
    if (sum == 8 && optind == 4 && !strcmp(words[4], "one") && !strcmp(words[6], "three") && !words[7])
        __atomic_fetch_add(&right, 1, __ATOMIC_RELAXED);
}
