// Compares offload/src/glibc.c, built for the host, with the glibc that it imitates.
#include <assert.h>
#include <ctype.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *ours;
#define OURS(name) ((__typeof__(&name))dlsym(ours, #name))

int __snprintf_chk(char *, size_t, int, size_t, const char *, ...);
int __sprintf_chk(char *, int, size_t, const char *, ...);
char *__strcpy_chk(char *, const char *, size_t);
char *__strncat_chk(char *, const char *, size_t, size_t);
void *__memcpy_chk(void *, const void *, size_t, size_t);

// Each call needs exactly 4 bytes of room.
#define FITS_IN_FOUR(name, ...) \
    for (size_t room = 3; room <= 4; ++room) { \
        int status; \
        if (fork() == 0) { \
            char to[8] = "a"; \
            OURS(name)(to, __VA_ARGS__); \
            _exit(strcmp(to, "abc") != 0); \
        } \
        wait(&status); \
        assert(room == 4 ? status == 0 : WTERMSIG(status) == SIGABRT); \
    }

int main(void) {
    ours = dlopen("./ours.so", RTLD_LAZY);
    assert(ours && OURS(__ctype_b_loc) != __ctype_b_loc);
    for (int c = -128; c < 256; ++c) {
        assert((*OURS(__ctype_b_loc)())[c] == (*__ctype_b_loc())[c]);
        assert((*OURS(__ctype_tolower_loc)())[c] == (*__ctype_tolower_loc())[c]);
        assert((*OURS(__ctype_toupper_loc)())[c] == (*__ctype_toupper_loc())[c]);
    }
    FITS_IN_FOUR(__snprintf_chk, 4, 1, room, "%s", "abcd")
    FITS_IN_FOUR(__sprintf_chk, 1, room, "a%s", "bc")
    FITS_IN_FOUR(__strcpy_chk, "abc", room)
    FITS_IN_FOUR(__strncat_chk, "bcd", 2, room)
    FITS_IN_FOUR(__memcpy_chk, "abc", 4, room)
}
