//! Writes the table of math functions as C headers, which `<math.h>` and others include.

use anyhow::Result;
use gpuc_math_table::{self as table, Function, Mark};

use crate::steps::Build;

/// Each type, with the suffix of its functions.
const STANDARD: [(&str, &str); 3] = [("float", "f"), ("double", ""), ("long double", "l")];
const HALF: [(&str, &str); 2] = [("_Float16", "f16"), ("__bf16", "bf16")];

const LISTS: &str = "\
/* Each list calls each(name, number of parameters, name for _Float16, name for __bf16, result type).
 * The number is ORDER for a function of an int and a float. */
#ifndef _GPUC_MATH_LISTS_H
#define _GPUC_MATH_LISTS_H

#define __GPUC_PARAMETERS_1(T) (T x)
#define __GPUC_PARAMETERS_2(T) (T x, T y)
#define __GPUC_ARGUMENTS_1 (x)
#define __GPUC_ARGUMENTS_2 (x, y)
#define __GPUC_ARGUMENTS_ORDER (n, x)
";

pub fn write_headers(build: &Build) -> Result<()> {
    for (name, text) in [
        ("functions", in_each_type(&STANDARD)),
        ("half", in_each_type(&HALF)),
        ("unix", extensions(Mark::Unix, "UNIX")),
        ("cuda", extensions(Mark::Cuda, "CUDA")),
        ("fast", variants("gpuc_fast_", table::FAST, STANDARD[0])),
        (
            "correctly_rounded",
            variants("cr_", table::CORRECTLY_ROUNDED, STANDARD[0])
                + &variants("cr_", table::CORRECTLY_ROUNDED_IN_DOUBLE, STANDARD[1]),
        ),
        ("lists", lists()),
    ] {
        let text = format!("/* Generated from gpuc's table of math functions. */\n{text}");
        build.write(&format!("include/gpuc/math/{name}.h"), text)?;
    }
    Ok(())
}

fn c_name(function: &Function, suffix: &str) -> String {
    match (function.name, suffix) {
        // `logbf16` is the `logb` of a `_Float16`.
        ("log", "bf16") => "log_bf16".to_owned(),
        ("lgamma_r", _) => format!("lgamma{suffix}_r"),
        (name, _) => format!("{name}{suffix}"),
    }
}

fn declaration(function: &Function, prefix: &str, (float, suffix): (&str, &str)) -> String {
    let attribute = match function.name {
        "lgamma" if STANDARD.contains(&(float, suffix)) => "__GPUC_SETS_SIGNGAM ",
        // A program's own function of an extension's name may have side effects.
        _ if function.is_extension() || function.parameters.contains('*') => "",
        _ => "__GPUC_CONST ",
    };
    let [result, parameters] =
        [function.result, function.parameters].map(|it| it.replace('T', float));
    let name = c_name(function, suffix);
    format!("{attribute}{result} {prefix}{name}({parameters});\n")
}

fn in_each_type(types: &[(&str, &str)]) -> String {
    let declarations = |function| {
        let lines = types.iter().map(|&float| declaration(function, "", float));
        format!("\n{}", lines.collect::<String>())
    };
    let standard = table::all().filter(|it| !it.is_extension());
    standard.map(declarations).collect()
}

/// C++ gets these by `using`. A program's own function of the same type is then an error, which makes
/// the driver hide ours. Otherwise it would silently get C's linkage in the files that include this.
fn extensions(mark: Mark, guard: &str) -> String {
    let (mut declarations, mut imports) = (String::new(), String::new());
    for function in table::all().filter(|it| it.has(mark)) {
        for float in STANDARD {
            declarations += &declaration(function, "", float);
            imports += &format!("using __gpuc_math::{};\n", c_name(function, float.1));
        }
    }
    format!(
        "#ifndef _GPUC_MATH_{guard}_H\n#define _GPUC_MATH_{guard}_H\n\n\
         #ifdef __cplusplus\nnamespace __gpuc_math {{\n#endif\n{declarations}\
         #ifdef __cplusplus\n}}\n{imports}#endif\n\n#endif\n"
    )
}

fn variants(prefix: &str, names: &[&str], float: (&str, &str)) -> String {
    let functions = table::all().filter(|function| names.contains(&function.name));
    functions.map(|it| declaration(it, prefix, float)).collect()
}

fn list(name: &str, is_member: impl Fn(&Function) -> bool) -> String {
    let call = |function: &Function| {
        let Function { name, result, .. } = function;
        let [f16, bf16] = HALF.map(|(_, suffix)| c_name(function, suffix));
        let count = match function.takes_order() {
            true => "ORDER".to_owned(),
            false => function.arity().to_string(),
        };
        format!(" \\\n  each({name}, {count}, {f16}, {bf16}, {result})")
    };
    let calls: String = table::all().filter(|it| is_member(it)).map(call).collect();
    format!("\n#define __GPUC_EACH_{name}(each){calls}\n")
}

fn lists() -> String {
    let is_rounded = |function: &Function| table::ROUNDED.iter().any(|it| it.name == function.name);
    let takes_only_floats = |it: &Function| it.parameters.split(',').all(|it| it.trim() == "T");
    [
        LISTS,
        &list("ROUNDED", is_rounded),
        &list("SPECIAL", |it| it.is_extension() && it.inputs.is_some()),
        &list("CORRECTLY_ROUNDED", |it| {
            table::CORRECTLY_ROUNDED.contains(&it.name)
        }),
        &list("CORRECTLY_ROUNDED_IN_DOUBLE", |it| {
            table::CORRECTLY_ROUNDED_IN_DOUBLE.contains(&it.name)
        }),
        &list("VIA_FLOAT", |it| it.has(Mark::ViaFloat)),
        &list("IN_CMATH", |it| it.has(Mark::Cxx) && takes_only_floats(it)),
        &list("IN_CMATH_WITH_MORE", |it| {
            it.has(Mark::Cxx) && !takes_only_floats(it)
        }),
        &list("IN_VENDORS", |it| it.has(Mark::Vendor)),
        &list("ONLY_IN_CUDA", |it| {
            it.has(Mark::Vendor) && !it.has(Mark::Cxx) && !it.is_extension()
        }),
        "\n#endif\n",
    ]
    .concat()
}
