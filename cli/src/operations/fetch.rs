//! Asking servers for their contracts, several at once.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use sentinel_core::config::{Endpoint, ServerConfig};
use sentinel_core::contract::Contract;
use tokio_util::sync::CancellationToken;

use crate::context::Context;
use crate::error::Error;
use crate::mcp::{self, FetchOptions};
use crate::progress::Progress;
use crate::project::Project;
use crate::{runtime, source, wording};

/// Servers spend their start waiting, so this need not follow the number of cores.
const DEFAULT_JOBS: usize = 16;

/// What a server serves.
#[derive(Clone)]
pub(crate) struct Live {
    pub contract: Contract,
    pub warnings: Vec<String>,
}

/// A whole contract, or why there is none.
pub(crate) type Answer = Result<Live, String>;

/// One server, and all that is needed to ask it.
#[derive(Clone)]
pub(crate) struct Target {
    pub name: String,
    pub server: ServerConfig,
    pub options: FetchOptions,
    /// Whether a saved listing that lacks its last page will do, with a warning.
    pub takes_partial: bool,
}

impl Target {
    /// Opening with the era of `locked` keeps a server that speaks both from seeming to change.
    pub(crate) fn new(
        project: &Project,
        name: &str,
        server: &ServerConfig,
        locked: Option<&Contract>,
    ) -> Self {
        let starts_where_we_are = matches!(server.endpoint, Endpoint::Stdio { cwd: None, .. });
        let options = FetchOptions {
            base_dir: if starts_where_we_are { project.dir() } else { project.config_dir() },
            timeout: project.options.timeout,
            locked_era: locked.and_then(Contract::era),
            variables: project.variables(),
            ..FetchOptions::default()
        };
        Self { name: name.to_owned(), server: server.clone(), options, takes_partial: false }
    }

    pub(crate) async fn fetch(mut self, cancel: CancellationToken, progress: &Progress) -> Answer {
        if let Endpoint::File(written) = &self.server.endpoint {
            let (path, written) = (self.locate(written)?, written.clone());
            let reading = runtime::blocking(move || {
                self.read_saved(&path).map_err(|it| self.options.variables.conceal(&written, it))
            });
            return cancel.run_until_cancelled(reading).await.unwrap_or(Err("interrupted".into()));
        }
        let spinner = progress.start(&self.name);
        self.options.cancel = cancel;
        self.options.progress = Some(Arc::new(move |stage| spinner.say(&stage.to_string())));
        let fetched = mcp::fetch(&self.name, &self.server, &self.options).await;
        fetched.map(Live::from).map_err(|error| error.to_string())
    }

    /// A `file` server. When the file is a lockfile, its entry of the same name or its only one.
    fn read_saved(&self, path: &Path) -> Answer {
        let mut source = source::read_file(path).map_err(|error| error.to_string())?;
        let (name, path) = (&self.name, path.display());
        if source.is_partial && !self.takes_partial {
            return Err(format!(
                "{path} is not a whole listing, as its last page still has a nextCursor; \
                 save every page in it, or remove the nextCursor if there is no other"
            ));
        }
        let names = wording::list(source.servers.keys());
        let contract = match source.servers.len() {
            1 => source.servers.pop_first().map(|(_, contract)| contract),
            _ => source.servers.remove(name),
        };
        let absent = || format!("{path} has no server named `{name}`; it has {names}");
        Ok(Live { contract: contract.ok_or_else(absent)?, warnings: source.warnings })
    }

    /// Where a path in the server's config really is.
    pub(crate) fn locate(&self, path: &str) -> Result<PathBuf, String> {
        Ok(self.options.base_dir.join(self.options.variables.expand(path)?))
    }
}

impl From<mcp::Fetched> for Live {
    fn from(fetched: mcp::Fetched) -> Self {
        Self { contract: fetched.contract, warnings: fetched.warnings }
    }
}

pub(crate) fn jobs(project: &Project) -> usize {
    let most = tokio::sync::Semaphore::MAX_PERMITS;
    project.options.jobs.map_or(DEFAULT_JOBS, NonZeroUsize::get).min(most)
}

/// Who waits for the servers, and so what may stop them.
#[derive(Clone, Copy)]
pub(crate) enum Caller<'a> {
    /// Shows progress, and stops at Ctrl-C.
    Terminal(&'a Context),
    /// Shows nothing, and leaves signals to the program.
    Program(&'a CancellationToken),
}

impl Caller<'_> {
    /// Every target's answer. One that fails does not stop the others.
    pub(crate) fn fetch_all(
        self,
        project: &Project,
        targets: Vec<Target>,
    ) -> Result<BTreeMap<String, Answer>, Error> {
        let jobs = jobs(project);
        match self {
            Self::Terminal(context) => {
                let progress = Progress::on_stderr(context);
                runtime::interruptible(|cancel| fetch_all(targets, jobs, cancel, progress))
            }
            Self::Program(cancel) => {
                let answers = runtime::block_on(fetch_all(
                    targets,
                    jobs,
                    cancel.clone(),
                    Progress::default(),
                ))?;
                if cancel.is_cancelled() {
                    Err(Error::interrupted(runtime::SIGINT))
                } else {
                    Ok(answers)
                }
            }
        }
    }
}

async fn fetch_all(
    targets: Vec<Target>,
    jobs: usize,
    cancel: CancellationToken,
    progress: Progress,
) -> BTreeMap<String, Answer> {
    let waiting = stream::iter(targets).take_until(cancel.cancelled());
    let tasks = waiting.map(|target| {
        let (cancel, progress) = (cancel.clone(), progress.clone());
        runtime::spawn(async move { (target.name.clone(), target.fetch(cancel, &progress).await) })
    });
    tasks.buffer_unordered(jobs).collect().await
}
