//! The threads that the core compares tools on.

use std::num::NonZero;
use std::sync::LazyLock;
use std::thread;

/// As much as a main thread has, so that a deep schema fares the same on any thread.
const STACK_BYTES: usize = 8 << 20;
/// Reading and reporting take most of the time that is left beyond this many.
const MOST_THREADS: usize = 8;

/// Counted once, as Linux answers from several files.
static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

/// Runs `job` on this thread and on each further core.
pub(crate) fn on_all_cores(job: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        for _ in 1..CORES.min(MOST_THREADS) {
            // A thread that cannot start leaves its share to the others.
            let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, job);
        }
        job();
    });
}
