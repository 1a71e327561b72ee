//! The names of symbols that the library, the linker and the host must agree on.
//!
//! The library's build fails if its own symbols differ from the lists here.

use crate::thread_state::TABLES;

/// A `u32` in every program: the [`VERSION`](crate::VERSION) that it was built with.
pub const PROTOCOL: &str = "__gpuc_protocol";
/// A [`MailboxDescriptor`](crate::ring::MailboxDescriptor), in programs that call the host.
pub const MAILBOX: &str = "__gpuc_mailbox";
/// A `u64` in programs that move file data or make answered host calls: the address of the staging areas.
pub const STAGING: &str = "__gpuc_staging";
/// A `u64` in programs that read a clock: the steady counter's ticks in a second.
pub const CLOCK_RATE: &str = "__gpuc_clock_rate";
/// A `u32` in offload programs that use files: a number that differs each time they are attached.
pub const ATTACHMENT: &str = "__gpuc_attachment";
/// A [`Pool`](crate::thread_state::Pool), in offload programs that use per-thread state.
pub const THREAD_POOL: &str = "__gpuc_thread_pool";
/// A `u32` in programs that nvcc or NVRTC has built: whether they link the part of the library
/// that can read per-thread state. Their threads lease the records of the pool.
pub const LIBC_IS_LINKED: &str = "__gpuc_libc_is_linked";
/// A [`LocalTable`](crate::thread_state::LocalTable), which `gpuc-cc` adds to programs that have
/// thread-local variables.
pub const LOCAL_TABLE: &str = "__gpuc_local_table";

/// Every variable that the host looks up.
pub fn variables() -> impl Iterator<Item = &'static str> {
    let single = [
        PROTOCOL,
        MAILBOX,
        STAGING,
        CLOCK_RATE,
        ATTACHMENT,
        THREAD_POOL,
        LIBC_IS_LINKED,
        LOCAL_TABLE,
        crate::heap::SYMBOL,
    ];
    single.into_iter().chain(TABLES.map(|(name, _)| name))
}

/// What starts the name of each of the library's internal exports.
pub const PREFIX: &str = "__gpuc_";
/// What starts the names that only test images have.
pub const TEST_PREFIX: &str = "__gpuc_test";
/// With a feature's name after it, a function that a program reaches if it uses the feature.
pub const MARK: &str = "__gpuc_mark_";
/// With a feature's name after it, a function that returns whether the program reaches its [`MARK`].
pub const USES: &str = "__gpuc_uses_";

/// Defines some names, and the list of them.
macro_rules! names {
    ($(#[$list_doc:meta])* $list:ident { $($(#[$doc:meta])* $name:ident = $text:literal;)* }) => {
        $(#[$list_doc])*
        pub const $list: &[&str] = &[$($name),*];
        $($(#[$doc])* pub const $name: &str = $text;)*
    };
}

names! {
    /// The library's functions that the host or the linker looks up.
    DEFINED_BY_LIBRARY {
        /// The kernel that runs constructors, on one thread. All three kernels take the same
        /// parameters: `int argc, char **argv, char **envp, unsigned *status`.
        INIT_KERNEL = "__gpuc_init";
        /// The kernel that runs `main` on every thread, and ORs the results into `*status`.
        MAIN_KERNEL = "__gpuc_start";
        /// The kernel that runs `atexit` handlers and destructors, on one thread.
        FINI_KERNEL = "__gpuc_fini";

        /// It takes a format. The linker replaces each call by the [`Shape`](crate::shape::Shape).
        FORMAT_SHAPE = "__gpuc_format_shape";
        /// It takes each format of `scanf`. The linker removes the calls.
        SCAN_FORMAT = "__gpuc_note_scan_format";
        /// The linker replaces each call by all formats' [`Conversions`](crate::format::Conversions).
        CONVERSIONS = "__gpuc_conversions";
        MARK_HEAP = "__gpuc_mark_heap";
        USES_ERRNO = "__gpuc_uses_errno";
        /// It computes what `printf` returns, and has no other effect.
        PRINTF_LENGTH = "__gpuc_printf_length";

        // What a long `memcpy`, `memmove` or `memset` calls.
        COPY = "__gpuc_copy";
        MOVE = "__gpuc_move";
        FILL = "__gpuc_fill";

        // What replaces math that a back end lacks. The forms for `float` have an `f` after these.
        SINCOS = "__gpuc_sincos";
        TO_I128 = "__gpuc_to_i128";
        TO_U128 = "__gpuc_to_u128";
        FROM_I128 = "__gpuc_from_i128";
        FROM_U128 = "__gpuc_from_u128";
        /// `lgamma`, for a program that uses [`SIGNGAM`]. This one has a form with `l` too.
        LGAMMA_WITH_SIGN = "__gpuc_lgamma_with_sign";
        /// A thread-local variable.
        SIGNGAM = "signgam";
        /// It makes a signalling NaN quiet.
        QUIET = "__gpuc_quiet";

        // What the guard of a function's static variable calls.
        GUARD_GROUP = "__gpuc_guard_group";
        GUARD_TRY = "__gpuc_guard_try";
        GUARD_WAIT = "__gpuc_guard_wait";

        // What takes and gives back a lock, and what makes lanes take turns at that.
        MARK_LOCKS = "__gpuc_mark_locks";
        LOCK = "__gpuc_lock_mutex";
        UNLOCK = "__gpuc_unlock_mutex";
        ONCE_BEGIN = "__gpuc_once_begin";
        ONCE_END = "__gpuc_once_end";
        TAKE_TURN = "__gpuc_take_turn";
        CHECK_MEETING = "__gpuc_check_meeting";
        STATIC_BEGINS = "__gpuc_static_begins";
        STATIC_ENDS = "__gpuc_static_ends";

        // What a program's own kernels call, to claim and to release a thread's state.
        THREAD_STARTS = "__gpuc_thread_starts";
        THREAD_ENDS = "__gpuc_thread_ends";
        /// Every use of that state calls this.
        THREAD_RECORD = "__gpuc_thread_record";

        /// It gives the calling thread's block of thread-local variables.
        LOCALS_FIND = "__gpuc_locals_find";
        /// The linker replaces each call by one of [`LOCALS_FILL`], or removes it.
        LOCALS_START = "__gpuc_locals_start";
        LOCALS_FILL = "__gpuc_locals_fill";

        // What a function calls for its variable-length arrays and `alloca`.
        ARENA_OPEN = "__gpuc_arena_open";
        ARENA_ALLOCATE = "__gpuc_arena_allocate";
        ARENA_MARK = "__gpuc_arena_mark";
        ARENA_RELEASE = "__gpuc_arena_release";

        /// What `longjmp` ends with. Its own body runs only if no caller takes the jump.
        UNWIND = "__gpuc_unwind";

        /// On AMD, what a function calls if its callees might not fit on the stack.
        STACK_OVERFLOW = "__gpuc_stack_overflow";

        /// What a failed check of `-fsanitize=undefined` calls.
        CHECK_FAILED = "__gpuc_check_failed";

        /// Under clang's linker, what each `FILE` pointer that a function is given passes through.
        OWN_STREAM = "__gpuc_own_stream";

        /// What every declaration of a test calls.
        TEST_OPEN = "__gpuc_test_open";
        /// What `RUN_ALL_TESTS` calls.
        TEST_PAUSE = "__gpuc_test_pause";
        /// What `InitGoogleTest` calls.
        TEST_TAKE_FLAGS = "__gpuc_test_take_flags";
        MARK_OWN_ARGUMENTS = "__gpuc_mark_own_arguments";
    }
}

names! {
    /// The functions that the library's start-up kernels call, and that the linker writes.
    DEFINED_BY_LINKER {
        CALL_CONSTRUCTORS = "__gpuc_call_constructors";
        CALL_MAIN = "__gpuc_call_main";
        CALL_DESTRUCTORS = "__gpuc_call_destructors";
    }
}

/// The size and the alignment of the variable that a function gives to [`ARENA_OPEN`].
pub const ARENA_LAYOUT: (usize, usize) = (272, 16);

/// What [`MARK_HEAP`] is called under other linkers, where it checks that there is a heap.
pub const REQUIRE_HEAP: &str = "__gpuc_require_heap";
/// What C's `vprintf` is called under clang's linker, where CUDA has another function of that name.
pub const VPRINTF: &str = "__gpuc_vprintf";
/// What starts the name of each function with which the `gpuc-test` crate declares a test.
pub const RUST_TEST: &str = "__gpuc_declare ";

// Nothing defines these, and the linker explains any use of them.
/// What a `<<<...>>>` becomes a call of. `gpuc/cuda/prelude.h` declares it.
pub const LAUNCH: &str = "__gpuc_kernel_launch";
/// What replaces a kernel wherever device code calls it or takes its address.
pub const USE_OF_KERNEL: &str = "__gpuc_use_of_kernel";
