//! What a server offers, and the saved forms it is read from.
