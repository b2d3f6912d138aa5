//! The real servers in ../peers.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

#[track_caller]
pub(crate) fn peer_path(name: &str) -> String {
    let path = format!("{}/tests/peers/{name}", env!("CARGO_MANIFEST_DIR"));
    assert!(Path::new(&path).exists(), "{path} is missing: run `cargo xtask peers`");
    path
}

/// Node 22, which runs TypeScript as it is.
pub(crate) fn node() -> String {
    peer_path("node_modules/node/bin/node")
}

pub(crate) fn python() -> String {
    peer_path(".venv/bin/python")
}

/// A server that listens on loopback.
pub(crate) struct Peer {
    child: Child,
    pub port: u16,
}

impl Peer {
    pub(crate) fn start(program: &str, script: &str, args: &[&str]) -> Self {
        let mut command = Command::new(program);
        command.arg(peer_path(script)).args(args).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut peer = Self { child: command.spawn().unwrap(), port: 0 };
        let mut line = String::new();
        BufReader::new(peer.child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        peer.port = line.trim().parse().expect("the peer prints its port");
        peer
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
