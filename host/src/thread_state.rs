//! The messages for what a thread reports about its own `errno` and other state.

use gpuc_proto::thread_state::Report;

/// What to say after the thread's name.
pub(crate) fn describe(report: Report) -> &'static str {
    match report {
        Report::AllClaimed => {
            "there is no room for its own errno and other state, because earlier threads have \
             ended in inline assembly and so have kept theirs; let them return instead"
        }
        Report::AllLeased => {
            "there is no room for its own errno and other state, because too many threads are \
             running; set GPUC_THREAD_STATE to the size of the grid"
        }
        Report::SameKey => {
            "it cannot have its own errno and other state, because a kernel beside it has the \
             same grid id; run the graphs that hold them one after the other"
        }
        Report::NoRecord => {
            "it has no errno or other state of its own, because its kernel was launched before \
             its module was attached"
        }
        Report::NoSeed => {
            "it has called rand without srand, and so has the seed 1; a seed belongs to one \
             thread of one launch, unless GPUC_THREAD_STATE keeps it"
        }
    }
}
