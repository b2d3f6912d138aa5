//! Checks of a single contract: suspicious text, client refusals and quality.
