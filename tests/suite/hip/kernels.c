// The kernels that modules.c launches.
#include <errno.h>
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// The variables that this module has. The second is the clock's rate.
extern char __gpuc_protocol[], __gpuc_clock_rate[], __gpuc_mailbox[];
__attribute__((used)) void *__gpuc_test_variables[] = {__gpuc_protocol, __gpuc_clock_rate, __gpuc_mailbox};

__gpu_kernel void say(long number) { printf("device says %ld\n", clock() == -1 ? 0 : number); }

// It uses the ring, the heap and the table of the threads' state.
__gpu_kernel void use_all(long number) {
  long *volatile cell = malloc(sizeof *cell);
  *(volatile int *)&errno = (int)number;
  *cell = *(volatile int *)&errno;
  printf("kept %ld\n", *cell);
}

__gpu_kernel void trap(long number) {
  if (number == 0)
    __builtin_trap();
}
