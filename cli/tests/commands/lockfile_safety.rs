//! Whatever happens during a write, the old lockfile or the new one is there, whole.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use serde_json::json;

use crate::support::*;

fn entries(folder: &Folder) -> Vec<String> {
    let names = fs::read_dir(folder.root())
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.collect();
    names.sort();
    names
}

fn in_shell(folder: &Folder, setup: &str) -> Run {
    folder.shell(&format!("{setup}; exec \"$0\" snapshot"))
}

/// A limit on file size stops the write half way: with an error if its signal is ignored, as a
/// full disk does, and otherwise by killing the process.
#[test]
fn a_write_that_fails_or_is_killed_half_way_leaves_the_old_lockfile() {
    let folder = Folder::with_saved(&["a"]).locked();
    let (first, tidy) = (folder.read(LOCKFILE), entries(&folder));
    folder.write("a.json", grown());

    in_shell(&folder, "trap '' XFSZ; ulimit -f 1").exits(2).says("cannot write sentinel-lock.json");
    assert_eq!((folder.read(LOCKFILE), entries(&folder)), (first.clone(), tidy.clone()));

    assert_eq!(in_shell(&folder, "ulimit -c 0; ulimit -f 1").code, None);
    assert_eq!(folder.read(LOCKFILE), first);
    assert_eq!(entries(&folder).len(), tidy.len() + 1);
    folder.run("snapshot").exits(0);
    assert_eq!(entries(&folder), tidy, "the next write removes the draft");
}

#[test]
fn a_read_only_folder_leaves_the_old_lockfile() {
    let folder = Folder::with_saved(&["a"]).locked();
    let first = folder.read(LOCKFILE);
    folder.write("a.json", grown());
    // Root may write anywhere, until it gives that right up.
    let is_root = fs::metadata(folder.root()).unwrap().uid() == 0;
    let launcher = "setpriv --inh-caps -dac_override --bounding-set -dac_override";
    let script = format!("{} \"$0\" snapshot", if is_root { launcher } else { "" });

    fs::set_permissions(folder.root(), Permissions::from_mode(0o555)).unwrap();
    let run = folder.shell(&script);
    fs::set_permissions(folder.root(), Permissions::from_mode(0o755)).unwrap();
    run.exits(2).says("cannot write sentinel-lock.json").says("permissions");
    assert_eq!(folder.read(LOCKFILE), first);
}

#[test]
fn runs_at_the_same_time_lose_no_server() {
    let names = ["a", "b", "c", "d"];
    let folder = Folder::with_live(&names);
    for name in names {
        // No server answers before every run has found that there is no lockfile.
        folder.write(
            &format!("{name}.json"),
            json!({ "waitForServers": 4, "tools": before()["tools"] }),
        );
    }
    let runs = names.map(|name| folder.command(&format!("snapshot -s {name}")).spawn().unwrap());
    runs.into_iter().for_each(|run| _ = Run::from(run).exits(0));
    assert_eq!(folder.locked_servers(LOCKFILE), names);
}

#[test]
fn a_write_waits_for_the_one_before_it() {
    let folder = Folder::with_live(&["a", "b"]);
    folder.run("snapshot -s b -o other.json").exits(0);
    let lock = File::open(folder.root()).unwrap();
    lock.lock().unwrap();
    let run = folder.command("snapshot -s a").spawn().unwrap();
    let server = folder.pid("a");
    eventually(|| (!signal("0", server)).then_some(()));
    std::thread::sleep(std::time::Duration::from_millis(200));
    folder.write(LOCKFILE, folder.read("other.json"));
    lock.unlock().unwrap();
    Run::from(run).exits(0);
    assert_eq!(folder.locked_servers(LOCKFILE), ["a", "b"]);
}

#[test]
fn a_symlink_stays_a_symlink_even_to_a_file_that_is_not_there_yet() {
    let folder = Folder::with_saved(&["a"]);
    symlink("shared/lock.json", folder.path(LOCKFILE)).unwrap();
    for contract in [before(), grown()] {
        folder.write("a.json", contract);
        folder.run("snapshot").exits(0);
        assert!(folder.path(LOCKFILE).is_symlink());
        folder.run("check -l shared/lock.json --fail-on patch").exits(0);
    }
    folder.commit_all();
    folder.run("diff git:HEAD").exits(0);
}

#[test]
fn permissions_come_from_the_umask_and_are_then_kept() {
    let folder = Folder::with_saved(&["a"]);
    let mode = || fs::metadata(folder.path(LOCKFILE)).unwrap().mode() & 0o777;
    in_shell(&folder, "umask 022").exits(0);
    assert_eq!(mode(), 0o644);
    fs::set_permissions(folder.path(LOCKFILE), Permissions::from_mode(0o660)).unwrap();
    folder.write("a.json", grown());
    in_shell(&folder, "umask 022").exits(0).says("Wrote");
    assert_eq!(mode(), 0o660);
}

#[test]
fn a_signal_ends_the_servers_and_writes_nothing() {
    for (name, code) in [("INT", 130), ("TERM", 143)] {
        let folder = Folder::with_live(&["hangs", "answers"]);
        folder.write("hangs.json", json!({ "waitForServers": 3, "tools": [] }));
        let run = folder.command("snapshot").spawn().unwrap();
        let servers = [folder.pid("hangs"), folder.pid("answers")];
        assert!(signal(name, run.id()));
        Run::from(run).exits(code);
        assert!(!servers.iter().any(|server| signal("0", *server)));
        assert!(!folder.path(LOCKFILE).exists());
    }
}
