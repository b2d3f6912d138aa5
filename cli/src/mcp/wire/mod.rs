//! Readers of what servers send. They do no I/O, so that they can be fuzzed alone.

mod events;
mod lines;
mod message;

pub(super) use self::events::{Event, EventReader};
pub(super) use self::lines::LineReader;
pub(super) use self::message::{Message, RpcError, read_bare_messages, read_messages};

/// A line or an event passed its reader's limit.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct TooLarge;
