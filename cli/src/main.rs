//! The `lockstride` command.

fn main() -> std::process::ExitCode {
    lockstride_cli::main()
}
