//! `gpuc-cc`, which is also `gpuc-c++` when it is started under that name.

fn main() -> std::process::ExitCode {
    gpuc_cc::driver::main()
}
