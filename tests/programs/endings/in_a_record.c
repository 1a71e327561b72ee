// A thread faults after it has taken its tickets, and in the second case after it has published some of its record.
// None of that record appears, and all that came before does.
//
// run: -- 200
// status: 134
// stdout: before
// sim-only: a GPU need not notice a read past the end of a variable
// run: --mailbox 4K -- 20000
// status: 134
// stdout: before
// sim-only: a GPU need not notice a read past the end of a variable
#include <stdio.h>
#include <stdlib.h>

char text[10000] = "lost";

int main(int argc, char **argv) {
    size_t length = atoi(argv[argc - 1]);
    puts("before");
    fwrite(text + sizeof text - length / 2, 1, length, stdout);
}
