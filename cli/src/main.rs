use std::process::ExitCode;

/// A comparison makes many small allocations, which cost the system's allocator far more.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    ExitCode::from(sentinel_cli::run(std::env::args_os().skip(1)))
}
