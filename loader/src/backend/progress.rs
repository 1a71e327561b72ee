//! Shows the progress of a long simulated launch on a terminal.
//!
//! It writes whole lines, since one that was redrawn would erase the program's own output.

use std::time::Duration;

use gpuc_sim::Progress;

const FIRST_LINE: Duration = Duration::from_secs(2);
/// The gap between lines doubles, up to this.
const MAX_GAP: Duration = Duration::from_secs(30);

pub fn reporter() -> impl FnMut(Progress) + Send {
    let (mut due, mut instructions) = (FIRST_LINE, 0);
    move |progress| {
        // Within a launch, the count rises by about a million from each report to the next.
        let millions = progress.warp_instructions >> 20;
        if millions <= std::mem::replace(&mut instructions, millions) {
            due = FIRST_LINE;
        }
        if progress.elapsed >= due {
            due = progress.elapsed + progress.elapsed.min(MAX_GAP);
            crate::say(format!(
                "simulating for {} s: {} of {} blocks done, {} million warp instructions",
                progress.elapsed.as_secs(),
                progress.blocks_done,
                progress.blocks,
                progress.warp_instructions / 1_000_000
            ));
        }
    }
}
