//! The terminal, taken over for as long as a [`Screen`] lives.

use std::io;
use std::mem::ManuallyDrop;
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event};
use ratatui::style::Color;
use tokio::sync::mpsc;

use super::state::State;
use super::view;

/// How soon the reader notices that it is no longer wanted.
const READER_PATIENCE: Duration = Duration::from_millis(50);
/// Once the terminal has closed, crossterm reads its end of file for ever.
const WAIT_FOR_READER: Duration = Duration::from_secs(1);

pub(super) struct Screen {
    /// Its own `drop` only shows the cursor, and panics if the terminal has closed.
    terminal: ManuallyDrop<DefaultTerminal>,
    colour: bool,
    events: mpsc::UnboundedReceiver<io::Result<Event>>,
    /// Disconnects when the reader has ended.
    reader_gone: Receiver<()>,
}

impl Screen {
    /// `ratatui` also installs a hook that restores the terminal before a panic is printed.
    pub(super) fn open(colour: bool) -> io::Result<Self> {
        let terminal = ratatui::try_init().inspect_err(|_| _ = ratatui::try_restore())?;
        let (sender, events) = mpsc::unbounded_channel();
        let (alive, reader_gone) = channel();
        thread::spawn(move || {
            let _alive = alive;
            while !sender.is_closed() {
                let event = event::poll(READER_PATIENCE)
                    .and_then(|ready| ready.then(event::read).transpose());
                if let Some(event) = event.transpose() {
                    let _ = sender.send(event);
                }
            }
        });
        Ok(Self { terminal: ManuallyDrop::new(terminal), colour, events, reader_gone })
    }

    pub(super) fn draw(&mut self, state: &mut State) -> io::Result<()> {
        let frame = self.terminal.draw(|frame| {
            view::draw(frame, state);
            if !self.colour {
                frame.buffer_mut().content.iter_mut().for_each(|cell| cell.fg = Color::Reset);
            }
        });
        frame.map(drop)
    }

    /// A key, or a resize. Safe to cancel.
    pub(super) async fn next_event(&mut self) -> io::Result<Event> {
        self.events.recv().await.unwrap_or_else(|| Err(io::ErrorKind::UnexpectedEof.into()))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // The reader goes first, or it could take a key that is meant for the shell.
        self.events.close();
        let _ = self.reader_gone.recv_timeout(WAIT_FOR_READER);
        let _ = self.terminal.show_cursor();
        // After the hook, a second restore would move the cursor back above the panic's message.
        if !thread::panicking() {
            let _ = ratatui::try_restore();
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use serde_json::Value;

    use super::*;

    const LEAVE_ALTERNATE_SCREEN: &str = "\x1b[?1049l";
    /// Set for the copy of the test that runs on a terminal.
    const ON_TERMINAL: &str = "SENTINEL_TEST_ON_TERMINAL";

    #[test]
    fn a_panic_restores_the_terminal_and_leaves_its_message_there() {
        if std::env::var_os(ON_TERMINAL).is_some() {
            let _screen = Screen::open(true).unwrap();
            panic!("on purpose");
        }
        let mut python = Command::new("python3");
        python.args(["-c", include_str!("../../tests/commands/on_terminal.py"), "[]"]);
        python.arg(std::env::current_exe().unwrap()).env(ON_TERMINAL, "1");
        let output = python.args(["--nocapture", "a_panic_restores"]).output().unwrap();
        let ended: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(ended["restored"], true);
        let (_, after) =
            ended["screen"].as_str().unwrap().rsplit_once(LEAVE_ALTERNATE_SCREEN).unwrap();
        assert!(after.contains("on purpose"), "{after}");
    }
}
