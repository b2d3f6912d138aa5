//! Decides JSON Schema inclusion, with a counterexample.
