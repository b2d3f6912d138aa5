use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub(crate) const LOCKFILE: &str = "sentinel-lock.json";
pub(crate) const CONFIG: &str = "sentinel.config.json";
pub(crate) const SENTINEL: &str = env!("CARGO_BIN_EXE_sentinel");

/// A tool with one required string parameter.
pub(crate) fn tool(name: &str, parameter: &str) -> Value {
    json!({
        "name": name,
        "description": format!("Look up the {name}."),
        "inputSchema": {
            "type": "object",
            "properties": { parameter: { "type": "string", "description": "Where to look" } },
            "required": [parameter],
        },
    })
}

pub(crate) fn before() -> Value {
    json!({ "tools": [tool("forecast", "location"), tool("alerts", "country")] })
}

/// One MAJOR change from [`before`].
pub(crate) fn renamed() -> Value {
    json!({ "tools": [tool("forecast", "city"), tool("alerts", "country")] })
}

/// One PATCH change from [`before`].
pub(crate) fn grown() -> Value {
    json!({ "tools": [tool("forecast", "location"), tool("alerts", "country"), tool("tides", "port")] })
}

/// A scratch folder to run in.
pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("server.py", include_str!("server.py"));
        folder
    }

    /// Each server is the saved list `NAME.json`, holding [`before`].
    pub(crate) fn with_saved(names: &[&str]) -> Self {
        Self::with(names, |name| json!({ "file": format!("{name}.json") }))
    }

    /// Each server is a process that serves `NAME.json`, holding [`before`].
    pub(crate) fn with_live(names: &[&str]) -> Self {
        Self::with(names, |name| json!({ "command": "python3", "args": ["server.py", name] }))
    }

    fn with(names: &[&str], server: impl Fn(&str) -> Value) -> Self {
        let folder = Self::new();
        names.iter().for_each(|name| folder.write(&format!("{name}.json"), before()));
        let servers: serde_json::Map<_, _> =
            names.iter().map(|it| (it.to_string(), server(it))).collect();
        folder.write(CONFIG, json!({ "servers": servers }));
        folder
    }

    pub(crate) fn locked(self) -> Self {
        self.run("snapshot").exits(0);
        self
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    /// Atomic, since a running `watch` may look at any moment.
    pub(crate) fn write(&self, name: &str, content: impl ToString) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(self.path(".writing"), content.to_string()).unwrap();
        fs::rename(self.path(".writing"), path).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub(crate) fn configure(&self, edit: impl FnOnce(&mut Value)) {
        let mut config = self.json(CONFIG);
        edit(&mut config);
        self.write(CONFIG, config);
    }

    pub(crate) fn locked_servers(&self, lockfile: &str) -> Vec<String> {
        self.json(lockfile)["servers"].as_object().unwrap().keys().cloned().collect()
    }

    pub(crate) fn git(&self, line: &str) {
        let identity = [
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false",
        ];
        let mut git = Command::new("git");
        Run::from(
            git.current_dir(self.root()).args(identity).args(line.split(' ')).output().unwrap(),
        )
        .exits(0);
    }

    pub(crate) fn commit_all(&self) {
        ["init -q", "add .", "commit -q -m all"].iter().for_each(|line| self.git(line));
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(SENTINEL);
        command.current_dir(self.root()).args(shell_words::split(line).unwrap());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        self.command(line).output().unwrap().into()
    }

    /// Runs a shell script, in which `$0` is the binary.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Run {
        let mut shell = Command::new("sh");
        shell.current_dir(self.root()).args(["-c", script, SENTINEL]).output().unwrap().into()
    }

    pub(crate) fn pipe(&self, input: impl ToString, line: &str) -> Run {
        let mut child = self.command(line).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.to_string().as_bytes()).unwrap();
        child.into()
    }

    /// The process id of a live server, once it has started.
    pub(crate) fn pid(&self, server: &str) -> u32 {
        eventually(|| fs::read_to_string(self.path(&format!("{server}.pid"))).ok()?.parse().ok())
    }
}

#[derive(Debug)]
pub(crate) struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl From<Child> for Run {
    fn from(child: Child) -> Self {
        child.wait_with_output().unwrap().into()
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "stdout lacks {text:?}: {self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "stderr lacks {text:?}: {self:#?}");
        self
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:#?}"))
    }

    /// A JSON report in short: `server STATUS RULE...` for each server.
    pub(crate) fn verdicts(&self) -> Vec<String> {
        self.json().as_array().unwrap().iter().map(verdict).collect()
    }
}

pub(crate) fn verdict(entry: &Value) -> String {
    let rules = entry["changes"].as_array().unwrap().iter().map(|change| &change["ruleId"]);
    let words = [&entry["server"], &entry["status"]].into_iter().chain(rules);
    words.map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub(crate) fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    while Instant::now() < deadline {
        match attempt() {
            Some(value) => return value,
            None => std::thread::sleep(Duration::from_millis(20)),
        }
    }
    panic!("it never happened");
}

/// Whether the signal reached the process. `0` only asks whether it lives.
#[cfg(unix)]
pub(crate) fn signal(name: &str, pid: u32) -> bool {
    let kill = Command::new("sh").args(["-c", &format!("kill -{name} {pid}")]).output();
    kill.unwrap().status.success()
}
