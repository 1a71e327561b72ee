/* Makes each call once, in a way that works outside the sandbox. Its stdin is its folder, and its stderr a file there. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <utime.h>

__attribute__((noinline)) static void show(const char *call, long result) {
    printf("%s %s\n", result >= 0 ? "done" : errno == EACCES ? "refused" : "failed", call);
    errno = 0;
}

#define TRY(call) show(#call, call)
#define FOUND(call) show(#call, call ? 0 : -1)
#define HARMLESS(call) show("harmless: " #call, call)

static char text[PATH_MAX];

static void look(void) {
    struct stat status;
    struct statvfs volume;
    struct utsname names;
    struct dirent **entries;
    TRY(stat("file", &status)), TRY(lstat("link", &status)), TRY(fstatat(0, "file", &status, 0));
    TRY(access("file", F_OK)), TRY(faccessat(0, "file", R_OK, 0));
    TRY(readlink("link", text, 9)), TRY(readlinkat(0, "link", text, 9));
    FOUND(realpath("link", text)), FOUND(getcwd(text, sizeof text));
    TRY(statvfs(".", &volume)), TRY(fstatvfs(0, &volume)), TRY(pathconf(".", _PC_NAME_MAX));
    FOUND(opendir(".")), TRY(scandir(".", &entries, NULL, NULL)), FOUND(readdir(fdopendir(dup(0))));
    TRY(open("file", O_RDONLY)), TRY(openat(0, "file", O_RDONLY)), TRY(openat(dup(0), "..", O_PATH));
    TRY(uname(&names)), TRY(gethostname(text, sizeof text));
}

static void change(void) {
    struct flock lock = {.l_type = F_WRLCK};
    TRY(chmod("file", 0600)), TRY(fchmod(2, 0640)), TRY(fchmodat(0, "file", 0644, 0));
    TRY(chown("file", -1, -1)), TRY(lchown("link", -1, -1)), TRY(fchown(2, -1, -1)), TRY(fchownat(0, "file", -1, -1, 0));
    TRY(utime("file", NULL)), TRY(utimes("file", NULL)), TRY(lutimes("link", NULL)), TRY(futimes(2, NULL));
    TRY(utimensat(0, "file", NULL, 0)), TRY(futimens(2, NULL));
    TRY(truncate("file", 3)), TRY(ftruncate(2, 2)), TRY((errno = posix_fallocate(2, 0, 50)) ? -1 : 0);
    TRY(fcntl(2, F_SETLK, &lock)), TRY(fcntl(2, F_GETLK, &lock)), TRY(lockf(2, F_LOCK, 0)), TRY(fcntl(2, F_SETFL, 0));
}

static void name(void) {
    TRY(creat("new", 0600)), TRY(open(".", O_TMPFILE | O_RDWR, 0600));
    TRY(mkdir("a", 0700)), TRY(mkdirat(0, "b", 0700)), TRY(mkfifo("c", 0600)), TRY(mkfifoat(0, "d", 0600));
    TRY(link("file", "e")), TRY(linkat(0, "file", 0, "f", 0)), TRY(symlink("file", "g")), TRY(symlinkat("file", 0, "h"));
    TRY(mkstemp((char[]){"XXXXXX"})), TRY(mkstemps((char[]){"XXXXXX.c"}, 2)), FOUND(mkdtemp((char[]){"XXXXXX"}));
    TRY(renameat(0, "link", 0, "moved")), TRY(unlinkat(0, "moved", 0)), TRY(unlink("e")), TRY(rmdir("empty"));
    TRY(chdir("a")), TRY(fchdir(0));
}

int main(void) {
    struct stat status;
    int ends[2];
    look(), change(), name();
    HARMLESS(fstat(2, &status)), HARMLESS(fcntl(2, F_GETFL)), HARMLESS(dup2(1, 9)), HARMLESS(fsync(2));
    HARMLESS(pipe(ends)), HARMLESS(getpid()), HARMLESS(getentropy(text, 8)), HARMLESS((umask(077), umask(0)) == 077 ? 0 : -1);
    HARMLESS(munmap(mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1));
}
