//! A child process that speaks one message a line.

use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::BytesMut;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

use super::process::Process;
use super::{INBOX_SIZE, Incoming, Outgoing, Transport};
use crate::mcp::destination::Launch;
use crate::mcp::error::Failure;
use crate::mcp::limits;
use crate::mcp::observer::Observer;
use crate::mcp::wire::{LineReader, Message, read_bare_messages, read_messages};

const CHUNK_BYTES: usize = 64 << 10;
/// How long the end of stdout and the exit of the process may lie apart.
const LAST_WORDS: Duration = Duration::from_secs(1);

type Inbox = mpsc::Sender<Result<Message, Failure>>;

pub(super) struct Stdio {
    process: Process,
    stdin: Option<ChildStdin>,
    /// What is yet to be written, so that a cancelled `send` leaves no half line behind.
    unsent: BytesMut,
    sent_bytes: u64,
    inbox: mpsc::Receiver<Result<Message, Failure>>,
    readers: JoinSet<()>,
    ends_by: Option<Instant>,
}

impl Stdio {
    pub(super) fn start(launch: &Launch, observer: &Arc<Observer>) -> Result<Self, Failure> {
        let (process, (stdin, stdout, stderr)) = Process::spawn(launch).map_err(|error| {
            let failure =
                Failure::new(format!("could not start {}: {error}", launch.executable.display()));
            match error.kind() {
                std::io::ErrorKind::NotFound => {
                    failure.with_hint("Check the interpreter that its first line (#!) names.")
                }
                _ => failure,
            }
        })?;
        observer.process_started();
        let (sender, inbox) = mpsc::channel(INBOX_SIZE);
        let mut readers = JoinSet::new();
        readers.spawn(drain_stderr(stderr, observer.clone()));
        let observer = observer.clone();
        readers.spawn(async move {
            if let Err(failure) = read_stdout(stdout, &sender, &observer).await {
                let _ = sender.send(Err(failure)).await;
            }
        });
        Ok(Self {
            process,
            stdin: Some(stdin),
            unsent: BytesMut::new(),
            sent_bytes: 0,
            inbox,
            readers,
            ends_by: None,
        })
    }

    /// Fixed at the first sign of the end, so that a cancelled `receive` does not put it off.
    fn ends_by(&mut self) -> Instant {
        *self.ends_by.get_or_insert_with(|| Instant::now() + LAST_WORDS)
    }
}

#[async_trait]
impl Transport for Stdio {
    async fn send(&mut self, message: Outgoing) -> Result<(), Failure> {
        self.unsent.extend_from_slice(message.body.as_bytes());
        self.unsent.extend_from_slice(b"\n");
        self.sent_bytes += message.body.len() as u64 + 1;
        if let Some(stdin) = &mut self.stdin
            && stdin.write_all_buf(&mut self.unsent).await.is_err()
        {
            // The server is going, and `receive` will say how it went.
            self.unsent.clear();
        }
        Ok(())
    }

    async fn receive(&mut self) -> Result<Incoming, Failure> {
        // A crashed server's children can hold its stdout open, but a launcher that exits cleanly
        // may have left the server running.
        let next = tokio::select! {
            biased;
            next = self.inbox.recv() => next,
            status = self.process.exit_status() => match status {
                Some(status) if status.success() => self.inbox.recv().await,
                _ => timeout_at(self.ends_by(), self.inbox.recv()).await.unwrap_or(None),
            },
        };
        match next {
            Some(message) => message.map(Incoming::Message),
            None => {
                let status = timeout_at(self.ends_by(), self.process.exit_status()).await;
                Err(Failure::closed(describe_end(status.unwrap_or(None))))
            }
        }
    }

    #[cfg(target_os = "linux")]
    fn is_reading(&self) -> Option<bool> {
        let in_pipe = rustix::io::ioctl_fionread(self.stdin.as_ref()?).ok()?;
        Some(in_pipe < self.sent_bytes)
    }

    async fn close(&mut self) {
        let Self { process, stdin, inbox, readers, .. } = self;
        inbox.close();
        process.stop(stdin.take(), async { while readers.join_next().await.is_some() {} }).await;
    }
}

fn describe_end(status: Option<ExitStatus>) -> String {
    match status.map(|status| (status, status.code())) {
        Some((_, Some(code))) => format!("the server exited with code {code} before it answered"),
        Some((status, None)) => format!("the server was killed before it answered ({status})"),
        None => "the server closed its stdout before it answered".to_owned(),
    }
}

async fn read_stdout(
    mut stdout: ChildStdout,
    inbox: &Inbox,
    observer: &Observer,
) -> Result<(), Failure> {
    let mut lines = LineReader::new(limits::BYTES);
    let mut sorter = LineSorter { inbox, observer, has_answered: false };
    let mut buffer = vec![0; CHUNK_BYTES];
    while let Ok(length @ 1..) = stdout.read(&mut buffer).await {
        let mut chunk = &buffer[..length];
        while let Some(line) = lines.next_line(&mut chunk)? {
            sorter.deliver(&line).await;
        }
    }
    sorter.deliver(&lines.finish()).await;
    Ok(())
}

/// Sends messages to the inbox, and all other lines to the observer.
struct LineSorter<'a> {
    inbox: &'a Inbox,
    observer: &'a Observer,
    has_answered: bool,
}

impl LineSorter<'_> {
    async fn deliver(&mut self, line: &[u8]) {
        // A flood of short lines must not keep the deadlines from being checked.
        tokio::task::coop::consume_budget().await;
        for message in self.messages_in(line) {
            self.has_answered |= matches!(message, Message::Answer { outcome: Ok(_), .. });
            let _ = self.inbox.send(Ok(message)).await;
        }
    }

    /// A banner without a line end shares the first answer's line. Any other message behind text is
    /// only quoted by a log: our own request, or what a proxy heard from its upstream.
    fn messages_in(&self, line: &[u8]) -> Vec<Message> {
        let mut messages = read_bare_messages(line);
        if messages.is_empty() && !line.trim_ascii().is_empty() {
            self.observer.noise(line);
            if !self.has_answered {
                messages = read_messages(line);
                messages.retain(|message| matches!(message, Message::Answer { .. }));
            }
        }
        messages
    }
}

/// A server freezes once a pipe that nobody reads is full.
async fn drain_stderr(mut stderr: ChildStderr, observer: Arc<Observer>) {
    let mut buffer = vec![0; CHUNK_BYTES];
    while let Ok(length @ 1..) = stderr.read(&mut buffer).await {
        observer.stderr(&buffer[..length]);
    }
}
