// A function-local static is initialised once, however many lanes reach it together.
// build:
// build: -O0
// run: --threads 96 --blocks 3
// schedules: all
// stdout: 1 slow, 1 nested, 1 divergent, 1 with an effect on its caller
// stdout: the static is destroyed
#include <cassert>
#include <cstdio>

#include "../grid.h"

static int slows, nests, divergents, effects;
static int count(int &counter) { return __atomic_add_fetch(&counter, 1, __ATOMIC_RELAXED); }

struct Slow {
  Slow() {
    count(slows);
    for (int step = 0; step < 200; step++) value = value + 1;
  }
  ~Slow() { std::puts("the static is destroyed"); }
  volatile int value = 0;
};

static int slow() {
  static Slow object;
  return object.value;
}

static int nested() {
  static int *value = new int(slow() + count(nests));
  return *value;
}

static int divergent() {
  static int value = count(divergents) + 6;
  return value;
}

int main() {
  // The same guard, from both sides of a branch.
  int value = grid_index() % 3 ? divergent() : divergent() * 2;
  assert(value == (grid_index() % 3 ? 7 : 14));
  assert(nested() == 201 && slow() == 200);

  // Only the thread that initialises may see its own variable change.
  int mine = 0;
  static int once = (mine = 5, count(effects));
  static int winners, finished;
  assert(once == 1);
  if (mine == 5) count(winners);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (__atomic_add_fetch(&finished, 1, __ATOMIC_SEQ_CST) == int(grid_size()))
    std::printf("%d slow, %d nested, %d divergent, %d with an effect on its caller\n", slows, nests, divergents,
                __atomic_load_n(&winners, __ATOMIC_RELAXED));
}
