//! The `bench-runner` program.

use bench_io::process::ReportingAllocator;

#[global_allocator]
static ALLOCATOR: ReportingAllocator = ReportingAllocator;

fn main() -> std::process::ExitCode {
    bench_runner::cli::main()
}
