//! Work is counted in steps, never in time, so that every machine gives the same answer.

/// The steps ran out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exhausted;

/// The result of work that draws on a [`Budget`].
pub(super) type Metered<T> = Result<T, Exhausted>;

/// The steps that are left. A step is about one hash look-up, or eight bytes kept.
#[derive(Debug, Default)]
pub(super) struct Budget {
    left: usize,
}

impl Budget {
    pub(super) fn new(steps: usize) -> Self {
        Self { left: steps }
    }

    pub(super) fn left(&self) -> usize {
        self.left
    }

    pub(super) fn spend(&mut self, steps: usize) -> Metered<()> {
        let rest = self.left.checked_sub(steps);
        self.left = rest.unwrap_or(0);
        rest.map(drop).ok_or(Exhausted)
    }

    /// Runs `work` on at most `steps` of this budget; `None` if those did not suffice.
    pub(super) fn allow<T>(
        &mut self,
        steps: usize,
        work: impl FnOnce(&mut Budget) -> Metered<T>,
    ) -> Option<T> {
        let granted = steps.min(self.left);
        let mut share = Budget::new(granted);
        let result = work(&mut share);
        self.left -= granted - share.left;
        result.ok()
    }
}
