// Variables may point at themselves and at each other, which PTX cannot state.
//
// build: -O2
// build: -O0
// run: -- one two three
// compare: host
#include <stdio.h>

struct node {
    const struct node *next;
    int value;
};

extern const struct node second;
const struct node first = {&second, 1}, second = {&first, 2};
static struct node alone = {&alone, 3};
static struct node ring[3] = {{&ring[1], 4}, {&ring[2], 5}, {&ring[0], 6}};

__attribute__((constructor)) static void early(void) { alone.value = 10 * alone.next->value; }

int main(int argc, char **argv) {
    (void)argv;
    const struct node *starts[] = {&first, &alone, ring};
    for (int start = 0; start < 3; ++start) {
        const struct node *node = starts[start];
        for (int step = 0; step < argc; ++step, node = node->next)
            printf("%d\n", node->value);
    }
}
