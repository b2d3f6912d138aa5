//! The program to start for a stdio server.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::Resolver;
use super::environment::Environment;
use crate::mcp::error::Failure;

pub(crate) struct Launch {
    pub executable: PathBuf,
    pub args: Vec<String>,
    pub env: Environment,
    pub cwd: PathBuf,
}

impl Resolver<'_> {
    pub(super) fn launch(
        &self,
        command: &str,
        args: &[String],
        env: Environment,
        cwd: Option<&str>,
    ) -> Result<Launch, Failure> {
        let command = self.expand(command)?;
        let args: Vec<String> = args.iter().map(|it| self.expand(it)).collect::<Result<_, _>>()?;
        self.secrets.add_arguments(&args);
        self.secrets.add_arguments(&command.split(' ').map(str::to_owned).collect::<Vec<_>>());
        let folder = self.options.base_dir.join(self.expand(cwd.unwrap_or("."))?);
        let cwd = std::path::absolute(&folder).ok().filter(|it| it.is_dir()).ok_or_else(|| {
            Failure::new(format!("could not start: there is no folder {}", folder.display()))
                .with_hint("Check the server's \"cwd\", which is relative to the config.")
        })?;
        // On Windows this also tries PATHEXT, which finds `npx.cmd`.
        let executable = which::which_in(&command, env.get(OsStr::new("PATH")), &cwd)
            .map_err(|_| not_found(&command, &cwd))?;
        Ok(Launch { executable: cwd.join(executable), args, env, cwd })
    }
}

fn not_found(command: &str, cwd: &Path) -> Failure {
    if cwd.join(command).is_file() {
        return Failure::new(format!("could not start: {command} is not an executable command"))
            .with_hint("Make it executable and write it as a path (./name), or put it in \"args\" and its interpreter in \"command\".");
    }
    let remedy = match command {
        "npx" | "npm" | "node" => "Install Node.js, or add its folder to PATH.".to_owned(),
        "uvx" | "uv" => "Install uv, or add its folder to PATH.".to_owned(),
        _ if command.contains(' ') => {
            "No shell is used: put the program in \"command\" and its arguments in \"args\".".into()
        }
        _ if command.contains(std::path::is_separator) => {
            format!("Check the path; a relative one starts from {}.", cwd.display())
        }
        _ => "Install it, add its folder to PATH, or give its full path.".to_owned(),
    };
    Failure::new(format!("could not start: command not found: {command}")).with_hint(remedy)
}
