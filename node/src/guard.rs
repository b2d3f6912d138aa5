//! Runs work so that a panic becomes a JavaScript error instead of ending Node.js.

use std::any::Any;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use napi::bindgen_prelude::{Object, ToNapiValue};
use napi::{Env, Error, Result};
use serde::Serialize;
use serde_json::json;

/// What a native main thread has. Node.js's own threads may have far less, and an overflow
/// cannot be caught.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` on its own stack and waits for it.
pub(crate) fn isolated<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let running = worker().spawn_scoped(scope, work).map_err(internal)?;
        running.join().unwrap_or_else(|panic| Err(panicked(&*panic)))
    })
}

/// Runs `work` behind a promise. It gets a thread of its own, because a slow server would hold
/// one of the four that libuv shares with file access.
pub(crate) fn in_background<T: ToNapiValue + Send + 'static>(
    env: &Env,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<Object<'_>> {
    let (deferred, promise) = env.create_deferred()?;
    let settle = move || {
        let result = catch_unwind(AssertUnwindSafe(work));
        let result = result.unwrap_or_else(|panic| Err(panicked(&*panic)));
        deferred.resolve(move |_| result);
    };
    worker().spawn(settle).map_err(internal)?;
    Ok(promise)
}

pub(crate) fn to_json(result: &impl Serialize) -> Result<String> {
    serde_json::to_string(result).map_err(internal)
}

/// An error crosses with its details as JSON in the message, which `addon.ts` unpacks.
pub(crate) fn thrown(details: impl Serialize) -> Error {
    Error::from_reason(json!(details).to_string())
}

pub(crate) fn coded(code: &str, message: impl Display) -> Error {
    thrown(json!({ "code": code, "message": message.to_string() }))
}

fn internal(cause: impl Display) -> Error {
    coded("INTERNAL", format_args!("internal error, please report it: {cause}"))
}

fn panicked(panic: &(dyn Any + Send)) -> Error {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    internal(owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic"))
}

fn worker() -> thread::Builder {
    thread::Builder::new().name("sentinel".into()).stack_size(STACK_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_with_a_code() {
        let error = isolated::<()>(|| panic!("index {} is past the end", 7)).unwrap_err();
        let details: serde_json::Value = serde_json::from_str(&error.reason).unwrap();
        assert_eq!(details["code"], "INTERNAL");
        assert!(error.reason.contains("index 7 is past the end"), "{error}");
    }
}
