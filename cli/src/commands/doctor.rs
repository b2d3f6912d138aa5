use super::flags::ProjectFlags;
use crate::context::Context;
use crate::doctor;
use crate::error::{Error, Exit};

#[derive(clap::Args)]
#[command(after_help = "\
It exits 1 when a check fails. A warning does not fail it.

Examples:
  sentinel doctor
  sentinel doctor --offline
  sentinel doctor -s github --json")]
pub(crate) struct Args {
    /// Start and contact no server
    #[arg(long)]
    offline: bool,
    /// Print the checks as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: ProjectFlags,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Exit, Error> {
    let checkup = doctor::examine(args.project.options(context), args.offline, context)?;
    if args.json {
        context.print_json(&checkup.to_json())?;
    } else {
        context.print(&checkup.to_text(context.colours_stdout(), context.is_quiet()))?;
    }
    Ok(if checkup.has_passed() { Exit::Passed } else { Exit::Failed })
}
