use sentinel_core::text::counted;

use super::choice;
use super::flags::ConfigFlag;
use crate::context::Context;
use crate::discover::{Found, Machine, config_file, discover, workflow};
use crate::error::{Error, Exit};
use crate::wording;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sentinel discover                 List them, with where each came from
  sentinel discover --write         Choose which to add to the config
  sentinel discover --write --all   Add them all")]
pub(crate) struct Args {
    /// Add the servers to the config, keeping all that is in it
    #[arg(short, long)]
    write: bool,
    /// With --write, add every server without asking
    #[arg(long)]
    all: bool,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    config: ConfigFlag,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Exit, Error> {
    let path = context.path(args.config.path());
    let config = config_file::read(&path).or_else(|error| {
        if args.write {
            return Err(error);
        }
        context.warn(error.message());
        Ok(Default::default())
    })?;
    let machine = Machine::this_one(context.dir());
    let discovery = discover(&machine, &config);
    discovery.warnings.iter().for_each(|warning| context.warn(warning));
    if args.json {
        context.print_json(&discovery.to_json())?;
    } else {
        context.print(&discovery.to_text(context.colours_stdout()))?;
    }

    let offered = discovery.new_servers();
    if args.write {
        let asks = context.is_interactive() && !args.all && !args.json;
        let chosen = if asks { choice::choose(&offered, context)? } else { offered };
        write(&chosen, &args.config, &machine, context)?;
    } else if !offered.is_empty() && !args.json {
        context.note("`sentinel discover --write` adds them to the config");
    }
    Ok(Exit::Passed)
}

fn write(
    chosen: &[&Found],
    config: &ConfigFlag,
    machine: &Machine,
    context: &Context,
) -> Result<(), Error> {
    if chosen.is_empty() {
        context.note("nothing to add, so nothing was written");
        return Ok(());
    }
    let path = config.path();
    config_file::add(&context.path(&path), chosen, machine)?;
    context.status("Added", &format!("{} to {}", counted(chosen.len(), "server"), path.display()));
    choice::tell_variables(chosen, context);
    let unpassed = workflow::unpassed_variables(machine, chosen);
    if !unpassed.is_empty() {
        context.note(&format!("add {} under `env` in {}", wording::list(unpassed), workflow::PATH));
    }
    context.note("next, `sentinel doctor` tries them and `sentinel snapshot` locks them");
    Ok(())
}
