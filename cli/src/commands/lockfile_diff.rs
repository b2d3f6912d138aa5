use std::path::PathBuf;

use sentinel_core::policy::Gate;

use super::flags::{CompatibilityFlag, ConfigFlag, FailOnFlag, FormatFlag};
use super::present;
use crate::context::Context;
use crate::error::{Error, Exit};
use crate::files;
use crate::operations::fetch::Caller;
use crate::operations::sources;
use crate::options::{DEFAULT_LOCKFILE, Options};
use crate::source::{Saved, Spec};

#[derive(clap::Args)]
#[command(after_help = "\
Without --fail-on, no finding fails.

Examples:
  sentinel lockfile-diff --old before.json --new sentinel-lock.json
  sentinel lockfile-diff --old git:origin/main --format markdown")]
pub(crate) struct Args {
    /// The old lockfile, or git:REF for the new one at that ref
    #[arg(short, long, value_name = "FILE", default_value = "sentinel-lock.old.json")]
    old: PathBuf,
    /// The new lockfile
    #[arg(short, long, value_name = "FILE", default_value = DEFAULT_LOCKFILE)]
    new: PathBuf,
    #[command(flatten)]
    gate: FailOnFlag,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    mode: CompatibilityFlag,
    #[command(flatten)]
    config: ConfigFlag,
    /// Only this server; may be repeated
    #[arg(short, long = "server", value_name = "NAME")]
    servers: Vec<String>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Exit, Error> {
    files::one_stdin_at_most([args.old.as_os_str(), args.new.as_os_str()])?;
    let (old, new) = (Saved::parse(args.old.as_os_str())?, Saved::parse(args.new.as_os_str())?);
    let options = Options {
        cwd: context.chosen_dir(),
        config: args.config.config,
        lockfile: matches!(new, Saved::File(_) if !new.is_stdin()).then_some(args.new),
        servers: args.servers,
        compatibility: args.mode.compatibility,
        fail_on: args.gate.fail_on,
        ..Options::default()
    };
    let project = present::open(options, context)?;
    let (old, new) = (Spec::Saved(old), Spec::Saved(new));
    let checked =
        sources::diff(&project, &old, &new, Gate::Review, None, Caller::Terminal(context))?;
    present::report(&checked, args.output.format, context)
}
