//! `dynamic_cast` and `typeid` in random hierarchies of classes.

use std::fmt::Write;

use fastrand::Rng;

use super::{CHIPS, assert_same_as_host, folder_with};

const HIERARCHIES: u64 = 4;
const CLASSES: usize = 7;

/// Starts at each base of an object that the language can name, and casts to each class.
const PRELUDE: &str = r#"
#include <cstdio>
#include <type_traits>
#include <typeinfo>

template <class To, class From> void cast(From *from) {
  // Where `To` is a base of `From`, the compiler does the work, or refuses.
  if constexpr (!std::is_base_of_v<To, From>) {
    const To *to = dynamic_cast<const To *>(from);
    std::printf(" %ld", to ? (const char *)to - (const char *)dynamic_cast<const void *>(from) : -1);
  }
}

template <class From, class... All> [[gnu::noinline]] void cast_to_each(From *from) {
  std::printf("%s as %s %d:", typeid(*from).name(), typeid(From *).name(), typeid(*from) == typeid(From));
  (cast<All>(from), ...);
  std::printf("\n");
}

template <class... All> struct Hierarchy {
  template <class From, class Whole> static void start_at(Whole *whole) {
    if constexpr (std::is_convertible_v<Whole *, From *>) cast_to_each<From, All...>(whole);
  }
  template <class Whole> static void build() {
    Whole whole;
    (start_at<All>(&whole), ...);
  }
  static void run() { (build<All>(), ...); }
};
"#;

/// Bases are virtual or not and public or not, so some are shared, ambiguous or out of reach.
fn hierarchy(seed: u64) -> String {
    let (mut rng, mut text) = (Rng::with_seed(seed), format!("namespace h{seed} {{\n"));
    for class in 0..CLASSES {
        let mut bases = Vec::new();
        for base in rng.choose_multiple(0..class, 1 + class % 3) {
            let kind = ["public", "public virtual", "public virtual", "protected"];
            bases.push(format!("{} C{base}", kind[rng.usize(..4)]));
        }
        let colon = if bases.is_empty() { "" } else { ":" };
        let (bases, size) = (bases.join(", "), rng.usize(1..4));
        let members = format!("virtual void f{class}() {{}} long data[{size}];");
        writeln!(text, "struct C{class} {colon} {bases} {{ {members} }};").unwrap();
    }
    let all = Vec::from_iter((0..CLASSES).map(|it| format!("C{it}"))).join(", ");
    text + &format!("void run() {{ Hierarchy<{all}>::run(); }}\n}}\n")
}

#[test]
fn casts_and_types_are_those_of_the_host() {
    let classes: String = (0..HIERARCHIES).map(hierarchy).collect();
    let calls = Vec::from_iter((0..HIERARCHIES).map(|seed| format!("h{seed}::run();")));
    let source = format!("{PRELUDE}{classes}int main() {{ {} }}", calls.join(" "));
    let folder = folder_with(&source);
    folder.succeed("c++ -w a.cpp");
    let output = assert_same_as_host(&folder, "-w -frtti a.cpp", &CHIPS);
    // Some casts fail, and some start at a base.
    assert!(output.contains(" -1") && output.lines().count() > HIERARCHIES as usize * CLASSES);
}
