//! The pure core of MCP Sentinel: it reads contracts from bytes, decides what a change breaks,
//! and renders reports. It touches no file, network, clock or environment.

pub mod calls;
pub mod compare;
pub mod config;
pub mod contract;
pub mod embed;
pub mod json;
pub mod lockfile;
pub mod policy;
pub mod report;
pub mod schema;
pub mod source;
pub mod text;

mod audit;
mod classify;
mod finding;
mod rules;
mod workers;

pub use finding::{Compatibility, Direction, Finding, Severity, Witness, WitnessKind};
pub use rules::Rule;
