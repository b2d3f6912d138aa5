//! `init`, `discover` and `doctor`, run as a user runs them, in a scratch home folder.

mod clients;
mod discover;
#[cfg(unix)]
mod doctor;
mod init;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const CONFIG: &str = "sentinel.config.json";

struct Home {
    folder: TempDir,
    variables: Vec<(String, String)>,
}

struct Run {
    code: i32,
    stdout: String,
    /// Stdout and stderr.
    output: String,
}

impl Home {
    fn new() -> Self {
        let home = Self { folder: tempfile::tempdir().unwrap(), variables: Vec::new() };
        fs::create_dir_all(home.path(".git")).unwrap();
        home
    }

    /// A path in the project, or with `~/` in the home folder.
    fn path(&self, name: &str) -> PathBuf {
        match name.strip_prefix("~/") {
            Some(name) => self.folder.path().join(name),
            None => self.folder.path().join("project").join(name),
        }
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn set(&mut self, name: &str, value: impl ToString) {
        self.variables.push((name.into(), value.to_string()));
    }

    fn run(&self, arguments: &str) -> Run {
        let output = Command::new(env!("CARGO_BIN_EXE_sentinel"))
            .args(arguments.split(' '))
            .current_dir(self.path(""))
            .env_clear()
            .envs(std::env::vars().filter(|(name, _)| name == "PATH" || name == "SYSTEMROOT"))
            .envs([("HOME", self.folder.path()), ("USERPROFILE", self.folder.path())])
            .envs(self.variables.clone())
            .output()
            .unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let all = format!("{stdout}{}", String::from_utf8(output.stderr).unwrap());
        Run { code: output.status.code().unwrap(), stdout, output: all }
    }

    /// Imports everything, and returns the config's servers.
    fn import(&self) -> Value {
        let run = self.run("discover --write --all");
        assert_eq!(run.code, 0, "{}", run.output);
        sentinel_core::json::parse(&fs::read(self.path(CONFIG)).expect(&run.output)).unwrap()["servers"].take()
    }
}

impl Run {
    #[track_caller]
    fn assert_says(&self, parts: &[&str]) -> &Self {
        for part in parts {
            assert!(self.output.contains(part), "no {part:?} in:\n{}", self.output);
        }
        self
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.output)
    }
}
