//! Parses each file into a serde_json value, and does nothing else.

fn main() -> std::io::Result<()> {
    for path in std::env::args_os().skip(1) {
        let value: serde_json::Value = serde_json::from_slice(&std::fs::read(path)?)?;
        // Freeing it is no part of parsing.
        std::mem::forget(std::hint::black_box(value));
    }
    Ok(())
}
