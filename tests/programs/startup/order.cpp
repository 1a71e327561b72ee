// Constructors, handlers and destructors run in the order that they do on the host.
//
// build: -O2
// build: -O0
// run:
// compare: host
//
// run: -- exit
// status: 3
// compare: host
#include <stdio.h>
#include <stdlib.h>

struct Loud {
    const char *name;
    explicit Loud(const char *name) : name(name) { printf("construct %s\n", name); }
    ~Loud() { printf("destroy %s\n", name); }
};

Loud first("first"), second("second");

__attribute__((constructor(300))) static void late() { puts("constructor 300"); }
__attribute__((constructor(200))) static void early() { puts("constructor 200"); }
__attribute__((destructor(200))) static void last() { puts("destructor 200"); }
__attribute__((destructor(300))) static void sooner() { puts("destructor 300"); }

int main(int argc, char **) {
    atexit([] { puts("registered first"); });
    atexit([] {
        puts("registered second");
        atexit([] { puts("registered by a handler"); });
    });
    if (argc > 1)
        exit(3);
}
