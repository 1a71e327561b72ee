//! The functions that the headers declare and the library cannot have, each with the reason.

const REASONS: [(&str, &str); 4] = [
    (
        "pthread_create thrd_create",
        "a GPU cannot start a thread while a kernel runs; every thread of the launch runs `main`, \
         so choose their number with gpu-loader --threads",
    ),
    (
        "pthread_exit thrd_exit",
        "a thread cannot end apart from the other lanes of its wave; return from `main`",
    ),
    (
        "pthread_cond_wait pthread_cond_timedwait cnd_wait cnd_timedwait",
        "a thread that waits for a signal can stop the very lanes of its wave that would send it; \
         use a block barrier",
    ),
    (
        "fork vfork execl execle execlp execv execve execvp popen pclose posix_spawn posix_spawnp \
         wait waitpid",
        "a GPU cannot start a process, or become another; `system` runs a command on the host",
    ),
];

/// Why no function has this name, if that is by design.
pub fn reason(name: &str) -> Option<&'static str> {
    let mut reasons = REASONS.into_iter();
    let found = reasons.find(|(names, _)| names.split_whitespace().any(|it| it == name));
    found.map(|(_, reason)| reason)
}
