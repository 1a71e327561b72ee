// Seeded sequences of POSIX's calls for files, folders and mappings, each thread in a folder of its own.
//
// FILE_CALLS sets their length, and FILE_TRACE prints the hash after each call.
//
// run: --threads 66 --heap-check -- 66
// env: FILE_CALLS=40
// compare: host
// order: any
// run: --threads 2 --heap-check -- 2
// env: FILE_CALLS=1500
// compare: host
// order: any
#include "portable.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>
#include <utime.h>

enum { SLOTS = 4, SMALL = 600, PAGE = 4096, PAGES = 4 };

struct state {
    struct trial *trial;
    char root[16], paths[2][32];
    int folder, files[SLOTS];
    char bytes[SMALL + 16];
};

#define BELOW(limit) below(state->trial, limit)
#define SEE(value) see(state->trial, value)
#define ONE_OF(...) ((const int[]){__VA_ARGS__})[BELOW(sizeof((const int[]){__VA_ARGS__}) / sizeof(int))]

/* Whether a call has worked. Its result or its error goes into the hash. */
__attribute__((noinline)) static int did(struct state *state, long result) {
    SEE(result < 0 ? -errno : result);
    return result >= 0;
}

/* No name leads out of the thread's folder. */
__attribute__((noinline)) static const char *name(struct state *state) {
    static const char *const names[] = {"a", "a", "b", "b", "d", "d", "d/a", "d/e", "l", "l", "l/a", "no/a", "a/", "d/.", "d//e/"};
    return PICK(state->trial, names);
}

__attribute__((noinline)) static const char *path(struct state *state, int which) {
    return strcat(strcpy(state->paths[which], state->root), name(state));
}

/* The owner keeps every permission, so that the folder can be removed. */
static mode_t mode(struct state *state) {
    return 0700 | BELOW(0100);
}

/* Other threads take descriptors too, so their numbers stay out of the hash. */
__attribute__((noinline)) static void keep(struct state *state, int file) {
    if (!did(state, file < 0 ? file : 0)) return;
    int *slot = &state->files[BELOW(SLOTS)];
    did(state, close(*slot));
    *slot = file;
}

__attribute__((noinline)) static void see_status(struct state *state, int result, const struct stat *status) {
    if (!did(state, result)) return;
    SEE(status->st_mode), SEE(status->st_uid), SEE(status->st_gid), SEE(status->st_nlink);
    SEE(S_ISDIR(status->st_mode) ? 0 : status->st_size);
}

static void opening(struct state *state, int file) {
    int flags = ONE_OF(O_RDONLY, O_WRONLY, O_RDWR, O_RDWR, O_RDWR);
    flags |= ONE_OF(0, O_CREAT, O_CREAT, O_CREAT | O_EXCL, O_CREAT | O_TRUNC, O_DIRECTORY, O_NOFOLLOW);
    flags |= ONE_OF(0, 0, O_APPEND, O_CLOEXEC, O_NONBLOCK);
    int other = state->files[BELOW(SLOTS)], which = BELOW(9), permissions = mode(state);
    switch (which) {
    case 0: case 1: case 2: keep(state, open(path(state, 0), flags, permissions)); break;
    case 3: case 4: keep(state, openat(state->folder, name(state), flags, permissions)); break;
    case 5: keep(state, creat(path(state, 0), permissions)); break;
    case 6: keep(state, dup(file)); break;
    case 7: keep(state, fcntl(file, ONE_OF(F_DUPFD, F_DUPFD_CLOEXEC), 20)); break;
    default: did(state, (BELOW(2) ? dup2(file, other) : dup3(file, other, O_CLOEXEC)) < 0 ? -1 : 0);
    }
}

static void data(struct state *state, int file) {
    char *bytes = state->bytes + BELOW(16);
    int size = 1 + BELOW(BELOW(4) ? 20 : SMALL), split = BELOW(size), at = BELOW(BELOW(4) ? 100 : 3 * PAGE);
    /* POSIX does not say which of two errors a call reports. */
    if (file >= 0) at -= 3;
    struct iovec parts[] = {{bytes + split, size - split}, {bytes, 0}, {bytes, split}};
    long count = -1;
    switch (BELOW(10)) {
    case 0: did(state, count = read(file, bytes, size)); break;
    case 1: case 2: did(state, count = pread(file, bytes, size, at)); break;
    case 3: did(state, readv(file, parts, 3)), count = size; break;
    case 4: did(state, write(file, memset(bytes, at, split), size)); break;
    case 5: case 6: did(state, pwrite(file, memset(bytes, at, split), size, at)); break;
    case 7: did(state, writev(file, parts, 3)); break;
    case 8: did(state, ftruncate(file, at)); break;
    default: did(state, truncate(path(state, 0), at));
    }
    for (long index = 0; index < count; index += 1 + index / 8) SEE(bytes[index]);
}

static void control(struct state *state, int file) {
    struct stat status;
    struct flock lock = {.l_whence = SEEK_SET};
    lock.l_type = ONE_OF(F_RDLCK, F_WRLCK, F_UNLCK, 9), lock.l_start = BELOW(50) - 2, lock.l_len = BELOW(20) - 4;
    int is_regular = fstat(file, &status) != 0 || S_ISREG(status.st_mode), number = BELOW(3);
    switch (BELOW(9)) {
    case 0: did(state, fcntl(file, F_SETFD, number)), did(state, fcntl(file, F_GETFD)); break;
    case 1: did(state, fcntl(file, F_SETFL, ONE_OF(0, O_APPEND, O_NONBLOCK))); break;
    case 2:
        number = fcntl(file, F_GETFL);
        did(state, number < 0 ? number : number & (O_ACCMODE | O_APPEND | O_NONBLOCK | O_DIRECTORY | O_NOFOLLOW));
        break;
    case 3: did(state, fcntl(file, ONE_OF(F_SETLK, F_SETLKW, F_GETLK), &lock)), SEE(lock.l_type), SEE(lock.l_len); break;
    case 4: did(state, lockf(file, ONE_OF(F_LOCK, F_TLOCK, F_ULOCK, F_TEST, 7), number)); break;
    case 5: if (is_regular) did(state, lseek(file, lock.l_start, number)); break;
    case 6: if (is_regular && did(state, ioctl(file, FIONREAD, &number))) SEE(number); break;
    case 7: SEE(posix_fallocate(file, lock.l_start, lock.l_len)), SEE(posix_fadvise(file, 0, 0, number)); break;
    default: if (!BELOW(8)) did(state, number ? fsync(file) : fdatasync(file));
    }
}

static void naming(struct state *state) {
    const char *first = path(state, 0), *second = path(state, 1), *near = name(state), *other = name(state);
    int folder = state->folder, length;
    switch (BELOW(16)) {
    case 0: did(state, mkdir(first, mode(state))); break;
    case 1: did(state, mkdirat(folder, near, mode(state))); break;
    case 2: did(state, rmdir(first)); break;
    case 3: did(state, unlink(first)); break;
    case 4: did(state, unlinkat(folder, near, ONE_OF(0, AT_REMOVEDIR))); break;
    case 5: case 6: did(state, remove(first)); break;
    case 7: did(state, rename(first, second)); break;
    case 8: did(state, renameat(folder, near, AT_FDCWD, second)); break;
    case 9: did(state, link(first, second)); break;
    case 10: did(state, linkat(AT_FDCWD, first, folder, near, ONE_OF(0, AT_SYMLINK_FOLLOW))); break;
    case 11: did(state, BELOW(2) ? symlink(near, first) : symlinkat(other, folder, near)); break;
    case 12: case 13:
        length = BELOW(6);
        length = BELOW(2) ? readlink(first, state->bytes, length) : readlinkat(folder, near, state->bytes, length);
        if (did(state, length)) see_bytes(state->trial, state->bytes, length);
        break;
    default: {
        char *root = realpath(state->root, NULL), *real = realpath(first, NULL);
        if (did(state, real ? 0 : -1)) see_bytes(state->trial, real + strlen(root), strlen(real) - strlen(root));
        free(real), free(root);
    }
    }
}

static void attributes(struct state *state, int file) {
    const char *whole = path(state, 0), *near = name(state);
    int folder = state->folder, flags = ONE_OF(0, AT_SYMLINK_NOFOLLOW), number = BELOW(9);
    struct stat status;
    switch (BELOW(11)) {
    case 0: see_status(state, stat(whole, &status), &status); break;
    case 1: see_status(state, lstat(whole, &status), &status); break;
    case 2: see_status(state, fstat(file, &status), &status); break;
    case 3: see_status(state, fstatat(folder, near, &status, flags), &status); break;
    case 4: did(state, access(whole, number)); break;
    case 5: did(state, faccessat(folder, near, number, flags | AT_EACCESS)); break;
    case 6: did(state, number & 1 ? chmod(whole, mode(state)) : fchmod(file, mode(state))); break;
    case 7: did(state, fchmodat(folder, near, mode(state), flags)); break;
    case 8: did(state, number & 1 ? chown(whole, -1, getegid()) : lchown(whole, geteuid(), -1)); break;
    case 9: did(state, number & 1 ? fchown(file, -1, -1) : fchownat(folder, near, geteuid(), getegid(), flags)); break;
    default: SEE(number & 1 ? pathconf(whole, _PC_NAME_MAX) : fpathconf(file, _PC_NAME_MAX));
    }
}

static void times(struct state *state, int file) {
    long first = BELOW(1 << 30), second = BELOW(1 << 30) - 100, fraction = BELOW(1100000) - 9;
    struct timespec fine[] = {{first, fraction * 1000 + 1}, {second, 7}};
    struct timeval coarse[] = {{first, 0}, {second, fraction}};
    const char *whole = path(state, 0);
    struct stat status;
    int result;
    switch (BELOW(6)) {
    case 0: result = utime(whole, &(struct utimbuf){first, second}) || stat(whole, &status); break;
    case 1: result = utimes(whole, coarse) || stat(whole, &status); break;
    case 2: result = lutimes(whole, coarse) || lstat(whole, &status); break;
    case 3: result = futimes(file, coarse) || fstat(file, &status); break;
    case 4: result = futimens(file, fine) || fstat(file, &status); break;
    default: result = utimensat(AT_FDCWD, whole, fine, AT_SYMLINK_NOFOLLOW) || lstat(whole, &status);
    }
    /* A call with a bad time may have a second error, and may report either. */
    if (result && (fraction < 0 || fraction >= 1000000)) errno = EINVAL;
    if (did(state, -result)) SEE(status.st_atime), SEE(status.st_atim.tv_nsec), SEE(status.st_mtime), SEE(status.st_mtim.tv_nsec);
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static void listing(struct state *state) {
    const char *whole = BELOW(2) ? state->root : path(state, 0);
    struct dirent **entries, *entry;
    int count = scandir(whole, &entries, BELOW(2) ? is_visible : NULL, alphasort);
    if (did(state, count)) {
        for (int index = 0; index < count; index++) SEE(entries[index]->d_name[0]), free(entries[index]);
        free(entries);
    }
    DIR *folder = opendir(whole);
    if (!did(state, folder ? 0 : -1)) return;
    /* The file system chooses the order. */
    long sum = 0;
    while ((entry = readdir(folder))) sum += entry->d_name[0] * 16 + entry->d_type;
    SEE(sum), did(state, closedir(folder));
}

static void mapping(struct state *state, int file) {
    struct stat status;
    int pages = 1 + BELOW(PAGES), offset = ONE_OF(0, 0, 0, PAGE, 5), valid = pages * PAGE;
    int flags = BELOW(2) ? MAP_PRIVATE : MAP_ANONYMOUS | ONE_OF(MAP_PRIVATE, MAP_PRIVATE, MAP_SHARED);
    char *start = mmap(NULL, pages * PAGE - BELOW(PAGE), PROT_READ | PROT_WRITE, flags, file, offset);
    if (!did(state, start == MAP_FAILED ? -1 : (long)((uintptr_t)start % PAGE))) return;
    /* On the host, the pages beyond a file's end fault. */
    if (flags == MAP_PRIVATE && !fstat(file, &status) && status.st_size - offset < valid) valid = status.st_size - offset;
    for (int at = 0; at < (valid + PAGE - 1) / PAGE * PAGE; at += 1 + at / 4) SEE(start[at]), start[at] = 1;
    char *page = start + BELOW(pages) * PAGE;
    if (BELOW(2)) {
        SEE(mmap(page, 1, PROT_READ | PROT_WRITE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == page);
        SEE(*page), *page = 2;
        did(state, madvise(page, PAGE, MADV_DONTNEED)), SEE(*page);
    }
    did(state, msync(start + ONE_OF(0, 0, 1), pages * PAGE, MS_SYNC));
    /* It goes in pieces, and the heap's check finds a block that is freed too early, twice or never. */
    for (int left = (1 << pages) - 1; left;) {
        int first = BELOW(pages), count = 1 + BELOW(pages - first);
        did(state, munmap(start + first * PAGE, count * PAGE - 1));
        left &= ~(((1 << count) - 1) << first);
        if (left) did(state, msync(start + first * PAGE, PAGE, MS_ASYNC));
        if (left && valid == pages * PAGE) start[__builtin_ctz(left) * PAGE] = 3;
    }
}

static void run(struct trial *trial) {
    struct state own = {.trial = trial, .files = {-1, -1, -1, -1}}, *state = &own;
    int calls = atoi(getenv("FILE_CALLS")), each = getenv("FILE_TRACE") ? 1 : 100;
    snprintf(own.root, sizeof own.root, "thread %d/", trial->thread);
    did(state, mkdir(own.root, 0777));
    own.folder = open(own.root, O_RDONLY | O_DIRECTORY);
    own.files[0] = openat(own.folder, "a", O_RDWR | O_CREAT, 0700);
    for (int call = 1; call <= calls; call++) {
        int file = own.files[BELOW(SLOTS)], kind = BELOW(20);
        if (kind < 4) opening(state, file);
        else if (kind < 8) data(state, file);
        else if (kind < 10) control(state, file);
        else if (kind < 14) naming(state);
        else if (kind < 17) attributes(state, file);
        else if (kind < 18) times(state, file);
        else if (kind < 19) listing(state);
        else mapping(state, file);
        if (call % each == 0 || call == calls) printf("thread %d call %d, of kind %d: %016lx\n", trial->thread, call, kind, (unsigned long)trial->hash);
    }
    for (int slot = 0; slot < SLOTS; slot++) did(state, close(own.files[slot]));
    did(state, close(own.folder));
    report(trial, "closed");
}
