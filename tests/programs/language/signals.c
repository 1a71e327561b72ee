// Random sequences of the calls of <signal.h>. Actions belong to the program, so only a lone thread changes them.
//
// one-chip: the generated programs try the other chips
// host-build: -w
// run: -- 1
// compare: host
// run: --threads 64 -- 64
// order: any
// compare: host
#include <errno.h>
#include <setjmp.h>
#include <signal.h>

#include "each_thread.h"

static const int numbers[] = {SIGINT, SIGABRT, SIGUSR1, SIGTERM, SIGWINCH, 40};
/* glibc tells gcc that raise calls nothing in this file. */
static _Thread_local volatile unsigned long state, hash;
static _Thread_local sigjmp_buf escape;
static _Thread_local volatile int depth;
static int is_alone;

static int below(int limit) { return (state = state * 6364136223846793005 + 1442695040888963407, state >> 33) % limit; }
static void see(long value) { hash = hash * 1000003 + value; }

NOINLINE static void see_set(const sigset_t *set) {
    for (int at = 0; at < 6; at++) see(sigismember(set, numbers[at]));
}

NOINLINE static void see_state(void) {
    sigset_t set;
    sigprocmask(SIG_BLOCK, NULL, &set), see_set(&set);
    sigpending(&set), see_set(&set);
}

/* Linux queues a real-time signal, and has an order of its own among several. */
NOINLINE static void raise_one(int number) {
    sigset_t set;
    sigpending(&set);
    for (int at = 0; at < 6; at++)
        if (sigismember(&set, numbers[at])) return;
    see(raise(number));
}

static void handle(int number) {
    see(number), see_state();
    if (depth++ < 2 && below(3) == 0) raise_one(numbers[below(6)]);
    if (below(4) == 0) siglongjmp(escape, number);
}

static void handle_with_info(int number, siginfo_t *info, void *context) {
    (void)context;
    see(info->si_signo), see(info->si_code), handle(number);
}

static void choose_set(sigset_t *set) {
    if (below(4)) sigemptyset(set);
    else sigfillset(set);
    sigaddset(set, numbers[below(6)]);
    sigdelset(set, numbers[below(6)]);
}

static void change_action(int number) {
    struct sigaction action = {.sa_flags = below(2) * SA_NODEFER}, old;
    if (below(2)) return see(signal(number, below(3) ? handle : SIG_IGN) == SIG_IGN);
    action.sa_flags |= SA_SIGINFO | (number == SIGWINCH ? SA_RESETHAND : 0);
    action.sa_sigaction = handle_with_info;
    choose_set(&action.sa_mask);
    see(sigaction(number, &action, &old)), see(old.sa_handler == handle), see(old.sa_handler == SIG_DFL);
    see(old.sa_flags & (SA_NODEFER | SA_SIGINFO | SA_RESTART)), see_set(&old.sa_mask);
}

static void step(void) {
    sigset_t set, old;
    int number = numbers[below(6)], kind = below(5), how = below(4);
    if (kind == 0 && is_alone) change_action(number);
    else if (kind <= 2) raise_one(number);
    else if (choose_set(&set), how < 3) see(sigprocmask(how, &set, &old)), see_set(&old);
    else see(pthread_sigmask(9, &set, NULL));
}

__attribute__((constructor)) static void install(int count, char **words) {
    is_alone = count > 1 && atoi(words[1]) == 1;
    for (int at = 0; at < 6; at++) signal(numbers[at], handle);
}

static void run(int thread) {
    sigset_t set;
    sigemptyset(&set), sigprocmask(SIG_SETMASK, &set, NULL);
    state = thread;
    for (volatile int turn = 0; turn < (is_alone ? 1500 : 25); turn++) {
        int saves = below(2);
        depth = 0;
        if (sigsetjmp(escape, saves) == 0) step();
        see_state();
    }
    printf("%d: %lx\n", thread, hash);
    static const int invalid[] = {-1, SIGKILL, SIGSTOP, 32, 65};
    for (int at = 0; at < 5 && thread == 0; at++) {
        int fails = (errno = 0, signal(invalid[at], handle) == SIG_ERR);
        int error = errno, added = sigaddset(&set, invalid[at]);
        printf("%d %d %d %d\n", fails, error, added, sigismember(&set, invalid[at]));
    }
    if (thread == 0) printf("%d %d %d\n", raise(0), raise(65), raise(SIGCHLD));
}
