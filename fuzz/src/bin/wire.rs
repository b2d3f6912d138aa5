//! What servers send: lines, server-sent events and JSON-RPC messages.

#![no_main]

// The readers are private to the cli, so they are compiled in here.
#[allow(dead_code, unused_imports)]
#[path = "../../../cli/src/mcp/wire/mod.rs"]
mod wire;

use wire::{Event, EventReader, LineReader, Message, TooLarge, read_messages};

/// Small enough for inputs to pass it.
const LIMIT: usize = 1000;

fn lines(bytes: &[u8], chunk_size: usize) -> Result<Vec<Vec<u8>>, TooLarge> {
    let (mut reader, mut lines) = (LineReader::new(LIMIT), Vec::new());
    for mut chunk in bytes.chunks(chunk_size) {
        while let Some(line) = reader.next_line(&mut chunk)? {
            lines.push(line);
        }
    }
    lines.push(reader.finish());
    Ok(lines)
}

fn events(bytes: &[u8], chunk_size: usize) -> Result<Vec<Event>, TooLarge> {
    let (mut reader, mut events) = (EventReader::new(LIMIT), Vec::new());
    for chunk in bytes.chunks(chunk_size) {
        events.extend(reader.feed(chunk)?);
    }
    events.extend(reader.finish()?);
    Ok(events)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let chunk_size = 1 + bytes.len() % 7;
    let (whole_lines, whole_events) = (lines(bytes, usize::MAX), events(bytes, usize::MAX));
    assert_eq!(whole_lines, lines(bytes, chunk_size));
    assert_eq!(whole_events, events(bytes, chunk_size));
    if let Ok(lines) = &whole_lines {
        assert_eq!(lines.join(&b'\n'), bytes);
    }
    let event_data = whole_events.into_iter().flatten().map(|event| event.data);
    for text in whole_lines.into_iter().flatten().chain(event_data) {
        assert!(text.len() <= LIMIT);
        for message in read_messages(&text) {
            if let Message::Answer { outcome: Ok(result), .. } = message {
                let _ = sentinel_core::json::parse_exact(result.get());
            }
        }
    }
});
