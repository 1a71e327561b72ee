// A program on HIP's module API and the host library. The first argument names a function here.
#include <gpuc/host.h>
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) ((call) == 0 ? (void)0 : (void)(fprintf(stderr, "%s failed: %s\n", #call, gpuc_error()), exit(99)))

static hipModule_t module;

static hipError_t launch(const char *name, long number) {
  hipFunction_t kernel;
  void *arguments[] = {&number};
  CHECK(hipModuleGetFunction(&kernel, module, name));
  CHECK(hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
  return hipDeviceSynchronize();
}

static void attach_and_use(long number) {
  CHECK(gpuc_attach_module(GPUC_HIP, module));
  CHECK(launch("use_all", number));
  CHECK(gpuc_flush());
}

// A reset that gpuc is told of, one that it is not told of, and both after a fault.
static void resets(int is_always_told) {
  for (long round = 0; round < 4; ++round) {
    attach_and_use(round);
    if (round >= 2)
      CHECK(launch("trap", 0) != hipErrorLaunchFailure);
    if (round % 2 == 0 || is_always_told)
      CHECK(gpuc_prepare_reset(GPUC_HIP));
    CHECK(hipDeviceReset());
  }
  attach_and_use(4);
  // With nothing attached, the kernel must find that, and not freed memory.
  CHECK(gpuc_prepare_reset(GPUC_HIP));
  CHECK(hipDeviceReset());
  puts(hipGetErrorName(launch("say", 5)));
}

static void *allocate(void *context, size_t bytes) {
  void *block = context;
  return hipMalloc(&block, bytes) == hipSuccess ? block : NULL;
}

static void release(void *, void *block) { CHECK(hipFree(block)); }

static int copy(void *, void *to, const void *from, size_t bytes) { return hipMemcpy(to, from, bytes, hipMemcpyDefault); }

// OpenMP's own function would give coarse-grained memory.
static void *pin_coarsely(void *, void *, size_t) { abort(); }

static void through_hsa(void) {
  const char *const names[] = {"__gpuc_protocol", "__gpuc_clock_rate", "__gpuc_mailbox"};
  gpuc_runtime runtime = {NULL, allocate, release, pin_coarsely, release, copy, copy};
  hipDeviceptr_t table, rate_variable;
  size_t bytes;
  unsigned long rate;
  CHECK(hipModuleGetGlobal(&table, &bytes, module, "__gpuc_test_variables"));
  CHECK(hipModuleGetGlobal(&rate_variable, &bytes, module, names[1]));
  CHECK(gpuc_attach_with_hsa(&runtime, names, 3, table));
  CHECK(launch("say", 1));
  CHECK(gpuc_detach());
  CHECK(copy(NULL, &rate, rate_variable, sizeof rate));
  printf("%lu Hz\n", rate);
}

int main(int, char **argv) {
  CHECK(hipModuleLoad(&module, "kernels.hsaco"));
  argv[1][0] == 'h' ? through_hsa() : resets(argv[1][0] == 't');
}
