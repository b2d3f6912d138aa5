//! JSON as people save it.
