use sentinel_core::policy::Gate;

use super::flags::{CompatibilityFlag, FailOnFlag, FormatFlag, ProjectFlags};
use super::present;
use crate::context::Context;
use crate::error::{Error, Exit};
use crate::operations::compare;
use crate::operations::fetch::Caller;
use crate::options::Options;

#[derive(clap::Args)]
#[command(after_help = "\
Without --fail-on, the threshold is the config's failOn, else MAJOR.

Examples:
  sentinel check
  sentinel check -s github --fail-on minor
  sentinel check --format sarif > sentinel.sarif")]
pub(crate) struct Args {
    #[command(flatten)]
    gate: FailOnFlag,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    mode: CompatibilityFlag,
    #[command(flatten)]
    project: ProjectFlags,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Exit, Error> {
    let (fail_on, compatibility) = (args.gate.fail_on, args.mode.compatibility);
    let project = present::open(
        Options { fail_on, compatibility, ..args.project.options(context) },
        context,
    )?;
    let checked = compare::check(&project, Gate::Check, None, Caller::Terminal(context))?;
    present::report(&checked, args.output.format, context)
}
