use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::context::Context;
use crate::error::{Error, Exit};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sentinel completions bash > ~/.local/share/bash-completion/completions/sentinel
  sentinel completions fish > ~/.config/fish/completions/sentinel.fish")]
pub(crate) struct Args {
    /// The shell to complete in
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Exit, Error> {
    // Into a buffer first, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "sentinel", &mut script);
    context.print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Passed)
}
