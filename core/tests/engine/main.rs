//! The schema engine, through `prove`.

mod dialects;
mod generate;
mod invalid;
mod laws;
mod limits;
mod pairs;
mod properties;
mod witnesses;
