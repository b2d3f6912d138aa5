//! The terminal UI. `keys` and finished `jobs` change the `state`, and `view` draws it.

mod activity;
mod jobs;
mod keys;
mod schema_diff;
mod screen;
mod server;
mod state;
#[cfg(test)]
mod tests;
mod view;

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::crossterm::event::Event;
use sentinel_core::policy::Gate;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use self::activity::Tone;
use self::jobs::{Done, Job};
use self::keys::Reaction;
use self::screen::Screen;
use self::server::Server;
use self::state::State;
use crate::error::{Error, ErrorKind, Exit};
use crate::operations::fetch;
use crate::project::Project;
use crate::runtime;

const SPINNER_FRAME: Duration = Duration::from_millis(100);

pub(crate) fn run(project: Project, colour: bool) -> Result<Exit, Error> {
    let state = initial_state(&project)?;
    let exit = runtime::interruptible(|cancel| async move {
        let starts = Arc::new(Semaphore::new(fetch::jobs(&project)));
        let mut dashboard =
            Dashboard { state, project: Arc::new(project), starts, jobs: JoinSet::new(), cancel };
        let exit = dashboard.show(colour).await;
        dashboard.cancel.cancel();
        dashboard.jobs.join_all().await;
        exit
    })?;
    exit.map_err(|cause| Error::new(ErrorKind::Io, format!("cannot use the terminal: {cause}")))
}

fn initial_state(project: &Project) -> Result<State, Error> {
    let configured = project.servers()?;
    let mut locked = jobs::locked_servers(project)?;
    let servers = configured.into_iter().map(|(name, _)| Server::new(name, locked.remove(name)));
    let threshold = project.policy.threshold(Gate::Check, None);
    let mut state =
        State::new(servers.collect(), project.lockfile_name().display().to_string(), threshold);
    project.warnings.iter().for_each(|warning| state.log(Tone::Warning, "", warning));
    Ok(state)
}

struct Dashboard {
    state: State,
    project: Arc<Project>,
    /// Limits how many servers are contacted at once.
    starts: Arc<Semaphore>,
    jobs: JoinSet<Done>,
    cancel: CancellationToken,
}

impl Dashboard {
    async fn show(&mut self, colour: bool) -> io::Result<Exit> {
        let (mut screen, opened) = (Screen::open(colour)?, Instant::now());
        self.start(keys::check_all(&self.state));
        loop {
            screen.draw(&mut self.state)?;
            let (mut event, mut done) = (None, None);
            tokio::select! {
                () = self.cancel.cancelled() => return Ok(Exit::Passed),
                next = screen.next_event() => event = Some(next?),
                Some(joined) = self.jobs.join_next() => done = Some(runtime::resume_panic(joined)),
                () = tokio::time::sleep(SPINNER_FRAME), if self.state.is_busy() => {}
            }
            self.state.now = opened.elapsed();
            done.into_iter().for_each(|done| self.state.finish(done));
            let Some(key) = event.as_ref().and_then(Event::as_key_press_event) else { continue };
            match keys::press(&mut self.state, key) {
                Reaction::Stay => {}
                Reaction::Start(jobs) => self.start(jobs),
                Reaction::Quit => return Ok(Exit::Passed),
                Reaction::Interrupt => return Ok(Exit::Signal(runtime::SIGINT)),
            }
        }
    }

    fn start(&mut self, jobs: Vec<Job>) {
        for job in jobs.into_iter().filter(|job| self.state.begin(job)) {
            self.jobs.spawn(job.run(
                self.project.clone(),
                self.starts.clone(),
                self.cancel.clone(),
            ));
        }
    }
}
