use sentinel_core::{Rule, report};

use crate::context::Context;
use crate::error::{Error, ErrorKind, Exit};
use crate::wording;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sentinel explain
  sentinel explain PARAM_RENAMED")]
pub(crate) struct Args {
    /// A rule's id, in any letter case
    rule: Option<String>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Exit, Error> {
    let colour = context.colours_stdout();
    let text = match args.rule {
        Some(id) => report::explain(find(&id)?, colour),
        None => report::list_rules(colour),
    };
    context.print(&text)?;
    Ok(Exit::Passed)
}

fn find(typed: &str) -> Result<Rule, Error> {
    let id = typed.trim().to_uppercase().replace('-', "_");
    Rule::from_id(&id).ok_or_else(|| {
        let ids: Vec<&str> = Rule::ALL.iter().map(|rule| rule.id()).collect();
        let help = match similar::get_close_matches(id.as_str(), &ids, 3, 0.6) {
            near if near.is_empty() => String::new(),
            near => format!("the nearest: {}. ", wording::list(near)),
        };
        Error::new(ErrorKind::Usage, format!("there is no rule named `{typed}`"))
            .with_help(format!("{help}`sentinel explain` lists them all"))
    })
}
