//! From contracts to a report.
