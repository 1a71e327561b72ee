/* Makes clang accept thread-local variables and variable-length arrays for NVIDIA.
 *
 * Its NVPTXTargetInfo turns both off, and no flag turns them on. That constructor then asks LLVM for a data layout,
 * which is the first call after it that leaves clang's own library. The object is then the last large one that was
 * allocated. It holds a copy of the triple, and the flags follow that. If anything looks different, nothing is changed,
 * and clang goes on refusing those two features by name. */

typedef __SIZE_TYPE__ size_t;

void *dlsym(void *, const char *);
int memcmp(const void *, const void *, size_t);
#define RTLD_NEXT ((void *)-1)

#define NEW "_Znwm"
#define COMPUTE_DATA_LAYOUT "_ZNK4llvm6Triple17computeDataLayoutB5cxx11ENS_9StringRefE"

/* A TargetInfo is larger, and all else that its constructor allocates is smaller. */
enum { LARGE_BYTES = 384 };

/* libstdc++'s std::string. */
struct String {
    char *text;
    size_t length;
    char room[16];
};

struct StringRef {
    const char *text;
    size_t length;
};

struct Triple {
    struct String name;
    int parts[6];
};

/* These members of clang::TargetInfo. */
struct Members {
    struct Triple triple;
    char has_must_tail, is_big_endian, supports_tls, supports_vla, has_no_asm_variants;
};

static char *last_block;
static size_t last_bytes;
static int is_done;

void *allocate(size_t bytes) __asm__(NEW);
void *allocate(size_t bytes) {
    static void *(*next)(size_t);
    if (!next)
        next = dlsym(RTLD_NEXT, NEW);
    void *block = next(bytes);
    if (!is_done && bytes >= LARGE_BYTES)
        last_block = block, last_bytes = bytes;
    return block;
}

static int is_nvidia(const struct Triple *triple) {
    return triple->name.length > 5 && !memcmp(triple->name.text, "nvptx", 5);
}

static int is_target_of(const struct Members *members, const struct Triple *triple) {
    return members->triple.name.length == triple->name.length &&
           !memcmp(members->triple.parts, triple->parts, sizeof triple->parts) && members->has_must_tail == 1 &&
           !members->is_big_endian && !members->supports_tls && !members->supports_vla &&
           members->has_no_asm_variants == 1;
}

struct String compute_data_layout(const struct Triple *, struct StringRef) __asm__(COMPUTE_DATA_LAYOUT);
struct String compute_data_layout(const struct Triple *triple, struct StringRef abi) {
    if (!is_done && is_nvidia(triple)) {
        is_done = 1;
        for (size_t at = 0; at + sizeof(struct Members) <= last_bytes; at += _Alignof(struct Members)) {
            struct Members *members = (struct Members *)(last_block + at);
            if (is_target_of(members, triple))
                members->supports_tls = members->supports_vla = 1;
        }
    }
    __typeof__(compute_data_layout) *next = dlsym(RTLD_NEXT, COMPUTE_DATA_LAYOUT);
    /* A short string points into itself, so it must be built in its final place. */
    __attribute__((musttail)) return next(triple, abi);
}
