//! A server's process, with all that it starts. Launchers such as `npx` are not the server itself.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::time::timeout;

use crate::mcp::destination::Launch;

/// Many servers outstay the end of their stdin by seconds, and nothing of ours is left to save.
const GRACE_AFTER_STDIN: Duration = Duration::from_millis(200);
const GRACE_AFTER_TERM: Duration = Duration::from_millis(300);
const WAIT_AFTER_KILL: Duration = Duration::from_secs(2);

/// Leads a process group, or on Windows a job object, which is killed on drop.
pub(super) struct Process {
    child: Box<dyn ChildWrapper>,
    strays: strays::Strays,
    is_killed: bool,
}

pub(super) type Pipes = (ChildStdin, ChildStdout, ChildStderr);

impl Process {
    pub(super) fn spawn(launch: &Launch) -> io::Result<(Self, Pipes)> {
        let mut command = Command::new(&launch.executable);
        command.args(&launch.args).current_dir(&launch.cwd).env_clear().envs(&launch.env);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::KillOnDrop).wrap(process_wrap::tokio::JobObject);
        let mut child = command.spawn()?;
        let pipes = (child.stdin().take(), child.stdout().take(), child.stderr().take());
        let process = Self { child, strays: strays::Strays::default(), is_killed: false };
        match pipes {
            (Some(stdin), Some(stdout), Some(stderr)) => Ok((process, (stdin, stdout, stderr))),
            _ => Err(io::Error::other("its standard streams could not be opened")),
        }
    }

    /// Waits for the process that was started, whatever its children do.
    pub(super) async fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.inner_mut().wait().await.ok()
    }

    /// Closes stdin, then sends TERM, then KILL. `silence` resolves when no process holds the pipes.
    pub(super) async fn stop(&mut self, stdin: Option<ChildStdin>, silence: impl Future) {
        self.strays.find(self.child.id());
        drop(stdin);
        let _ = timeout(GRACE_AFTER_STDIN, self.exit_status()).await;
        #[cfg(unix)]
        let _ = self.child.signal(nix::sys::signal::Signal::SIGTERM as i32);
        let _ =
            timeout(GRACE_AFTER_TERM, async { (self.exit_status().await, silence.await) }).await;
        self.kill();
        let _ = timeout(WAIT_AFTER_KILL, self.exit_status()).await;
    }

    fn kill(&mut self) {
        if !std::mem::replace(&mut self.is_killed, true) {
            self.strays.find(self.child.id());
            // This fails when the group is empty already.
            let _ = self.child.start_kill();
            self.strays.kill();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Descendants that may have left the process group, as Node's `detached` children do.
#[cfg(target_os = "linux")]
mod strays {
    use std::fs;

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    #[derive(Default)]
    pub(super) struct Strays(Vec<Entry>);

    /// The start time tells a process from a later one with the same id.
    #[derive(PartialEq)]
    struct Entry {
        id: i32,
        started: String,
    }

    /// A process and its parent's id.
    fn look_up(id: i32) -> Option<(Entry, i32)> {
        let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let after_name: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let (parent, started) = (after_name.get(1)?, after_name.get(19)?);
        Some((Entry { id, started: (*started).to_owned() }, parent.parse().ok()?))
    }

    impl Strays {
        /// Must run while `root` lives, since orphans lose their link to it.
        pub(super) fn find(&mut self, root: Option<u32>) {
            let Some(root) = root.and_then(|id| i32::try_from(id).ok()) else { return };
            let folders = fs::read_dir("/proc").into_iter().flatten().flatten();
            let mut others: Vec<(Entry, i32)> =
                folders.filter_map(|it| look_up(it.file_name().to_str()?.parse().ok()?)).collect();
            let mut parents = vec![root];
            while let Some(parent) = parents.pop() {
                for (child, _) in others.extract_if(.., |(_, its_parent)| *its_parent == parent) {
                    parents.push(child.id);
                    self.0.push(child);
                }
            }
        }

        pub(super) fn kill(&mut self) {
            for stray in self.0.drain(..) {
                if look_up(stray.id).is_some_and(|(now, _)| now == stray) {
                    let _ = kill(Pid::from_raw(stray.id), Signal::SIGKILL);
                }
            }
        }
    }
}

/// A Windows job object cannot be left, and macOS has no `/proc` to search.
#[cfg(not(target_os = "linux"))]
mod strays {
    #[derive(Default)]
    pub(super) struct Strays {}

    impl Strays {
        pub(super) fn find(&mut self, _root: Option<u32>) {}

        pub(super) fn kill(&mut self) {}
    }
}
