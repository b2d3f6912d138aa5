//! Descendants that may have left the process group, as Node's `detached` children do.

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
