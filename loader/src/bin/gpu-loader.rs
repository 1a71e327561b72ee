fn main() -> ! {
    gpuc_loader::main()
}
