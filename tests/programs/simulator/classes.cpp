// What C++ adds to calls: virtual tables, member pointers, closures and destructors.
//
// build: -O0 -g
// build: -O2
// run:
// compare: host
#include "digest.h"

namespace {

struct Shape {
  virtual uint64_t area() const { return 0; }
  virtual uint64_t sides() const { return 0; }

protected:
  ~Shape() = default;
};

struct Labelled {
  uint64_t label = random_bits();
  virtual uint64_t describe() const { return label; }

protected:
  ~Labelled() = default;
};

struct Circle final : Shape {
  uint64_t radius = random_bits() % 100;
  uint64_t area() const override { return 3 * radius * radius; }
};

// Its second base is reached through a thunk that adjusts `this`.
struct Square final : Labelled, Shape {
  uint64_t side = random_bits() % 100;
  uint64_t area() const override { return side * side; }
  uint64_t sides() const override { return 4 + label % 2; }
  uint64_t describe() const override { return label ^ area(); }
};

struct Traced {
  uint64_t id;
  explicit Traced(uint64_t id) : id(id) { absorb(id); }
  Traced(const Traced &other) : id(other.id + 1) { absorb(id); }
  ~Traced() { absorb(~id); }
};

[[gnu::noinline]] Traced copy_of(const Traced &original) { return original; }

template <typename Function> [[gnu::noinline]] uint64_t twice(Function function, uint64_t value) {
  return function(function(value));
}

} // namespace

int main() {
  for (int i = 0; i < 100; i++) {
    Circle circle;
    Square square;
    const Shape *shapes[] = {&circle, &square};
    const Shape *volatile shape = shapes[random_bits() % 2];
    const Labelled *volatile labelled = &square;
    auto member = random_bits() % 2 ? &Shape::area : &Shape::sides;
    absorb(shape->area()), absorb((shape->*member)()), absorb(labelled->describe());
  }
  report("virtual calls");

  for (int i = 0; i < 100; i++) {
    Traced outer(random_bits());
    uint64_t calls = 0;
    if (outer.id % 3 == 0)
      continue;
    Traced inner = copy_of(outer);
    absorb(twice([&calls, i, id = inner.id](uint64_t value) { return value * id + i + calls++; }, outer.id));
    absorb(calls);
  }
  report("closures and destructors");
}
