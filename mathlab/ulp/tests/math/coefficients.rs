use gpuc_fit::formula::Formula;
use gpuc_fit::{mpfr, refit};

#[test]
fn the_coefficients_are_what_the_generator_writes() {
    mpfr::load().unwrap();
    let mut tables = 0;
    for path in gpuc_fit::sources().unwrap() {
        let committed = std::fs::read_to_string(&path).unwrap();
        tables += committed.matches(": Table =").count();
        // Wrong numbers in every row show that each is really written.
        let spoilt = committed.replace("    single: &[", "    single: &[0.0, ");
        let is_same = refit(&spoilt).unwrap() == committed;
        assert!(is_same, "run `cargo xtask coefficients` for {path:?}");
    }
    assert!(tables > 30);
}

#[test]
fn formulas_follow_the_usual_precedence() {
    mpfr::load().unwrap();
    let formula = Formula::parse("1 - x - 2*-x^2/4 + 2^3^2 + hypot(x, (1 + 3))").unwrap();
    let value = formula.value::<1>(&[("x", 3.0.into())]).unwrap();
    assert_eq!(value.to_f64(), 519.5);
}

#[test]
fn a_mistake_in_a_comment_is_named_with_its_table() {
    mpfr::load().unwrap();
    for (equation, request, complaint) in [
        ("exp(x = P(x)", "2 terms on [0, 1]", "a `)` is missing"),
        ("2 x = P(x)", "2 terms on [0, 1]", "cannot read ` x`"),
        ("exp(y) = P(x)", "2 terms on [0, 1]", "`y` is not defined"),
        ("foo(x) = P(x)", "2 terms on [0, 1]", "`foo` is no function"),
        ("exp(x) = P(x)", "2 terms", "the interval is missing"),
    ] {
        let source =
            format!("/// `{equation}`.\nconst A: Table = Table {{\n// {request}\nsingle:\n}};\n");
        let error = format!("{:#}", refit(&source).unwrap_err());
        assert!(
            error.contains("const A") && error.contains(complaint),
            "{error}"
        );
    }
}
