// The environment, getopt's messages, <search.h>, and what one thread sees of mutexes and keys.
//
// run: --heap-check -- 1
// compare: host
// one-chip: it links many families
#include "portable.h"

#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>
#include <langinfo.h>
#include <libgen.h>
#include <pthread.h>
#include <search.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

/* Older programs declare these again. */
extern char *optarg;
extern int optind;

static void environment(struct trial *trial) {
    static char *const names[] = {"A", "AB", "B", "C", "D", "E", "", "A=B"}, *const values[] = {"", "1", "x=y", "it's"};
    static char entries[][8] = {"A=put", "B=", "C", "F=G=H"};
    see(trial, clearenv());
    for (int call = 0; call < 150; call++) {
        const char *name = PICK(trial, names), *value = PICK(trial, values);
        errno = 0;
        switch (below(trial, 5)) {
        case 0: see(trial, unsetenv(name)); break;
        case 1: see(trial, putenv(PICK(trial, entries))); break;
        default: see(trial, setenv(name, value, below(trial, 2)));
        }
        see(trial, errno);
        entries[0][2] = 'a' + call % 26;
        if ((value = getenv(PICK(trial, names)))) see_bytes(trial, value, strlen(value) + 1);
        for (char **entry = environ; entry && *entry; entry++) see_bytes(trial, *entry, strlen(*entry));
    }
    report(trial, "environment");

    /* The host's shell and its time zone follow it. */
    setenv("WORDS", "two\nlines", 1);
    fflush(stdout);
    see(trial, system("echo \"$WORDS ${GPUC_TEST_VARIABLE-removed}\""));
    for (int zone = 0; zone < 2; zone++) {
        char text[40];
        struct tm date = {.tm_isdst = -1};
        setenv("TZ", zone ? "EST5EDT,M3.2.0,M11.1.0" : "ABC-3", 1);
        strptime("4 July 2021 12:30", "%d %B %Y %R", &date);
        time_t seconds = mktime(&date);
        strftime(text, sizeof text, "%a %T %Z", localtime(&seconds));
        printf("%ld %s %s\n", (long)seconds, text, tzname[0]);
    }
}

static void options(void) {
    static const struct option known[] = {{"alpha", no_argument, NULL, 'a'}, {"alps", required_argument, NULL, 'l'}, {0}};
    char *words[] = {"name", "file", "-ab", "1", "-x", "--al", "--alpha=1", "--none", "-W", "alps=2", "--alps"}, line[100];
    char *last[] = {"name", "-b"};
    FILE *errors = freopen("errors", "w", stderr);
    for (int code; (code = getopt_long(11, words, "ab:W;", known, NULL)) != -1;)
        printf("%c %d %d %s\n", code, optind, optopt, optarg ? optarg : "none");
    printf("then %s\n", words[optind]);
    optind = 1;
    printf("%c\n", getopt(2, last, "b:"));
    fflush(errors);
    for (errors = fopen("errors", "r"); fgets(line, sizeof line, errors);) fputs(line, stdout);
    fclose(errors);
}

static int by_text(const void *left, const void *right) {
    return strcmp(left, right);
}

static void print_in_order(const void *node, VISIT visit, int depth) {
    if (depth < 4 && (visit == postorder || visit == leaf)) printf("%s ", *(char *const *)node);
}

static void searching(void) {
    void *root = NULL;
    hcreate(12);
    for (int month = 0; month < 6; month++) {
        hsearch((ENTRY){nl_langinfo(MON_1 + month), nl_langinfo(ABMON_1 + month)}, ENTER);
        tsearch(strdup(nl_langinfo(DAY_1 + month)), &root, by_text);
    }
    twalk(root, print_in_order);
    tdestroy(root, free);
    char path[] = "/usr//lib/", copy[] = "/usr//lib/";
    printf("%s %s %s ", (char *)hsearch((ENTRY){"April", NULL}, FIND)->data, basename(path), dirname(copy));
    printf("%d %ld\n", fnmatch("*/[k-m]?b", path, FNM_LEADING_DIR), lrand48() + mrand48() / 2);
    hdestroy();
}

static void mutexes(struct trial *trial) {
    for (int kind = 0; kind < 4; kind++) {
        pthread_mutexattr_t attributes;
        pthread_mutex_t mutex;
        int held = 0, found = -1, result;
        pthread_mutexattr_init(&attributes);
        see(trial, pthread_mutexattr_settype(&attributes, kind == 3 ? 9 : kind));
        see(trial, pthread_mutexattr_gettype(&attributes, &found));
        see(trial, pthread_mutex_init(&mutex, &attributes) + found);
        for (int call = 0; call < 40 || held; call++) {
            int choice = call < 40 ? below(trial, 6) : 0, is_normal = found == PTHREAD_MUTEX_NORMAL;
            struct timespec past = {1, choice == 5 ? -1 : 0};
            if (choice < 2 && is_normal && !held) continue;
            if (choice < 2) result = pthread_mutex_unlock(&mutex);
            else if (choice == 2 && !(is_normal && held)) result = pthread_mutex_lock(&mutex);
            else result = choice <= 3 ? pthread_mutex_trylock(&mutex) : pthread_mutex_timedlock(&mutex, &past);
            held += result ? 0 : choice < 2 ? -1 : 1;
            see(trial, result);
            if (held) see(trial, pthread_mutex_destroy(&mutex));
        }
        see(trial, pthread_mutex_destroy(&mutex));
    }
    mtx_t mutex;
    see(trial, mtx_init(&mutex, mtx_timed));
    see(trial, mtx_lock(&mutex));
    see(trial, mtx_trylock(&mutex) == thrd_busy);
    see(trial, mtx_timedlock(&mutex, &(struct timespec){1, 0}) == thrd_timedout);
    see(trial, mtx_unlock(&mutex));
    see(trial, thrd_sleep(&(struct timespec){0, -1}, NULL));
    report(trial, "mutexes");
}

static void never_on_the_first_thread(void *value) {
    printf("destroyed %p\n", value);
}

static void keys(struct trial *trial) {
    pthread_key_t own[40];
    char exists[40] = {0};
    for (long call = 0; call < 300; call++) {
        int index = below(trial, 40), choice = below(trial, 4);
        if (!exists[index]) see(trial, pthread_key_create(&own[index], never_on_the_first_thread));
        else if (choice == 0) see(trial, pthread_key_delete(own[index]));
        else see(trial, pthread_setspecific(own[index], (void *)(call * (choice - 1))));
        exists[index] = !exists[index] || choice != 0;
        index = below(trial, 40);
        if (exists[index]) see(trial, (long)pthread_getspecific(own[index]));
    }
    see(trial, pthread_key_delete(5000) + pthread_setspecific(1000, own));
    report(trial, "keys");
}

static void run(struct trial *trial) {
    environment(trial);
    options();
    searching();
    mutexes(trial);
    keys(trial);
}
