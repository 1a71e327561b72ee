// build: -O2
// build: -O0 -g
// run: -- "two words" "" --threads é
// compare: host
// stdout-has: GPUC_TEST_VARIABLE=a value
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv, char **envp) {
    for (int index = 1; index < argc; ++index)
        printf("[%s]\n", argv[index]);
    printf("%d %d\n", argv[0] != NULL, argv[argc] == NULL);
    for (; *envp; ++envp)
        if (strncmp(*envp, "GPUC_TEST_VARIABLE=", 19) == 0)
            puts(*envp);
}
