// The C++ headers that use the heap give what the host's library gives, and report misuse.
// one-chip: the heap is inlined in many places, which is slow to link
// run:
// compare: host
//
// run: --blocks 2 --threads 40 --heap-check -- shared
// schedules: all
// stdout: the last of 80 owners frees it
//
// run: --threads 40 -- index
// status: 134
// stderr-has: thread (33,0,0)
// stderr-has: vector[] index out of bounds
//
// run: -- number
// status: 134
// stderr-has: invalid_argument was thrown in -fno-exceptions mode with message "stoi"
//
// run: -- overflow
// status: 134
// stderr-has: out_of_range was thrown in -fno-exceptions mode with message "stoi"
#include <atomic>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

static volatile int three = 3;

struct Loud {
  int value;
  explicit Loud(int value) : value(value) {}
  ~Loud() { std::printf("%d is destroyed\n", value); }
};

static void pointers() {
  auto unique = std::make_unique<Loud>(int(three));
  std::weak_ptr<Loud> weak;
  {
    std::shared_ptr<Loud> shared = std::move(unique);
    weak = shared;
    auto second = weak.lock();
    std::printf("memory: %ld %d %d\n", shared.use_count(), second->value, !unique);
  }
  std::printf("memory: %d\n", !weak.lock());

  std::function<int(int)> from_ten = std::bind(std::minus<>(), 10, std::placeholders::_1);
  std::printf("functional: %d\n", from_ten(three));
}

static void containers() {
  std::vector<int> squares;
  for (int n = 0; n < three * 10; n++) squares.push_back(n * n);
  squares.erase(squares.begin() + three);
  std::printf("vector: %zu %d %d\n", squares.size(), squares[three], squares.back());

  std::map<int, int> last_digits;
  for (int square : squares) last_digits[square % 10]++;
  for (auto [digit, count] : last_digits) std::printf("map: %d %d\n", digit, count);

  std::unordered_map<std::string, int> roots;
  for (int n = -20; n < 20; n++) roots["the cube " + std::to_string(n * n * n)] = n;
  std::printf("unordered_map: %zu %d %zu\n", roots.size(), roots.at("the cube -27"), roots.count("the cube 9"));

  std::string text = std::to_string(-__LONG_MAX__ - (three > 0));
  std::size_t used;
  const int number = std::stoi(text.append(" is longer than a short string").substr(0, three) + "x", &used, 16);
  std::printf("string: %s %d %zu\n", text.c_str(), number, used);

  const std::out_of_range error(text);
  std::printf("stdexcept: %s\n", std::logic_error(error).what());
}

#ifdef __GPUC__
#include <gpuintrin.h>

static std::atomic<int> arrived;

struct Last {
  ~Last() { std::printf("the last of %d owners frees it\n", arrived.load()); }
};

// Each thread copies the pointer, and the last to arrive drops the original.
static void share() {
  static auto original = std::make_shared<Last>();
  auto copy = original;
  if (++arrived == 80) original.reset();
}

static volatile int result;

static void misuse(char kind) {
  if (kind == 'i') result = std::vector<int>(three)[__gpu_thread_id_x() == 33 ? three : 0];
  if (kind == 'n' || kind == 'o') result = std::stoi(kind == 'n' ? "x" : "2147483648");
}
#endif

int main(int count, char **words) {
  if (count == 1) pointers(), containers();
#ifdef __GPUC__
  if (count > 1) words[1][0] == 's' ? share() : misuse(words[1][0]);
#endif
}
