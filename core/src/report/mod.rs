//! The report and its four formats.
