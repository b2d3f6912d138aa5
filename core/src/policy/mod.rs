//! What the user's config makes of findings.
