//! `sentinel login` and `sentinel logout`.

use url::Url;

use super::flags::ConfigFlag;
use super::present;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Exit};
use crate::operations::fetch::Target;
use crate::options::Options;
use crate::{mcp, runtime};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sentinel login jira\n  sentinel login jira --no-browser")]
pub(crate) struct Args {
    #[command(flatten)]
    server: NamedServer,
    /// Only print the address of the login page
    #[arg(long)]
    no_browser: bool,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  sentinel logout jira")]
pub(crate) struct LogoutArgs {
    #[command(flatten)]
    server: NamedServer,
}

#[derive(clap::Args)]
struct NamedServer {
    /// The server's name in the config
    server: String,
    #[command(flatten)]
    config: ConfigFlag,
}

impl NamedServer {
    fn target(self, context: &Context) -> Result<Target, Error> {
        let options = Options {
            cwd: context.chosen_dir(),
            config: self.config.config,
            servers: vec![self.server],
            ..Options::default()
        };
        let project = present::open(options, context)?;
        let (name, server) = project.servers()?[0];
        Ok(Target::new(&project, name, server, None))
    }
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Exit, Error> {
    let Target { name, server, options, .. } = args.server.target(context)?;
    if is_ci() && !args.no_browser {
        let message = "a login needs a person, and no browser is opened in CI";
        return Err(Error::new(ErrorKind::Usage, message).with_help(
            "give the server \"headers\" with a ${TOKEN}, or client credentials under \"oauth\"",
        ));
    }
    let present = |page: &Url| {
        context.note(&format!("approve the login to {name} on this page:"));
        let _ = context.print(&format!("{page}\n"));
        if !args.no_browser {
            // A browser in the terminal returns only when it is closed.
            let page = page.to_string();
            std::thread::spawn(move || webbrowser::open(&page));
        }
    };
    let login = runtime::interruptible(|cancel| async {
        mcp::login(&name, &server, &mcp::FetchOptions { cancel, ..options }, present).await
    })?;
    let path = login.map_err(|cause| failed(&name, &cause))?;
    context.status("Logged in", &format!("to {name}; the token is in {}", path.display()));
    Ok(Exit::Passed)
}

pub(crate) fn logout(args: LogoutArgs, context: &Context) -> Result<Exit, Error> {
    let Target { name, server, options, .. } = args.server.target(context)?;
    if mcp::logout(&server, &options).map_err(|cause| failed(&name, &cause))? {
        context.status("Logged out", &format!("of {name}"));
    } else {
        context.note(&format!("there is no saved login for {name}"));
    }
    Ok(Exit::Passed)
}

fn failed(name: &str, cause: &mcp::FetchError) -> Error {
    Error::new(ErrorKind::Server, format!("{name}: {cause}"))
}

/// Azure Pipelines and Jenkins do not set `CI`.
fn is_ci() -> bool {
    let is_set = |name| std::env::var(name).is_ok_and(|it| !matches!(&*it, "" | "0" | "false"));
    ["CI", "GITHUB_ACTIONS", "TF_BUILD", "JENKINS_URL"].into_iter().any(is_set)
}
