//! The `bench-runner` program.

fn main() -> std::process::ExitCode {
    bench_runner::cli::main()
}
