/* POSIX's calls from many threads of an offload program. The includer defines DEVICE and POSIX(name). */
#define CHECK(condition) \
    if (!(condition)) return __LINE__

/* Leaves a folder with one file for the thread. Returns the line of the first check that fails. */
DEVICE static int use_files(int thread, int flags) {
    char name[] = {(char)('a' + thread / 8), (char)('a' + thread % 8), 0}, text[8];
    CHECK(POSIX(mkdir)(name, 0700) == 0);
    int folder = POSIX(open)(name, flags), file = POSIX(openat)(folder, "file", O_RDWR | O_CREAT, 0640);
    struct flock lock = {F_WRLCK, SEEK_SET, 0, 0, 0};
    CHECK(POSIX(fcntl)(file, F_SETLK, &lock) == 0 && POSIX(fcntl)(file, F_SETFD, FD_CLOEXEC) == 0);
    CHECK(POSIX(fcntl)(file, F_GETFD) == FD_CLOEXEC && POSIX(pwrite)(file, name, 2, 0) == 2);
    CHECK(POSIX(pread)(file, text, 2 + thread % 2, 1) == 1 && text[0] == name[1]);
    struct stat status;
    CHECK(POSIX(fstatat)(folder, "file", &status, 0) == 0 && status.st_size == 2 && S_ISREG(status.st_mode));
    char *copy = (char *)POSIX(mmap)(0, 2, PROT_READ, MAP_PRIVATE, file, 0);
    CHECK(copy != MAP_FAILED && copy[1] == name[1] && POSIX(munmap)(copy, 2) == 0);
    DIR *listing = POSIX(fdopendir)(folder);
    int files = 0;
    for (struct dirent *entry; (entry = POSIX(readdir)(listing));) files += entry->d_name[0] == 'f';
    CHECK(files == 1 && POSIX(closedir)(listing) == 0 && POSIX(close)(file) == 0);
    return 0;
}
