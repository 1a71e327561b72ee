//! The code that the driver makes of math.

use std::fs;

use crate::tools::Folder;

/// These two build a folder's `a.c`.
fn ptx_of(folder: &Folder, flags: &str) -> String {
    folder.succeed(&format!("gpuc-cc --emit=ptx {flags} a.c -o -"))
}

fn amd_assembly(folder: &Folder, flags: &str) -> String {
    folder.succeed(&format!("gpuc-cc --offload-arch=gfx942 {flags} a.c"));
    let image = fs::read(folder.path("a.elf")).unwrap();
    fs::write(
        folder.path("a.co"),
        gpuc_image::read(&image).unwrap()[0].code,
    )
    .unwrap();
    folder.succeed("llvm-objdump -d a.co")
}

fn program(source: &str) -> Folder {
    Folder::with(&[("a.c", source)])
}

/// The PTX of a kernel with this body, which has `float *f`, `double *d` and `int n`.
fn kernel(body: &str, flags: &str) -> String {
    let source = format!(
        "#include <gpuc/math.h>\n#include <gpuintrin.h>\n#include <math.h>\n\
         __gpu_kernel void k(float *restrict f, double *restrict d, int n) {{ {body} }}"
    );
    ptx_of(&program(&source), flags)
}

/// Whether the PTX's estimate in `register` goes into the steps of `arch/float/refined.rs`, and nowhere else.
fn is_refined(opcode: &str, register: &str, rest_of_function: &[Vec<&str>]) -> bool {
    let users = rest_of_function.iter().filter(|it| it.contains(&register));
    let mut users: Vec<_> = users.map(|words| words[0]).collect();
    users.sort_unstable();
    match opcode {
        "rcp.approx.ftz.f32" => users == ["fma.rn.f32", "neg.f32"],
        "rsqrt.approx.ftz.f32" => users == ["mul.rn.f32"; 2],
        _ => false,
    }
}

fn assert_holds_no_approximation(folder: &Folder, flags: &str) {
    let ptx = ptx_of(folder, flags);
    assert!(ptx.contains("fma.rn.f32") && ptx.contains("fma.rn.f64"));
    for function in ptx.split("\n}") {
        let words = |line| str::split(line, [' ', '\t', ',', ';']).filter(|it| !it.is_empty());
        let lines: Vec<Vec<_>> = function.lines().map(|it| words(it).collect()).collect();
        for (index, line) in lines.iter().enumerate() {
            let is_rough = |word: &&str| word.contains(".approx") || word.contains("div.full");
            assert!(
                !line.iter().any(is_rough) || is_refined(line[0], line[1], &lines[index + 1..]),
                "{flags}: {line:?}"
            );
        }
    }
    // AMD's division and square root refine `v_rcp`, `v_rsq` and `v_sqrt` to the IEEE result.
    let assembly = amd_assembly(folder, flags);
    assert!(assembly.contains("v_div_fixup_f32"));
    for instruction in ["v_sin_f", "v_cos_f", "v_exp_f", "v_log_f"] {
        assert!(!assembly.contains(instruction), "{flags}: {instruction}");
    }
}

/// A program that calls each function which the headers declare, outside the fast mode.
fn call_of_every_function() -> String {
    let mut source = ["complex", "fenv", "math", "gpuc/math"]
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    // Strict C leaves out the 16-bit functions, which the programs in `half` build.
    let headers = program(&source).succeed("gpuc-cc -std=c17 -E -P a.c");
    let headers = headers.replace("__const__, ", "");
    let headers = headers.replace("__attribute__((__nothrow__))", "");
    let mut calls = Vec::new();
    for declaration in headers.split(';').filter(|it| !it.contains("gpuc_fast_")) {
        let Some((head, parameters)) = declaration.trim_end_matches(')').split_once('(') else {
            continue;
        };
        let (result, name) = head.trim().rsplit_once(' ').unwrap();
        let parameters = parameters.split(',').filter(|&it| it != "void");
        let arguments: Vec<_> = parameters
            .map(|it| format!("*({it} volatile *)memory"))
            .collect();
        let store = if result == "void" {
            String::new()
        } else {
            format!("*({result} volatile *)memory = ")
        };
        source += &format!(
            "__attribute__((noinline)) void call_{name}(void *memory) {{ {store}({name})({}); }}\n",
            arguments.join(", ")
        );
        calls.push(format!("call_{name}(argv);"));
    }
    assert!(
        calls.len() > 350,
        "only {} functions were found",
        calls.len()
    );
    source + &format!("int main(int argc, char **argv) {{ {} }}", calls.concat())
}

/// A kernel that uses each floating-point intrinsic and instruction on scalars and on vectors.
/// Rust's float methods and casts in `core` are among them.
fn use_of_every_intrinsic() -> String {
    let unary = "sqrt sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 fabs \
                 floor ceil trunc rint nearbyint round roundeven canonicalize";
    let binary = "atan2 pow copysign minnum maxnum minimum maximum minimumnum maximumnum";
    let mut operations = Vec::new();
    for (float, lanes) in [
        ("float", 1),
        ("double", 1),
        ("float", 2),
        ("double", 3),
        ("half", 2),
        ("bfloat", 1),
    ] {
        let shape = |scalar| {
            if lanes == 1 {
                String::from(scalar)
            } else {
                format!("<{lanes} x {scalar}>")
            }
        };
        let [f, int, long, wide] = [float, "i32", "i64", "i128"].map(shape);
        let mut call = |result: &str, names: &str, parameters: &[&str]| {
            for name in names.split(' ') {
                let arguments: Vec<_> = parameters
                    .iter()
                    .enumerate()
                    .map(|(i, it)| format!("{it} %{{}}.{i}"))
                    .collect();
                let text = match name {
                    "frem" | "fdiv" => format!("{name} {}, %{{}}.1", arguments[0]),
                    "fptosi" | "fptoui" | "sitofp" | "uitofp" => {
                        format!("{name} {} to {result}", arguments[0])
                    }
                    _ => format!("call {result} @llvm.{name}({})", arguments.join(", ")),
                };
                let loads = parameters
                    .iter()
                    .enumerate()
                    .map(|(i, it)| format!("%{{}}.{i} = load volatile {it}, ptr %memory\n"));
                let lines = format!(
                    "{}%{{}} = {text}\nstore volatile {result} %{{}}, ptr %memory\n",
                    loads.collect::<String>()
                );
                operations.push(lines.replace("{}", &format!("v{}", operations.len())));
            }
        };
        call(&f, unary, &[&f]);
        call(&f, &format!("{binary} frem fdiv"), &[&f, &f]);
        call(&f, "fma fmuladd", &[&f, &f, &f]);
        call(&f, "powi", &[&f, "i32"]);
        call(&f, "ldexp", &[&f, &int]);
        call(&f, "sitofp uitofp", &[&wide]);
        call(&format!("{{ {f}, {f} }}"), "sincos sincospi modf", &[&f]);
        call(&format!("{{ {f}, {int} }}"), "frexp", &[&f]);
        call(&int, "lrint lround fptosi.sat", &[&f]);
        call(
            &long,
            if lanes == 1 {
                "lrint llrint lround llround"
            } else {
                "lrint llrint lround"
            },
            &[&f],
        );
        call(&wide, "fptosi fptoui fptosi.sat fptoui.sat", &[&f]);
    }
    format!(
        "define void @use(ptr %memory) {{\n{}ret void\n}}\n",
        operations.concat()
    )
}

#[test]
fn every_function_builds_for_both_vendors_at_each_level_without_approximations() {
    let folder = program(&call_of_every_function());
    for level in ["-O0", "-O1", "-O2", "-O3"] {
        assert_holds_no_approximation(&folder, level);
    }
}

#[test]
fn every_intrinsic_builds_for_both_vendors_without_approximations() {
    let folder = program("void use(void *); int main(int argc, char **argv) { use(argv); }");
    for (name, triple) in [
        ("nvidia.ll", "nvptx64-nvidia-cuda"),
        ("amd.ll", "amdgcn-amd-amdhsa"),
    ] {
        let source = format!("target triple = \"{triple}\"\n{}", use_of_every_intrinsic());
        fs::write(folder.path(name), source).unwrap();
        folder.succeed(&format!("llvm-as {name}"));
    }
    assert_holds_no_approximation(&folder, "nvidia.bc amd.bc");
}

/// `arch/float/refined.rs` relies on this.
#[test]
fn ptxas_refines_an_estimate_by_the_steps_that_the_library_takes() {
    let cases = [
        ("1 / *f", "MUFU.RCP; FFMA -1; FADD.FTZ -RZ; FFMA"),
        (
            "__builtin_sqrtf(*f)",
            "MUFU.RSQ; FMUL.FTZ; FMUL.FTZ 0.5; FFMA; FFMA",
        ),
    ];
    for (value, expected) in cases {
        let folder = Folder::with(&[("a.ptx", &kernel(&format!("*f = {value};"), ""))]);
        for chip in [75, 80, 86, 89, 90, 100, 120] {
            folder.cuda(&format!("ptxas -arch sm_{chip} a.ptx -o a.cubin"));
            let listing = folder.cuda("nvdisasm -c a.cubin");
            let lines = listing.lines().take_while(|it| !it.contains("EXIT"));
            let step = |line: &str| {
                let words = line.split([' ', ',', ';']).filter(|it| !it.is_empty());
                let is_register = |it: &str| it.contains('R') && it.ends_with(char::is_numeric);
                let kept: Vec<_> = words.skip(1).filter(|it| !is_register(it)).collect();
                let is_float = kept.first()?.starts_with('F') || kept[0].starts_with("MUFU");
                is_float.then(|| kept.join(" "))
            };
            let steps: Vec<_> = lines.filter_map(step).collect();
            assert_eq!(steps.join("; "), expected, "sm_{chip}");
        }
    }
}

#[test]
fn a_call_with_a_constant_argument_is_folded() {
    let ptx = kernel(
        "d[0] = sin(0.5); d[1] = pow(1.5, 2.5); f[0] = erff(0.3f) + cbrtf(5);",
        "",
    );
    assert!(!ptx.contains("fma") && !ptx.contains("call"), "{ptx}");
}

#[test]
fn a_call_is_hoisted_out_of_a_loop() {
    for call in ["sin(x)", "pow(x, x)", "erf(x)", "hypot(x, 2)"] {
        let body = format!(
            "double x = d[0];\n#pragma nounroll\nfor (int i = 0; i < n; ++i) ((volatile double *)d)[1] = {call};"
        );
        let ptx = kernel(&body, "");
        let before_store = ptx.split_once("st.volatile").unwrap().0;
        let (before_loop, in_loop) = before_store.rsplit_once("\n$L__BB").unwrap();
        let label = format!("$L__BB{};", in_loop.split_once(':').unwrap().0);
        let loops_back = ptx[before_store.len()..]
            .split_once("\n$L__BB")
            .unwrap()
            .0
            .contains(&label);
        assert!(
            loops_back && before_loop.contains("fma") && !in_loop.contains("fma"),
            "{call}: {ptx}"
        );
    }
}

#[test]
fn sine_and_cosine_of_one_angle_share_their_work() {
    let count = |body| kernel(body, "").matches("fma.").count();
    assert_eq!(
        count("double x = d[0]; d[1] = sin(x); d[2] = cos(x);"),
        count("sincos(d[0], d + 1, d + 2);")
    );
}

#[test]
fn a_programs_own_use_of_a_math_name_does_not_capture_the_builtin() {
    let source = "static __attribute__((noinline)) int exp(int n) { return n * n; }\n\
                  int main(int argc, char **argv) { return exp(argc) + __builtin_exp(argc); }";
    assert!(ptx_of(&program(source), "-w").contains("fma.rn.f64"));
}

#[test]
fn each_floating_point_flag_works_on_its_own() {
    let body = "f[0] = f[1] / f[2]; f[3] = sqrtf(f[4]); f[5] = f[6] * f[7] + f[8];";
    let cases = [
        ("", "div.rn.f32 sqrt.rn.f32 fma.rn.f32"),
        ("-ffp-contract=off", "div.rn.f32 sqrt.rn.f32 mul.rn.f32"),
        ("-fgpu-approx-div", "div.approx.f32 sqrt.rn.f32 fma.rn.f32"),
        (
            "-fgpu-approx-sqrt",
            "div.rn.f32 sqrt.approx.ftz.f32 fma.rn.f32",
        ),
        (
            "-fgpu-flush-denormals-to-zero",
            "div.rn.ftz.f32 sqrt.rn.ftz.f32 fma.rn.ftz.f32",
        ),
        ("-fgpu-approx-div -fno-gpu-approx-div", "div.rn.f32"),
    ];
    for (flags, instructions) in cases {
        let ptx = kernel(body, flags);
        assert!(
            instructions.split(' ').all(|it| ptx.contains(it)),
            "{flags}: {ptx}"
        );
    }
    let across_statements = "float product = f[0] * f[1]; f[2] = product + f[3];";
    assert!(!kernel(across_statements, "").contains("fma."));
    assert!(kernel(across_statements, "-ffp-contract=fast").contains("fma."));
}

#[test]
fn on_amd_the_start_up_kernel_flushes_if_main_does() {
    let folder =
        program("int main(int argc, char **argv) { volatile float x = argc; return x / 3 / x; }");
    // An IEEE division turns subnormals on for its own steps, where the kernel has them off.
    let switches_mode = |flags| amd_assembly(&folder, flags).contains("s_setreg");
    assert!(switches_mode("-fgpu-flush-denormals-to-zero") && !switches_mode(""));
    assert!(!amd_assembly(&folder, "-fgpu-approx-div").contains("v_div_fixup"));
}

#[test]
fn fast_math_uses_the_hardware_and_can_be_mixed_with_the_other_modes() {
    let fast = kernel(
        "f[0] = expf(f[1]); sincosf(f[2], f + 3, f + 4); f[5] = powf(f[6], f[7]);",
        "-ffast-math",
    );
    assert!(
        ["ex2.approx", "sin.approx", "cos.approx", "lg2.approx"]
            .iter()
            .all(|it| fast.contains(it))
    );
    assert!(!fast.contains("fma."), "{fast}");

    let mixed = kernel(
        "f[0] = expf(f[1]) + gpuc_fast_expf(f[1]) + cr_expf(f[1]);",
        "",
    );
    assert_eq!(mixed.matches("ex2.approx").count(), 1);
    assert!(mixed.contains("fma.rn.f32") && mixed.contains("fma.rn.f64"));
}

#[test]
fn cudas_special_functions_stay_off_fp64_in_float() {
    for name in "erfcx erfcinv normcdf normcdfinv cyl_bessel_i0 cyl_bessel_i1".split(' ') {
        let ptx = kernel(&format!("f[0] = {name}f(f[1]);"), "");
        assert!(ptx.contains("fma.rn.f32") && !ptx.contains("f64"), "{name}");
    }
}

#[test]
fn the_fast_activations_use_the_instruction_of_a_chip_that_has_one() {
    let body = "f[0] = tanhf(f[1]); f[2] = erff(f[3]); f[4] = gpuc_fast_tanhf(f[5]);";
    for (chip, instruction) in [("sm_70", "ex2.approx"), ("sm_75", "tanh.approx")] {
        let ptx = kernel(body, &format!("-ffast-math --offload-arch={chip}"));
        assert_eq!(ptx.matches(instruction).count(), 3, "{ptx}");
    }
}

#[test]
fn correct_rounding_holds_for_the_whole_program_wherever_its_flag_is_given() {
    let main = "#include <cmath>\n#include <cstdio>\n\
                float other(float);\n\
                int main() { volatile float x = 39.131924f; printf(\"%a %a\\n\", std::exp(x), other(x)); }";
    let other = "#include <cmath>\nfloat other(float x) { return std::exp(x); }";
    let folder = Folder::with(&[("main.cpp", main), ("other.cpp", other)]);
    let run = |flags: [&str; 3]| {
        folder.succeed(&format!("gpuc-c++ -O0 -c main.cpp {}", flags[0]));
        folder.succeed(&format!("gpuc-c++ -c other.cpp {}", flags[1]));
        folder.succeed(&format!("gpuc-c++ main.o other.o {}", flags[2]));
        folder.succeed("gpu-loader a.elf")
    };
    let (on, nearest) = ("-fgpu-correctly-rounded-math", "0x1.5f068ap+56");
    assert_eq!(run(["", on, ""]), format!("{nearest} {nearest}\n"));
    assert_eq!(run(["", "", on]), format!("{nearest} {nearest}\n"));
    let off = format!("{on} -fno-gpu-correctly-rounded-math");
    assert!(!run([&off; 3]).contains(nearest));
}

#[test]
fn a_program_may_have_its_own_use_for_the_names_that_c_leaves_to_it() {
    let c = "#include <math.h>\n#include <gpuc/math.h>\n\
             static int y1 = 3, j0 = 4, signgam = 5;\n\
             static float normcdf(float x) { return x + 1; }\n\
             int main(void) { return normcdf(y1 + j0 + signgam) != 13; }";
    let cxx = "#include <cmath>\n#include <gpuc/math.h>\n\
               double y0 = 2;\ndouble erfcx(double x) { return x + 1; }\n\
               int main() { return erfcx(y0) != 3; }";
    let folder = Folder::with(&[("a.c", c), ("a.cpp", cxx)]);
    for build in ["gpuc-cc -Werror a.c", "gpuc-c++ -Werror a.cpp"] {
        folder.succeed(build);
        folder.succeed("gpu-loader a.elf");
    }
}
