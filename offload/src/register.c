/* The host object around one part's PTX, with what nvcc -dc would put there. The build defines ID and writes fatbin. */
#define JOIN(a, b) a##b
#define NAMED(prefix, id) JOIN(prefix, id)
#define QUOTE(id) #id
#define TEXT(id) QUOTE(id)
#define IN_SECTION(name) __attribute__((used, aligned(8), section(name)))

/* Each shared library has a copy of its own. */
#pragma GCC visibility push(hidden)

static const unsigned char fatbin[] IN_SECTION("__nv_relfatbin") = {
#embed "fatbin"
};

static const char id[] IN_SECTION("__nv_module_id") = TEXT(ID);

/* __fatBinC_Wrapper_t, from CUDA's fatbinary_section.h. */
const struct {
    int magic, version;
    const void *data, *unused;
} NAMED(__fatbinwrap, ID) IN_SECTION(".nvFatBinSegment") = {0x466243b1, 1, fatbin, 0};

/* The device link defines it, and registers the linked code once every part has called. */
void NAMED(__cudaRegisterLinkedBinary, ID)(void (*)(void *), const void *, const void *, void (*)(void *));

static void ignore(void *) {}

__attribute__((constructor)) static void register_part(void) {
    NAMED(__cudaRegisterLinkedBinary, ID)(ignore, &NAMED(__fatbinwrap, ID), id, ignore);
}
