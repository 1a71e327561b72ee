// What one thread can do with files, stdin and commands, beside glibc.
//
// run: --heap-check -- odd-files
// compare: host
// run: -- names
// compare: host
// stderr-has: no such file: No such file or directory
// run: --heap-check -- reopen
// compare: host
// run: -- descriptors
// compare: host
// run: -- stdin
// stdin: 12 0x1p-2 first
// stdin: second line
// compare: host
// run: -- return
// stdout: flushed at the end
// run: -- exit
// status: 3
// stdout: flushed at the end
// run: --sandbox -- sandbox
// stdin: x
// stdout: 1 1 1 1 1 1 0 x
// run: -- fread
// stats: host_waits <= 20
// run: -- fwrite
// stats: host_waits <= 20
// run: -- getc
// stats: host_waits <= 300
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MEBIBYTE = 1 << 20 };

/* Prints a result and the errno that it has left. */
#define SHOW(call) (errno = 0, show(#call, (long)(call)))
static void show(const char *call, long result) {
    printf("%s = %ld, %d\n", call, result, result < 0 ? errno : 0);
}

static void shell(const char *command) {
    fflush(NULL);
    SHOW(system(command));
}

static void odd_files(void) {
    static const struct {
        const char *name, *bytes;
        size_t size;
    } files[] = {{"crlf", "a,b\r\n1,2\r\n\r", 11}, {"é t é", "\xef\xbb\xbf" "12\n", 6}, {"nul", "a\0b\n\0\n\x1a\xff", 8},
                 {"-unended", "one\ntwo", 7}, {"empty", "", 0}};
    for (size_t at = 0; at < sizeof files / sizeof *files; at++) {
        FILE *file = fopen(files[at].name, "w");
        SHOW(fwrite(files[at].bytes, 1, files[at].size, file) + fclose(file));
        file = fopen(files[at].name, "r");
        char *line = NULL, piece[4];
        size_t size = 0;
        for (ssize_t length; (length = getline(&line, &size, file)) >= 0; puts("|")) fwrite(line, 1, length + 1, stdout);
        for (rewind(file); fgets(piece, sizeof piece, file);) printf("%s %ld|", piece, ftell(file));
        rewind(file);
        SHOW(fscanf(file, "%3s", piece) + fseeko(file, 0, SEEK_END) + ftello(file) + 1);
        SHOW(fclose(file));
        free(line);
    }
}

static void names(void) {
    char name[L_tmpnam], text[8] = "";
    fpos_t position;
    FILE *file = tmpfile();
    SHOW(fputs("abc", file) >= 0 && fgetpos(file, &position) == 0 && fprintf(file, "%20000d", 1) == 20000);
    SHOW(fsetpos(file, &position) + fseek(file, -2, SEEK_CUR) + getc(file));
    for (const char *back = "zyx"; *back; back++) SHOW(ungetc(*back, file));
    SHOW(fread(text, 2, 2, file));
    puts(text);
    SHOW(fseek(file, 5L << 30, SEEK_SET) + putc('!', file) + ftell(file));
    SHOW(fclose(file));
    SHOW(fclose(fopen(tmpnam(name), "wx")) + remove(name));
    shell("mkdir folder && echo made > file; exit 7");
    SHOW(rename("file", "folder"));
    SHOW(rename("file", "other"));
    SHOW(getc(file = fopen("folder", "r")));
    SHOW(ferror(file) + fclose(file));
    SHOW(remove("folder"));
    SHOW(putc('x', file = fopen("/dev/full", "w")));
    SHOW(fclose(file));
    shell("ls; kill -9 $$");
    if (!fopen("no such file", "r")) perror("no such file");
    puts(getenv("GPUC_TEST_VARIABLE"));
}

static void reopen(void) {
    FILE *console = fopen("/dev/stdout", "w"), *file = fopen("first", "w");
    fputs("kept\n", file);
    fputs("moved\n", freopen("second", "a", file));
    puts("before");
    assert(freopen("log", "w", stdout) == stdout);
    puts("after");
    shell("cat first second");
    fflush(stdout);
    assert(freopen("log", "r", stdin) == stdin && freopen(NULL, "rb", stdin) == stdin);
    for (int byte; (byte = getchar()) != EOF;) putc(byte, console);
}

static void descriptors(void) {
    char text[8] = "";
    int descriptor = open("file", O_RDWR | O_CREAT | O_EXCL, 0600);
    SHOW(write(descriptor, "abcdef", 6) + lseek(descriptor, 2, SEEK_SET) + read(descriptor, text, 2) + isatty(descriptor));
    FILE *file = fdopen(descriptor, "r");
    SHOW(getc(file) + (fileno(file) == descriptor) + fclose(file));
    SHOW(close(descriptor));
    SHOW(read(descriptor, text, 1));
    SHOW(open("file", O_WRONLY | O_CREAT | O_EXCL, 0600));
    shell("stat -c %a file");
    SHOW(unlink("file") + fflush(stdout) + write(STDOUT_FILENO, text, 2));
}

static void standard_input(void) {
    int integer;
    double real;
    char word[8], line[32];
    SHOW(scanf("%d%lf %7s ", &integer, &real, word));
    printf("%d %g %s %s", integer, real, word, fgets(line, sizeof line, stdin));
    SHOW(getchar());
    SHOW(feof(stdin) != 0);
    SHOW(fputc('x', stdin));
}

static int refused(int failed) {
    failed = failed && errno == EACCES;
    errno = 0;
    return failed;
}

static void sandbox(void) {
    printf("%d %d %d %d %d %d %d %c\n", refused(!fopen("file", "w")), refused(open("/dev/null", O_RDONLY) < 0), refused(!tmpfile()),
           refused(remove("file")), refused(rename("a", "b")), refused(system("true") == -1), system(NULL), getchar());
}

/* The file is "0123456\n" over and over. */
static void mebibyte(const char *how) {
    char *bytes = (char *)calloc(1, MEBIBYTE + 1) + 1;
    assert(system("yes 0123456 | head -c 1048576 > big") == 0);
    FILE *file = fopen("big", "r+");
    if (!strcmp(how, "fwrite")) {
        assert(fwrite(bytes, MEBIBYTE, 1, file) == 1 && fclose(file) == 0);
        assert(system("head -c 1048576 /dev/zero | cmp - big") == 0);
    } else if (!strcmp(how, "fread")) {
        assert(fread(bytes, 1, MEBIBYTE, file) == MEBIBYTE && !memcmp(bytes, "0123456\n", 8));
        assert(!memcmp(bytes, bytes + 8, MEBIBYTE - 8));
    } else {
        /* The lock is not what waits for the host, and it would triple the time in the simulator. */
        for (int at = 0; at < MEBIBYTE; at++) assert((at % 1024 ? getc_unlocked(file) : getc(file)) == "0123456\n"[at % 8]);
    }
}

int main(int argc, char **argv) {
    const char *what = argv[argc - 1];
    if (!strcmp(what, "odd-files")) odd_files();
    else if (!strcmp(what, "names")) names();
    else if (!strcmp(what, "reopen")) reopen();
    else if (!strcmp(what, "descriptors")) descriptors();
    else if (!strcmp(what, "stdin")) standard_input();
    else if (!strcmp(what, "sandbox")) sandbox();
    else if (!strcmp(what, "return") || !strcmp(what, "exit")) fputs("flushed at the end\n", fopen("/dev/stdout", "w"));
    else mebibyte(what);
    if (!strcmp(what, "exit")) exit(3);
}
