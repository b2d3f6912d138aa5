//! One spinner for each server that is being contacted. Only a terminal gets them.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use sentinel_core::text;

use crate::context::Context;

const TICK: Duration = Duration::from_millis(100);

/// The default shows nothing.
#[derive(Clone, Default)]
pub(crate) struct Progress(Option<(MultiProgress, ProgressStyle)>);

impl Progress {
    pub(crate) fn on_stderr(context: &Context) -> Self {
        if context.is_quiet() || !io::stderr().is_terminal() {
            return Self::default();
        }
        let template = match context.colours_stderr() {
            true => "{spinner:.cyan} {prefix:.bold} {elapsed:.dim} {wide_msg}",
            false => "{spinner} {prefix} {elapsed} {wide_msg}",
        };
        Self(ProgressStyle::with_template(template).ok().map(|style| (MultiProgress::new(), style)))
    }

    /// The server's spinner, which goes away when its last clone is dropped.
    pub(crate) fn start(&self, server: &str) -> Spinner {
        Spinner(self.0.as_ref().map(|(bars, style)| {
            let bar = bars.add(
                ProgressBar::no_length()
                    .with_style(style.clone())
                    .with_finish(ProgressFinish::AndClear),
            );
            bar.set_prefix(text::plain(server).into_owned());
            bar.enable_steady_tick(TICK);
            bar
        }))
    }
}

#[derive(Clone)]
pub(crate) struct Spinner(Option<ProgressBar>);

impl Spinner {
    pub(crate) fn say(&self, stage: &str) {
        if let Some(bar) = &self.0 {
            bar.set_message(text::plain(stage).into_owned());
        }
    }
}
