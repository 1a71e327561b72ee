// Locks that many threads want at once, also the lanes of one wave, in each shape that programs have.
//
// one-chip: it has many functions that the linker rebuilds
// run:
// schedules: all
// seeds: 1
// varies: the summary names the device
// stdout-has: [  PASSED  ] 13 tests.
#include <errno.h>
#include <gtest/gtest.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

#include <mutex>

#include "../grid.h"

#define NOINLINE __attribute__((noinline))

static pthread_mutex_t mutexes[3], recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static unsigned total;

// It loses counts if two threads are ever in it at once.
static void add(unsigned amount) {
  const unsigned before = *static_cast<volatile unsigned *>(&total);
  sched_yield();
  total = before + amount;
}

// A test on two blocks that end in a partial wave, after which the total must be this for each thread.
#define COUNTING_TEST(name, each) \
  TEST_GRID(Locks, name, 2, 70); \
  TEST_AFTER(Locks, name) { \
    EXPECT_EQ(total, 140u * (each)); \
    total = 0; \
  } \
  TEST(Locks, name)

COUNTING_TEST(InBranchesAndLoops, 6) {
  const unsigned thread = grid_index();
  for (unsigned left = 6, step; left != 0; left -= step) {
    step = left > thread % 3 ? 1 + thread % 3 : left;
    if ((thread + left) % 2) {
      pthread_mutex_lock(mutexes);
    } else {
      while (pthread_mutex_trylock(mutexes) == EBUSY) {
      }
    }
    add(step);
    pthread_mutex_unlock(mutexes);
  }
}

struct Guard {
  NOINLINE explicit Guard(pthread_mutex_t &mutex) : held(&mutex) { pthread_mutex_lock(held); }
  NOINLINE ~Guard() {
    if (held) pthread_mutex_unlock(held);
  }
  pthread_mutex_t *held;
};

NOINLINE static void descend(unsigned depth) {
  Guard guard(recursive);
  if (depth == 0) return add(1);
  descend(depth - 1);
}

COUNTING_TEST(ThroughWrappersAndRecursion, 1) { descend(grid_index() % 4); }

static void enter(void *mutex) { mtx_lock(static_cast<mtx_t *>(mutex)); }
static void leave(void *mutex) { mtx_unlock(static_cast<mtx_t *>(mutex)); }
static void (*volatile methods[])(long, void *) = {[](long, void *it) { enter(it); }, [](long, void *it) { leave(it); }};

COUNTING_TEST(ThroughATableOfFunctions, 2) {
  for (int round = 0; round < 2; round++) {
    methods[0](0, mutexes);
    add(1);
    methods[1](0, mutexes);
    __gpu_sync_threads();
  }
}

// The last lock of the chain is the one that they all share.
COUNTING_TEST(HandOverHand, 1) {
  unsigned at = grid_index() % 3;
  pthread_mutex_lock(&mutexes[at]);
  for (; at != 0; at--) {
    pthread_mutex_lock(&mutexes[at - 1]);
    pthread_mutex_unlock(&mutexes[at]);
  }
  add(1);
  pthread_mutex_unlock(mutexes);
}

// Lanes that skip the lock must not reach the barrier ahead of the others.
COUNTING_TEST(InSharedMemoryBetweenBarriers, 1) {
  static __gpu_local pthread_mutex_t memory [[clang::loader_uninitialized]];
  static __gpu_local unsigned count [[clang::loader_uninitialized]];
  pthread_mutex_t *mutex = (pthread_mutex_t *)&memory;
  const unsigned thread = __gpu_thread_id_x();
  if (thread == 0) count = pthread_mutex_init(mutex, nullptr);
  for (unsigned round = 0; round < 5; round++) {
    __gpu_sync_threads();
    if (thread % 5 == round) {
      pthread_mutex_lock(mutex);
      count++;
      pthread_mutex_unlock(mutex);
    }
    __gpu_sync_threads();
    EXPECT_EQ(+count, 14 * (round + 1));
  }
  if (thread == 0) {
    Guard guard(mutexes[0]);
    add(count);
  }
}

// One lane locks for its whole warp, and holds the lock across warp operations.
TEST_GRID(Locks, ForAWarp, 2, 128);
TEST_AFTER(Locks, ForAWarp) {
  EXPECT_EQ(total, 256u);
  total = 0;
}
TEST(Locks, ForAWarp) {
  const uint64_t lanes = ~0ul >> (64 - __gpu_num_lanes());
  if (__gpu_lane_id() == 0) pthread_mutex_lock(mutexes);
  __gpu_sync_lane(lanes);
  const unsigned present = __builtin_popcountl(__gpu_ballot(lanes, true));
  if (__gpu_lane_id() == 1) add(present);
  __gpu_sync_lane(lanes);
  if (__gpu_lane_id() == 0) pthread_mutex_unlock(mutexes);
}

TEST_GRID(Locks, KnowTheirHolder, 1, 70);
TEST(Locks, KnowTheirHolder) {
  static pthread_mutex_t checked = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
  static pthread_t holder;
  const bool holds = grid_index() == 3;
  const timespec past = {1, 0};
  if (holds) holder = pthread_self(), pthread_mutex_lock(&checked);
  __gpu_sync_threads();
  EXPECT_EQ(pthread_equal(holder, pthread_self()) != 0, holds);
  EXPECT_EQ(pthread_mutex_trylock(&checked), EBUSY);
  EXPECT_EQ(pthread_mutex_timedlock(&checked, &past), holds ? EDEADLK : ETIMEDOUT);
  EXPECT_EQ(holds ? pthread_mutex_lock(&checked) : pthread_mutex_unlock(&checked), holds ? EDEADLK : EPERM);
  __gpu_sync_threads();
  if (holds) EXPECT_EQ(pthread_mutex_unlock(&checked), 0);
}

// Lanes of one wave start different functions at once, and one of those waits for the other.
static once_flag inner;
static pthread_once_t outer;
static unsigned ready;
static void start_inner() { ready += 1; }
static void start_outer() {
  call_once(&inner, start_inner);
  Guard guard(mutexes[0]);
  add(140);
}

COUNTING_TEST(RunOnce, 2) {
  if (grid_index() % 2) pthread_once(&outer, start_outer);
  else call_once(&inner, start_inner);
  EXPECT_EQ(ready, 1u);
  static const unsigned once = [] {
    pthread_mutex_lock(mutexes);
    add(140);
    return pthread_mutex_unlock(mutexes) + 7;
  }();
  EXPECT_EQ(once, 7u);
}

// One lane starts to initialise a static, and another needs it under a lock.
__attribute__((always_inline)) static unsigned locked_constant() {
  static const unsigned value = pthread_mutex_lock(&mutexes[1]) ? 0 : pthread_mutex_unlock(&mutexes[1]) + 1;
  return value;
}

COUNTING_TEST(BesideAStatic, 1) {
  const unsigned early = grid_index() % 2 ? locked_constant() : 0;
  pthread_mutex_lock(mutexes);
  add(early ? early : locked_constant());
  pthread_mutex_unlock(mutexes);
}

COUNTING_TEST(OfTheStandardLibrary, 3) {
  static std::mutex first, second;
  static std::once_flag flag;
  std::call_once(flag, [] {
    std::lock_guard<std::mutex> guard(first);
    add(140);
  });
  {
    std::scoped_lock both(grid_index() % 2 ? first : second, grid_index() % 2 ? second : first);
    add(1);
  }
  std::unique_lock<std::mutex> lock(first, std::try_to_lock);
  if (!lock) lock.lock();
  add(1);
}

// Each thread but the first runs its destructors, and again for a value that one of them sets.
static tss_t key;
static void destroy(void *value) {
  Guard guard(mutexes[0]);
  add(1);
  if (value != &key) tss_set(key, &key);
}

COUNTING_TEST(GiveEachThreadItsValue, 2) {
  static once_flag made;
  call_once(&made, [] { tss_create(&key, destroy); });
  void *own = reinterpret_cast<void *>(grid_index() + 1l);
  EXPECT_EQ(tss_get(key), nullptr);
  tss_set(key, own);
  __gpu_sync_threads();
  EXPECT_EQ(tss_get(key), own);
  if (grid_index() == 0) destroy(own), destroy(&key);
}

// A line of several calls stays whole, also beside threads that do not lock the stream.
TEST_GRID(Locks, KeepAStream, 1, 70);
TEST(Locks, KeepAStream) {
  static FILE *file;
  static char text[70 * 4 + 1];
  const unsigned thread = grid_index();
  if (thread == 0) file = fmemopen(text, sizeof text, "w");
  __gpu_sync_threads();
  if (thread % 3 == 0) {
    fputs("---\n", file);
  } else {
    flockfile(file);
    EXPECT_EQ(ftrylockfile(file), 0);
    putc_unlocked('0' + thread, file);
    funlockfile(file);
    fputc('0' + thread, file);
    putc_unlocked('0' + thread, file);
    fputs("\n", file);
    funlockfile(file);
  }
  __gpu_sync_threads();
  if (thread == 0) fclose(file);
  __gpu_sync_threads();
  const char *line = text + 4 * thread;
  EXPECT_TRUE(line[0] == line[1] && line[1] == line[2] && line[3] == '\n');
}

TEST_GRID(Locks, GuardTheEnvironment, 1, 40);
TEST(Locks, GuardTheEnvironment) {
  const char name[] = {'V', char('A' + grid_index()), 0};
  EXPECT_EQ(setenv(name, name + 1, 1), 0);
  EXPECT_STREQ(getenv(name), name + 1);
  if (grid_index() % 2) unsetenv(name);
  __gpu_sync_threads();
  EXPECT_EQ(getenv(name) == nullptr, grid_index() % 2 == 1);
}
