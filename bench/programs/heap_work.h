/* The work that heap_rate.c does with gpuc's malloc, and heap_rate.cu with CUDA's.
 *
 * One launch runs PHASES phases, each on its own share of the blocks. A block gets its place from a
 * ticket, so it only ever waits for blocks that have started. A phase's time runs from its first
 * block's start to its last block's end, by the device's clock.
 *
 * The includer defines DEVICE, SHARED, THREAD, barrier, fence, nap, now, add, raise_to and swap. */

enum { PHASES = 5, BLOCK_THREADS = 256, CHURN_ROUNDS = 4, EDGES = 4, FILL = 25 };
enum { MOST_SLOTS = 2500000 };

typedef unsigned long long u64;

struct job {
    /* s for plain sizes, g for a graph, f for a heap that is 90% full. */
    char kind;
    /* 0 for a mix from 16 B to 8 KB. */
    unsigned bytes;
    unsigned threads;
};

struct results {
    u64 inverted_start[PHASES], end[PHASES], failures, stalled;
};

struct edge {
    struct edge *next;
    unsigned target;
};

DEVICE struct results results;
DEVICE u64 tickets, finished_blocks;
DEVICE u64 slots[MOST_SLOTS], measured[1000000];

DEVICE unsigned mixed(unsigned number) {
    number = (number ^ number >> 16) * 0x45d9f3bu;
    number = (number ^ number >> 16) * 0x45d9f3bu;
    return number ^ number >> 16;
}

DEVICE u64 allocate(unsigned bytes, unsigned seed) {
    if (bytes == 0) {
        unsigned least = 16u << mixed(seed) % 9;
        bytes = least + (mixed(seed) >> 8 & (least - 1));
    }
    void *block = malloc(bytes);
    if (!block)
        add(&results.failures, 1);
    return (u64)block;
}

/* Phases: 0 and 2 allocate, 1 and 3 free, and 4 does both by turns. */
DEVICE void plain_work(struct job job, unsigned phase, unsigned thread) {
    volatile u64 *slot = &measured[thread];
    unsigned rounds = phase == 4 ? CHURN_ROUNDS : 1;
    for (unsigned round = 0; round < rounds; ++round) {
        if (phase % 2 == 0)
            *slot = allocate(job.bytes, thread + round * job.threads);
        if (phase % 2 == 1 || phase == 4)
            free((void *)*slot);
    }
}

/* Even phases add edges to random vertices, and odd ones free each vertex's list. */
DEVICE void graph_work(struct job job, unsigned phase, unsigned thread) {
    if (phase == 0 || phase == 2) {
        for (unsigned count = 0; count < EDGES; ++count) {
            struct edge *edge = (struct edge *)allocate(sizeof *edge, 0);
            if (edge) {
                edge->target = thread;
                u64 *list = &slots[mixed(thread * EDGES + count) % job.threads];
                edge->next = (struct edge *)swap(list, (u64)edge);
            }
        }
    } else if (phase < 4) {
        for (struct edge *edge = (struct edge *)swap(&slots[thread], 0), *next; edge; edge = next) {
            next = edge->next;
            free(edge);
        }
    }
}

/* Phase 0 fills 95% of the heap, 1 frees one block in 19 at random, and the rest are as above. */
DEVICE void full_work(struct job job, unsigned phase, unsigned thread) {
    for (unsigned slot = thread; phase < 2 && slot < FILL * job.threads; slot += job.threads) {
        if (phase == 0)
            slots[slot] = allocate(job.bytes, slot);
        else if (mixed(slot) % 19 == 0)
            free((void *)slots[slot]);
    }
    if (phase >= 2)
        plain_work(job, phase, thread);
}

DEVICE void run_block(struct job job) {
    SHARED u64 ticket;
    unsigned blocks = (job.threads + BLOCK_THREADS - 1) / BLOCK_THREADS;
    u64 start = 0;
    if (THREAD == 0) {
        ticket = add(&tickets, 1);
        u64 limit = now() + 8000000000ull;
        while (*(volatile u64 *)&finished_blocks < ticket / blocks * blocks) {
            if (now() > limit || *(volatile u64 *)&results.stalled) {
                raise_to(&results.stalled, 1);
                break;
            }
            nap();
        }
        fence();
        start = now();
    }
    barrier();
    unsigned phase = (unsigned)ticket / blocks;
    unsigned thread = (unsigned)ticket % blocks * BLOCK_THREADS + THREAD;
    if (thread < job.threads && !results.stalled) {
        if (job.kind == 'g')
            graph_work(job, phase, thread);
        else if (job.kind == 'f')
            full_work(job, phase, thread);
        else
            plain_work(job, phase, thread);
    }
    barrier();
    if (THREAD == 0) {
        raise_to(&results.end[phase], now());
        raise_to(&results.inverted_start[phase], ~start);
        fence();
        add(&finished_blocks, 1);
    }
}

static void print_results(const struct results *all) {
    for (int phase = 0; phase < PHASES; ++phase)
        printf("phase%d %llu\n", phase, all->end[phase] - ~all->inverted_start[phase]);
    printf("failures %llu\nstalled %llu\n", all->failures, all->stalled);
}
