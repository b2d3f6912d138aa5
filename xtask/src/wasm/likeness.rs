//! Orders byte strings so that each repeats as much as it can of those just before it.

use std::collections::{HashMap, VecDeque};

const WINDOW_BYTES: usize = 30_000;
const RUN_BYTES: usize = 8;
/// A run that more strings hold is in the window whatever the order.
const MOST_HOLDERS: usize = 200;
/// Added to a string's length, so that a tiny one does not win by a single shared run.
const HANDICAP_BYTES: usize = 1000;

/// The strings' positions. Each next one is that which has most in common with the window.
pub(super) fn order(strings: &[&[u8]]) -> Vec<usize> {
    let mut window = Window::over(strings);
    let mut left: Vec<usize> = (0..strings.len()).collect();
    let mut order = Vec::new();
    while let Some(best) = (0..left.len()).max_by_key(|&slot| window.likeness(left[slot])) {
        let next = left.remove(best);
        window.push(next);
        order.push(next);
    }
    order
}

/// A short stretch of bytes that several strings hold.
struct Run {
    holders: Vec<usize>,
    times_in_window: usize,
}

struct Window<'a> {
    strings: &'a [&'a [u8]],
    members: VecDeque<usize>,
    bytes: usize,
    runs: Vec<Run>,
    runs_of: Vec<Vec<usize>>,
    /// For each string, the weight of its runs that are in the window.
    shared: Vec<usize>,
}

impl<'a> Window<'a> {
    fn over(strings: &'a [&'a [u8]]) -> Self {
        let mut holders = HashMap::<&[u8], Vec<usize>>::new();
        for (index, string) in strings.iter().enumerate() {
            for run in string.windows(RUN_BYTES) {
                let holders = holders.entry(run).or_default();
                if holders.last() != Some(&index) {
                    holders.push(index);
                }
            }
        }
        let runs: Vec<Run> = (holders.into_values())
            .filter(|holders| (2..=MOST_HOLDERS).contains(&holders.len()))
            .map(|holders| Run { holders, times_in_window: 0 })
            .collect();
        let mut runs_of = vec![Vec::new(); strings.len()];
        for (index, run) in runs.iter().enumerate() {
            run.holders.iter().for_each(|&holder| runs_of[holder].push(index));
        }
        let shared = vec![0; strings.len()];
        Self { strings, members: VecDeque::new(), bytes: 0, runs, runs_of, shared }
    }

    fn likeness(&self, string: usize) -> usize {
        self.shared[string] / (self.strings[string].len() + HANDICAP_BYTES)
    }

    fn push(&mut self, string: usize) {
        self.members.push_back(string);
        self.count(string, usize::saturating_add);
        while self.bytes > WINDOW_BYTES
            && self.members.len() > 1
            && let Some(oldest) = self.members.pop_front()
        {
            self.count(oldest, usize::saturating_sub);
        }
    }

    /// Counts a string into the window or out of it.
    fn count(&mut self, string: usize, apply: fn(usize, usize) -> usize) {
        self.bytes = apply(self.bytes, self.strings[string].len());
        for &index in &self.runs_of[string] {
            let Run { holders, times_in_window } = &mut self.runs[index];
            let was_absent = *times_in_window == 0;
            *times_in_window = apply(*times_in_window, 1);
            if was_absent || *times_in_window == 0 {
                // The rarer a run, the fewer other chances it has to be repeated.
                let weight = (1 << 20) / holders.len();
                holders
                    .iter()
                    .for_each(|&holder| self.shared[holder] = apply(self.shared[holder], weight));
            }
        }
    }
}
