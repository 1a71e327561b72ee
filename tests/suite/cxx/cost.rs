//! What a program does not use of libc++ is not in its code.

use crate::tools::Folder;

fn ptx(name: &str, source: &str) -> String {
    Folder::with(&[(name, source)]).succeed(&format!("gpuc-c++ --emit=ptx -g0 {name} -o -"))
}

#[test]
fn streams_that_nothing_reaches_add_no_code() {
    let unused = "#include <iomanip>\n#include <iostream>\n#include <sstream>\n\
        std::string show(float x) { std::stringstream s; s << std::setw(3) << x; return s.str(); }\n\
        void ask(float &x) { if (!(std::cin >> x)) throw std::runtime_error(show(x)); }\n";
    let main = "int main() {}";
    assert_eq!(ptx("a.cu", &format!("{unused}{main}")), ptx("a.cu", main));
}

#[test]
fn printing_an_integer_links_no_other_facet_or_stream() {
    let source = "#include <iostream>\nint main(int n, char **) { std::cout << n << std::endl; }";
    let ptx = ptx("a.cpp", source);
    assert!(ptx.contains("num_put"));
    for absent in [
        "num_get",
        "money",
        "time_",
        "4cerr",
        "search_above",
        "__gpuc_staging",
    ] {
        assert!(!ptx.contains(absent), "{absent}");
    }
}
