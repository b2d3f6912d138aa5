//! Spreads independent work over threads that the frontend lends, as the core starts none.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

/// Below this many items, starting threads costs about what it saves.
const FEWEST_WORTH_SHARING: usize = 6;

/// Calls a job on several threads at once, and returns when all have. The default has no threads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Workers(pub(crate) Option<fn(&(dyn Fn() + Sync))>);

impl Workers {
    /// The results are in the order of the items, whichever thread made them.
    pub(crate) fn map<T: Sync, R: Send>(
        self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let Some(on_all_threads) = self.0.filter(|_| items.len() >= FEWEST_WORTH_SHARING) else {
            return items.iter().map(work).collect();
        };
        let next = AtomicUsize::new(0);
        let results = Mutex::new(Vec::with_capacity(items.len()));
        let job = || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let done: Vec<_> =
                indices.map_while(|index| Some((index, work(items.get(index)?)))).collect();
            results.lock().unwrap_or_else(PoisonError::into_inner).extend(done);
        };
        on_all_threads(&job);
        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        assert_eq!(results.len(), items.len(), "the job must be run to its end");
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
