use crate::context::Context;
use crate::error::{Error, ErrorKind, Exit};

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: Args, _: &Context) -> Result<Exit, Error> {
    Err(Error::new(ErrorKind::Usage, "this command is not built yet"))
}
