// The kernels that scenarios.c launches. Each takes one number.
#include <assert.h>
#include <errno.h>
#include <gpuc.h>
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>

extern char __gpuc_protocol[], __gpuc_mailbox[];
// A runtime's program has such a table, in place of a module's handle.
__attribute__((used)) void *__gpuc_test_variables[] = {__gpuc_mailbox, NULL, __gpuc_protocol};

__gpu_kernel void say(long number) { printf("device says %ld\n", number); }

__gpu_kernel void flood(long lines) {
  for (long line = 0; line < lines; line++)
    printf("thread %u has written line %ld of many\n", __gpu_thread_id(0), line);
}

__gpu_kernel void allocate(long **place) {
  *place = malloc(sizeof **place);
  **place = 42;
}

__gpu_kernel void release(long **place) {
  printf("found %ld\n", **place);
  free(*place);
}

__gpu_kernel void ask_for(long bytes) {
  void *volatile block = malloc(bytes);
  puts(block ? "got it" : "no room");
}

__gpu_kernel void keep_errno(long threads) {
  errno = __gpu_thread_id(0);
  __gpu_sync_threads();
  if (__gpu_thread_id(0) < threads)
    assert(*(volatile int *)&errno == (int)__gpu_thread_id(0));
}

__gpu_kernel void fail(long number) {
  printf("before the assert\n");
  assert(number == 0);
}

// Takes a ticket as a warp would that then dies, so that the line stands behind a hole.
__gpu_kernel void leave_a_hole(long unused) {
  (void)unused;
  unsigned long *next_ticket = ((unsigned long **)__gpuc_mailbox)[4];
  __atomic_fetch_add(next_ticket, 1, __ATOMIC_RELAXED);
  printf("behind a hole\n");
  __builtin_trap();
}

__gpu_kernel void hang(long *flag) {
  printf("before the hang\n");
  while (!*(volatile long *)flag) {
  }
}

__gpu_kernel void call(long id) {
  long value = 20;
  int result = gpuc_host_call(id, &value, sizeof value);
  printf("result %d value %ld\n", result, value);
}

__gpu_kernel void post(long id) {
  printf("before the post\n");
  gpuc_host_post(id, NULL, 0);
}
