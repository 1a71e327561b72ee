// Reaches each place where the library waits, and each way to take the active mask.
#include <cassert>
#include <cooperative_groups.h>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <gpuc.h>
#include <unistd.h>

int main(int argc, char **argv) {
  static FILE *file = fopen(argv[1], "w+");
  char *block = static_cast<char *>(malloc(argc));
  fwrite(block, 1, fread(block, 1, argc, file), file);
  printf("%d\n", gpuc_host_call(1, block, argc) + gpuc_host_post(2, block, argc));
  free(block);
  assert(fflush(nullptr) == 0);
  const unsigned mask = __activemask();
  const auto group = cooperative_groups::coalesced_threads();
  for (int round = 0; round < argc; round++) {
    usleep(round);
    argv[round] += __ballot_sync(mask, *argv[round]) + group.ballot(*argv[round]);
  }
  exit(argc);
}
