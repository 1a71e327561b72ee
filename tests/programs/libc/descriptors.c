// What depends on a whole process: the numbers of descriptors, the standard streams, the working folder and the umask.
//
// run: --heap-check -- numbers
// compare: host
// run: -- redirection
// compare: host
// stderr-has: to the first stderr
// run: --printf-prefix -- prefixed
// stdout-has: a pipe, 0 1
// run: --heap-check -- working-folder
// compare: host
// run: --heap-check -- pipes
// compare: host
// run: --heap-check -- temporary
// compare: host
// run: --heap-check -- large
// compare: host
// run: --heap-check -- machine
// compare: host
// run: --heap-check -- refusals
// run: --threads 96 -- append
// stdout: 96 whole records
#define _GNU_SOURCE
#include <assert.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

__attribute__((noinline)) static void show(const char *call, long result) {
    printf("%s: %ld %d\n", call, result, result < 0 ? errno : 0);
}

#define SHOW(call) show(#call, call)

static void numbers(void) {
    /* The host's build may have inherited some. */
    for (int file = 3; file < 50; file++) close(file);
    SHOW(open("file", O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    SHOW(dup(3)), SHOW(dup2(3, 40)), SHOW(dup2(3, 3)), SHOW(dup(3));
    SHOW(fcntl(3, F_DUPFD, 39)), SHOW(fcntl(3, F_DUPFD, 39)), SHOW(fcntl(3, F_DUPFD, -1));
    SHOW(fcntl(3, F_GETFD)), SHOW(fcntl(4, F_GETFD)), SHOW(fcntl(3, 12345));
    SHOW(dup2(9, 4)), SHOW(dup2(9, 9)), SHOW(dup2(3, -1)), SHOW(dup3(3, 3, 0)), SHOW(dup3(3, 8, O_APPEND));
    SHOW(write(4, "12 shared\n", 10)), SHOW(lseek(40, 0, SEEK_CUR)), SHOW(close(3)), SHOW(lseek(5, 0, SEEK_SET));
    int number = 0;
    SHOW(dup2(4, 0)), SHOW(scanf("%d", &number)), SHOW(number), SHOW(dup(1));
    SHOW(openat(99, "file", O_RDONLY)), SHOW(openat(4, "file", O_RDONLY)), SHOW(openat(99, "/dev/null", O_RDONLY));
    SHOW(open(".", O_TMPFILE | O_RDWR, 0600)), SHOW(open("file", O_PATH)), SHOW(access("", F_OK));
}

static void show_file(int file) {
    char text[100] = "";
    assert(pread(file, text, sizeof text - 1, 0) >= 0);
    printf("[%s]\n", text);
}

static void redirection(void) {
    int file = open("captured", O_RDWR | O_CREAT, 0600), output = dup(1), error = dup(2);
    puts("before"), fflush(stdout);
    dup2(file, 1);
    printf("posted, "), fflush(stdout);
    assert(write(1, "written, ", 9) == 9 && system("printf 'run, '") == 0);
    assert(write(output, "through the copy\n", 17) == 17);
    dup2(output, 1), dup2(file, 2);
    /* Nothing flushes it, since C does not buffer it. */
    for (int digit = 0; digit < 10; digit++) fprintf(stderr, "%d", digit);
    show_file(file), fflush(stdout);

    dup2(1, 2);
    fputs("stderr on stdout\n", stderr);
    assert(system("echo a command too >&2") == 0);
    dup2(error, 2);
    fputs("to the first stderr\n", stderr);

    FILE *copy = fdopen(output, "w");
    assert(fputs("a stream on the copy\n", copy) >= 0 && fclose(copy) == 0);
    assert(close(1) == 0 && dup(file) == 1 && puts(" again") >= 0 && fflush(stdout) == 0);
    assert(lseek(file, 0, SEEK_CUR) == 39);
}

static void prefixed(void) {
    struct stat status;
    assert(fstat(1, &status) == 0 && S_ISFIFO(status.st_mode) && lseek(1, 0, SEEK_CUR) < 0 && errno == ESPIPE);
    printf("a pipe, %d %d\n", fcntl(1, F_GETFD), fcntl(1, F_GETFL));
}

static void working_folder(void) {
    char *start = getcwd(NULL, 0), path[PATH_MAX];
    int top = open(".", O_RDONLY);
    struct stat status;
    SHOW(umask(027) & ~0777), SHOW(mkdir("inner", 0777)), SHOW(symlink("inner", "link")), SHOW(chdir("link"));
    puts(getcwd(path, sizeof path) + strlen(start));
    SHOW(getcwd(path, 3) ? 0 : -1), SHOW(getcwd(path, 0) ? 0 : -1), SHOW(getcwd(NULL, 3) ? 0 : -1);
    fclose(fopen("made", "w"));
    SHOW(truncate("made", 5)), SHOW(rename("made", "moved")), SHOW(chdir("moved")), SHOW(chdir("none")), SHOW(chdir(""));
    SHOW(fstatat(top, "inner/moved", &status, 0)), SHOW(status.st_mode), SHOW(status.st_size), SHOW(umask(022));
    SHOW(utimensat(AT_FDCWD, "moved", (struct timespec[]){{5, 0}, {6, 0}}, 0));
    SHOW(utimensat(AT_FDCWD, "moved", (struct timespec[]){{0, UTIME_OMIT}, {0, UTIME_NOW}}, 0));
    SHOW(stat("moved", &status)), SHOW(status.st_atime), SHOW(labs(time(NULL) - status.st_mtime) < 600);
    puts(realpath("../link/./moved", path) + strlen(start));
    SHOW(realpath("", path) ? 0 : -1), fflush(stdout);
    SHOW(system("ls")), SHOW(remove("moved")), SHOW(rmdir("../inner")), SHOW(getcwd(path, sizeof path) ? 0 : -1);
    SHOW(fchdir(top)), SHOW(strcmp(getcwd(path, sizeof path), start)), SHOW(fchdir(1));
    free(start);
}

static void pipes(void) {
    int ends[2], count = 0;
    char text[8] = "";
    struct stat status;
    SHOW(pipe2(ends, O_APPEND)), SHOW(pipe2(ends, O_NONBLOCK)), SHOW(read(ends[0], text, 4)), SHOW(write(ends[1], "abc", 3));
    SHOW(ioctl(ends[0], FIONREAD, &count)), SHOW(count), SHOW(ioctl(ends[0], TIOCGWINSZ, &(struct winsize){0}));
    SHOW(pread(ends[0], text, 1, 0)), SHOW(fsync(ends[1])), SHOW(read(ends[0], text, 7)), puts(text);
    SHOW(pipe(ends)), SHOW(fcntl(ends[0], F_SETFL, O_NONBLOCK)), SHOW(read(ends[0], text, 4));
    SHOW(close(ends[1])), SHOW(read(ends[0], text, 4)), SHOW(fdopendir(ends[0]) ? 0 : -1);
    SHOW(mkfifo("fifo", 0600)), SHOW(mkfifoat(AT_FDCWD, "fifo", 0600)), SHOW(stat("fifo", &status)), SHOW(status.st_mode);
    SHOW(open("fifo", O_WRONLY | O_NONBLOCK));
}

static void temporary(void) {
    char file[] = "fileXXXXXX", other[] = "fileXXXXXX", source[] = "XXXXXX.c", folder[] = "folderXXXXXX";
    struct stat status;
    SHOW(fstat(mkstemp(file), &status)), SHOW(status.st_mode), SHOW(access(file, R_OK));
    SHOW(fcntl(mkostemp(other, O_CLOEXEC), F_GETFD)), SHOW(strcmp(file, other) != 0);
    SHOW(mkstemps(source, 2) > 2), puts(source + 6), SHOW(unlink(source));
    SHOW(stat(mkdtemp(folder), &status)), SHOW(status.st_mode);
    SHOW(mkstemp((char[]){"XXXXX"})), SHOW(mkstemps((char[]){"XXXXXX"}, 1)), SHOW(mkstemps((char[]){"XXXXXX"}, -1));
    SHOW(mkstemp((char[]){"none/XXXXXX"})), SHOW(mkdtemp((char[]){"XXXXXXa"}) ? 0 : -1);
}

/* More than one round trip holds. */
static void large(void) {
    enum { SIZE = 300000, FILES = 300 };
    char *bytes = calloc(1, SIZE + 1);
    int file = open("large", O_RDWR | O_CREAT, 0600), count = 0;
    bytes[1] = 1, bytes[SIZE] = 2;
    SHOW(pwrite(file, bytes + 1, SIZE, 5L << 30)), SHOW(pread(file, bytes, SIZE + 1, 5L << 30)), SHOW(bytes[SIZE - 1]);
    char *mapped = mmap(NULL, SIZE, PROT_READ, MAP_PRIVATE, file, 5L << 30);
    SHOW(close(file)), SHOW(mapped[0] + 10 * mapped[SIZE - 1] + mapped[SIZE]), SHOW(munmap(mapped, SIZE)), SHOW(unlink("large"));
    free(bytes);

    assert(system("mkdir many && cd many && seq -f 'a-file-with-a-long-name-%g' 300 | xargs touch") == 0);
    DIR *folder = fdopendir(open("many", O_RDONLY));
    struct dirent kept = {0};
    long position = 0;
    for (struct dirent *entry; (entry = readdir(folder));)
        if (++count == FILES - 20) position = telldir(folder);
        else if (count == FILES - 19) kept = *entry;
    seekdir(folder, position);
    SHOW(count), SHOW(strcmp(readdir(folder)->d_name, kept.d_name)), SHOW(faccessat(dirfd(folder), kept.d_name, F_OK, 0));
    rewinddir(folder);
    while (readdir(folder)) count--;
    SHOW(count), SHOW(closedir(folder));
}

static void machine(void) {
    struct utsname names;
    struct statvfs status;
    char name[HOST_NAME_MAX + 1], random[2][16];
    SHOW(uname(&names)), SHOW(gethostname(name, sizeof name)), SHOW(gethostname(random[0], 1));
    printf("%s %s %s %s\n", names.sysname, names.nodename, names.release, name);
    SHOW(getuid()), SHOW(geteuid()), SHOW(getgid()), SHOW(getegid()), SHOW(getpid() != getppid());
    snprintf(name, sizeof name, "test $PPID = %d", getpid()), SHOW(system(name));
    SHOW(statvfs(".", &status)), SHOW(status.f_bsize), SHOW(status.f_blocks), SHOW(status.f_flag), SHOW(status.f_namemax);
    SHOW(getentropy(random[0], 16)), SHOW(getentropy(random[1], 16)), SHOW(memcmp(random[0], random[1], 16) != 0);
    SHOW(getpagesize() == sysconf(_SC_PAGESIZE)), SHOW(sysconf(_SC_CLK_TCK)), SHOW(sysconf(_SC_IOV_MAX));
    SHOW(sysconf(_SC_LINE_MAX)), SHOW(sysconf(_SC_HOST_NAME_MAX)), SHOW(sysconf(-5)), SHOW(pathconf(".", _PC_PATH_MAX));
}

/* Where gpuc differs from glibc. */
static void refusals(void) {
    int file = open("file", O_RDWR | O_CREAT, 0600);
    assert(mmap(NULL, 1, PROT_READ, MAP_SHARED, file, 0) == MAP_FAILED && errno == ENODEV);
    assert(mmap(NULL, 1, PROT_EXEC, MAP_PRIVATE, file, 0) == MAP_FAILED && errno == EACCES);
    assert(mmap((void *)4096, 1, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, 0) == MAP_FAILED && errno == ENOMEM);
    assert(mmap(NULL, 1L << 46, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED && errno == ENOMEM);
    char *copy = mmap(NULL, 1, PROT_READ, MAP_PRIVATE, file, 0);
    assert(madvise(copy, 1, MADV_DONTNEED) < 0 && errno == EINVAL && mprotect(copy, 1, PROT_NONE) == 0);
    assert(munmap(copy, 1) == 0 && munmap(copy, 1) == 0 && munmap(copy, 0) < 0);
    assert(ioctl(file, 0x5401, NULL) < 0 && errno == ENOTTY);
    assert(!dlerror() && !dlopen("libm.so", RTLD_NOW) && strstr(dlerror(), "cannot load") && !dlerror());
}

/* Together the lanes of a warp have more than a round trip holds. */
static void append(void) {
    enum { THREADS = 96, SIZE = 10000 };
    static atomic_int started, ended;
    char *record = memset(malloc(SIZE), 1 + started++, SIZE), ends[2];
    int file = open("log", O_RDWR | O_CREAT | O_APPEND, 0600), whole = 0;
    assert(write(file, record, SIZE) == SIZE);
    if (++ended < THREADS) return;
    for (long at = 0; pread(file, ends, 1, at) == 1 && pread(file, ends + 1, 1, at + SIZE - 1) == 1; at += SIZE)
        whole += ends[0] == ends[1];
    printf("%d whole records\n", whole);
}

int main(int argc, char **argv) {
    const char *what = argv[argc - 1];
    if (!strcmp(what, "numbers")) numbers();
    else if (!strcmp(what, "redirection")) redirection();
    else if (!strcmp(what, "prefixed")) prefixed();
    else if (!strcmp(what, "working-folder")) working_folder();
    else if (!strcmp(what, "pipes")) pipes();
    else if (!strcmp(what, "temporary")) temporary();
    else if (!strcmp(what, "large")) large();
    else if (!strcmp(what, "machine")) machine();
    else if (!strcmp(what, "refusals")) refusals();
    else append();
}
