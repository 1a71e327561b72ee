// A choice between the addresses of two local variables, which all lanes make alike.
// run:
// stdout: 1 2
#include <stdio.h>

__attribute__((noinline)) static int first(const volatile int *numbers) { return *numbers; }

int main(int argc, char **argv) {
    int ones[4] = {1}, twos[4] = {2};
#ifdef __AMDGPU__
    argc = __builtin_amdgcn_readfirstlane(argc);
#endif
    printf("%d %d\n", first(argc == 1 ? ones : twos), first(argc == 2 ? ones : twos));
    return !argv;
}
