//! The `minitb` command.

fn main() -> std::process::ExitCode {
    minitb::cli::main()
}
