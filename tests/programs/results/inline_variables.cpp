// Inline variables and a template's static members with dynamic initialisers.
// build: -O2
// run:
// compare: host
#include <cstdio>
int calls; int next() { return ++calls * 10; }
inline int first = next();
template <class T> struct Box { static inline int value = next() + sizeof(T); };
int main() { std::printf("%d %d %d\n", first, Box<char>::value % 10, calls); }
