//! The pure functions that the Node.js and WebAssembly packages share.
//!
//! Documents come in as bytes, options as JSON text, and results leave as JSON text, so that no
//! number is rounded on the way and neither binding needs logic of its own.

mod error;

use error::Code;
pub use error::Error;

fn pending() -> Result<String, Error> {
    Err(Error::new(Code::InvalidInput, "not built yet"))
}

pub fn diff(
    _old: Vec<u8>,
    _new: Vec<u8>,
    _calls: Option<&[u8]>,
    _options: &str,
) -> Result<String, Error> {
    pending()
}
pub fn audit(_contract: Vec<u8>, _options: &str) -> Result<String, Error> {
    pending()
}
pub fn prove(_a: &[u8], _b: &[u8]) -> Result<String, Error> {
    pending()
}
pub fn render(_report: &[u8], _format: &str, _options: &str) -> Result<String, Error> {
    pending()
}
pub fn lockfile(_contract: Vec<u8>, _options: &str) -> Result<String, Error> {
    pending()
}
pub fn explain(_rule: &str) -> Result<String, Error> {
    pending()
}
pub fn locate(
    _text: Vec<u8>,
    _finding: &str,
    _side: &str,
    _options: &str,
) -> Result<String, Error> {
    pending()
}
pub fn word_diff(_old: &str, _new: &str) -> Result<String, Error> {
    pending()
}
