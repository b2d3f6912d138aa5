use std::io::{self, IsTerminal};

use super::flags::{CompatibilityFlag, ProjectFlags};
use super::present;
use crate::context::Context;
use crate::dashboard;
use crate::error::{Error, ErrorKind, Exit};
use crate::options::Options;

#[derive(clap::Args)]
#[command(after_help = "\
Press ? in the dashboard for its keys.

Examples:
  sentinel dashboard
  sentinel db -s github")]
pub(crate) struct Args {
    /// Allow recording a server that had tools and now lists none
    #[arg(long)]
    allow_empty: bool,
    #[command(flatten)]
    mode: CompatibilityFlag,
    #[command(flatten)]
    project: ProjectFlags,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Exit, Error> {
    if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
        return Err(Error::new(ErrorKind::Usage, "the dashboard needs a terminal")
            .with_help("in a script or a pipe, use `sentinel check` or `sentinel watch`"));
    }
    let (allow_empty, compatibility) = (args.allow_empty, args.mode.compatibility);
    let options = Options { allow_empty, compatibility, ..args.project.options(context) };
    dashboard::run(present::open(options, context)?, context.colours_stdout())
}
