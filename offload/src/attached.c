/* What gpuc-cc's linker and start-up kernels would provide. */
#include <gpuc/detail/wire.h>

extern unsigned long __gpuc_heap[];
_Noreturn void __gpuc_no_server_is_attached(void);

/* Every use of the heap passes here. */
void __gpuc_require_heap(void) {
    if (__gpuc_heap[__GPUC_HEAP_SEGMENTS / sizeof *__gpuc_heap] == 0)
        __gpuc_no_server_is_attached();
}

/* The device's `exit` runs no destructors: they belong to the host's runtime. */
void __gpuc_call_destructors(void) {}
