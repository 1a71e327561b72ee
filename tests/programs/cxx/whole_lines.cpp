// Each thread has its own settings in the standard streams, and its lines come out whole.
// one-chip: it is slow to link
// run: --blocks 8 --threads 256
// verify: runs 2048
// order: any
//
// run: --blocks 2 --threads 40 -- mutex
// schedules: all
// stdout: 80 threads, 1 call, 240 in all
//
// run: --threads 2 -- unfinished
// status: 134
// stdout: kept until its newline
// stderr-has: no newline, from 0
// stderr-has: no newline, from 1
//
// run: --threads 40 -- throw
// status: 134
// stderr-has: thread (33,0,0): whole_lines.cpp:74: Failure was thrown, and a GPU cannot catch it: out of 33
#include <cstdio>
#include <iomanip>
#include <iostream>
#include <mutex>
#include <stdexcept>

#include "../grid.h"

// All threads share this reference.
static std::ostream &out = std::cout;

// Prints a length, and then one character that many times.
static void print_a_run(unsigned thread) {
  const unsigned length = 4 + thread % 50, digit = 1 + thread % 15;
  out << length << ' ' << std::hex;
  if (thread % 3 == 0) out << std::uppercase;
  const char same = (thread % 3 == 0 ? "0123456789ABCDEF" : "0123456789abcdef")[digit];
  out << std::setfill(same) << std::setw(length - 2) << digit * 17;
  std::printf("%c", same);
  out << digit;
  if (thread % 2) out << std::endl;
  else std::puts("");
}

static void share_a_total() {
  static std::mutex mutex;
  static std::recursive_timed_mutex timed;
  static std::once_flag once;
  static unsigned calls, threads, total;
  std::call_once(once, [] { calls++; });
  if (std::unique_lock outer{timed, std::chrono::hours(1)}) {
    const std::lock_guard inner(timed);
    total += 3;
  }
  const std::lock_guard lock(mutex);
  if (++threads == grid_size()) out << threads << " threads, " << calls << " call, " << total << " in all\n";
}

static void leave_lines_unfinished(unsigned thread) {
  if (thread == 0) out << "kept until ";
  std::cerr << "no newline, " << "from " << thread;
  __gpu_sync_threads();
  if (thread == 0) out << "its newline\n", std::abort();
}

struct Other {
  virtual ~Other() = default;
};
struct Failure : Other, virtual std::runtime_error {
  explicit Failure(unsigned thread) : std::runtime_error("out of " + std::to_string(thread)) {}
};

static void throw_on_one(unsigned thread) {
  try {
    if (thread == 33) throw Failure(thread);
  } catch (const std::exception &) {
    std::puts("no handler runs");
  }
}

int main(int count, char **words) {
  switch (count == 1 ? 0 : words[1][0]) {
    case 'm': share_a_total(); break;
    case 'u': leave_lines_unfinished(grid_index()); break;
    case 't': throw_on_one(grid_index()); break;
    default: print_a_run(grid_index());
  }
}
