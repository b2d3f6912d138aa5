//! The sources that `diff` and `audit` take: a file, stdin, a URL, a command or a git ref.

pub(crate) mod git;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use sentinel_core::config::{Endpoint, ServerConfig};
use sentinel_core::source::Source;

use crate::context::Context;
use crate::error::{Error, ErrorKind};
use crate::files;
use crate::project::{self, Project};

/// What a URL or a command needs, where a configured server has it in the config.
#[derive(clap::Args)]
pub(crate) struct SourceFlags {
    /// A header for a URL source; ${VAR} is expanded; may be repeated
    #[arg(short = 'H', long, value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// A variable for a cmd: source; NAME alone passes yours on; may be repeated
    #[arg(long, value_name = "NAME[=VALUE]")]
    env: Vec<String>,
}

impl SourceFlags {
    pub(crate) fn warn_if_unused<'a>(
        &self,
        specs: impl Iterator<Item = &'a Spec> + Clone,
        context: &Context,
    ) {
        let mut endpoints = specs.filter_map(|spec| match spec {
            Spec::Live(server) => Some(&server.endpoint),
            Spec::Saved(_) => None,
        });
        if !self.header.is_empty()
            && !endpoints.clone().any(|it| matches!(it, Endpoint::Remote { .. }))
        {
            context.warn(
                "--header applies only to a URL source; a configured server takes \"headers\"",
            );
        }
        if !self.env.is_empty() && !endpoints.any(|it| matches!(it, Endpoint::Stdio { .. })) {
            context.warn("--env applies only to a cmd: source; a configured server takes \"env\"");
        }
    }
}

pub(crate) enum Spec {
    Saved(Saved),
    Live(Box<ServerConfig>),
}

/// A source that can be read without contacting a server.
pub(crate) enum Saved {
    /// A path as typed, or `-`.
    File(PathBuf),
    /// The lockfile at this ref.
    Git(String),
}

/// A source that has been read.
pub(crate) struct Loaded {
    pub source: Source,
    /// Its path as typed, when it is a file that a report can point into.
    pub file: Option<PathBuf>,
}

impl Spec {
    pub(crate) fn parse(typed: &OsStr, flags: &SourceFlags) -> Result<Self, Error> {
        let text = typed.to_str().unwrap_or_default();
        let live = |endpoint| Ok(Self::Live(Box::new(ServerConfig::new(endpoint))));
        match text.split_once(':').map(|(scheme, rest)| (scheme.to_ascii_lowercase(), rest)) {
            Some((scheme, line)) if scheme == "cmd" => live(command(line, flags)?),
            Some((scheme, _)) if scheme == "http" || scheme == "https" => live(Endpoint::Remote {
                url: text.to_owned(),
                transport: None,
                headers: headers(&flags.header)?,
                oauth: None,
            }),
            _ => Saved::parse(typed).map(Self::Saved),
        }
    }
}

fn command(line: &str, flags: &SourceFlags) -> Result<Endpoint, Error> {
    let example = r#"write it as cmd:"npx -y some-server@2""#;
    let wrong = |problem| Error::new(ErrorKind::Usage, problem).with_help(example);
    // On Windows a backslash separates folders, and escapes nothing.
    let line = if cfg!(windows) { line.replace('\\', r"\\") } else { line.to_owned() };
    let words =
        shell_words::split(&line).map_err(|_| wrong("a quote after `cmd:` is not closed"))?;
    let (command, args) = words.split_first().ok_or_else(|| wrong("`cmd:` needs a command"))?;
    let env = flags.env.iter().map(|entry| match entry.split_once('=') {
        Some((name, value)) => (name.to_owned(), value.to_owned()),
        None => (entry.clone(), format!("${{{entry}}}")),
    });
    Ok(Endpoint::Stdio {
        command: command.clone(),
        args: args.to_vec(),
        env: env.collect(),
        cwd: None,
        inherit_env: Default::default(),
    })
}

/// Parsed here and not by clap, whose error would repeat a value that may be a secret.
fn headers(typed: &[String]) -> Result<BTreeMap<String, String>, Error> {
    let pairs = typed.iter().map(|header| {
        let (name, value) = header.split_once([':', '=']).ok_or_else(|| {
            Error::new(ErrorKind::Usage, "a --header has no colon")
                .with_help("write it as --header 'Authorization: Bearer ${TOKEN}'")
        })?;
        Ok((name.trim().to_owned(), value.trim().to_owned()))
    });
    pairs.collect()
}

impl Saved {
    pub(crate) fn parse(typed: &OsStr) -> Result<Self, Error> {
        match typed.to_str().and_then(|text| text.strip_prefix("git:")) {
            Some("") => {
                Err(Error::new(ErrorKind::Usage, "`git:` needs a ref, as in git:origin/main"))
            }
            Some(reference) => Ok(Self::Git(reference.to_owned())),
            None => Ok(Self::File(typed.into())),
        }
    }

    pub(crate) fn is_stdin(&self) -> bool {
        matches!(self, Self::File(path) if files::is_stdin(path))
    }

    pub(crate) fn load(&self, project: &Project) -> Result<Loaded, Error> {
        let (mut source, origin, file) = match self {
            Self::File(typed) => {
                let (bytes, origin) = files::read_argument(typed, &project.path(typed))?;
                let file = (!self.is_stdin()).then(|| typed.clone());
                (parse(bytes, &origin)?, origin, file)
            }
            Self::Git(reference) => {
                let origin = format!("{} at {reference}", project.lockfile_name().display());
                let bytes = git::read_at(reference, &project.path(project.lockfile_name()))?;
                let bytes = bytes.ok_or_else(|| {
                    Error::new(ErrorKind::Lockfile, format!("git has no {origin}")).with_help(
                        "name a commit that has the lockfile, or its path with --lockfile",
                    )
                })?;
                (project::parse_lockfile(bytes, &origin)?, origin, None)
            }
        };
        source.warnings.iter_mut().for_each(|warning| *warning = format!("{origin}: {warning}"));
        Ok(Loaded { source, file })
    }
}

impl Loaded {
    pub(crate) fn lockfile(project: &Project) -> Result<Self, Error> {
        Ok(Self { source: project.lockfile()?, file: Some(project.lockfile_name().to_owned()) })
    }
}

pub(crate) fn read_file(path: &Path) -> Result<Source, Error> {
    parse(files::read(path)?, &path.display().to_string())
}

fn parse(bytes: Vec<u8>, origin: &str) -> Result<Source, Error> {
    Source::read(bytes).map_err(|cause| Error::unreadable(ErrorKind::Input, origin, &cause))
}
