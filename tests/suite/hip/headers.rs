//! Each function, struct, constant and message of our library, against AMD's own.
//!
//! The headers are those of HIP 5.7, unless `ROCM_PATH` names others. What they do not declare is left out.

use std::collections::BTreeSet;

use gpuc_hip::description::*;

use crate::attach::simulated;
use crate::host::headers::{assert_hold, checks_of, exports};
use crate::host::host;
use crate::offload::toolchains::{HIP, quoted};
use crate::tools::Folder;

/// Without `__cplusplus` there are no overloads, so each name is one function.
const PRELUDE: &str = "
#include <cstdint>
#include <cstdlib>
#include <cstring>
#define __HIP_PLATFORM_AMD__
#pragma push_macro(\"__cplusplus\")
#undef __cplusplus
#define _Bool bool
#include <hip/hip_runtime_api.h>
#pragma pop_macro(\"__cplusplus\")
";

#[test]
fn signatures_structs_and_constants_agree_with_the_headers() {
    let (folder, include) = (Folder::with(&[("a.cpp", PRELUDE)]), HIP.include());
    let text = folder.succeed(&format!(
        "c++ -w -E -dD a.cpp -isystem {}",
        quoted(&include)
    ));
    let declared = BTreeSet::from_iter(text.split(|it: char| !it.is_alphanumeric() && it != '_'));
    let is_new = declared.contains("hipGetDevicePropertiesR0600");
    let own = |name: &'static str| {
        let name = name
            .strip_suffix(if is_new { "__6" } else { "__5" })
            .unwrap_or(name);
        // The later headers give the plain name to the revised function.
        let is_renamed = is_new && ["hipGetDeviceProperties", "hipChooseDevice"].contains(&name);
        (name.to_lowercase().contains("hip") && declared.contains(name) && !is_renamed)
            .then_some(name)
    };
    let mut checks = checks_of(CALLS, STRUCTS, CONSTANTS, own);
    assert!(checks.len() > 300, "{}", checks.len());

    let column = usize::from(is_new);
    checks.push(format!(
        "sizeof(hipDeviceProp_t) == {}",
        PROPERTIES_BYTES[column]
    ));
    let fields = ATTRIBUTES.iter().filter_map(|it| it.field).chain(FIELDS);
    for (field, at) in fields.filter(|it| it.1[column] != 0) {
        checks.push(format!(
            "offsetof(hipDeviceProp_t, {field}) == {}",
            at[column]
        ));
    }
    let errors = ERRORS.iter().map(|it| (it.name.to_str().unwrap(), it.code));
    let numbered = ATTRIBUTES
        .iter()
        .map(|it| (it.name, it.number))
        .chain(errors);
    checks
        .extend(numbered.filter_map(|(name, number)| Some(format!("{} == {number}", own(name)?))));
    assert_hold(
        PRELUDE,
        &include,
        &checks,
        "Takes<decltype(hipMalloc)>::these({{8, 4}, {8, 0}})",
    );
}

#[test]
fn each_library_has_every_symbol_and_version_of_amds() {
    let names = |library: &std::path::Path| {
        let all = exports(library)
            .into_iter()
            .filter(|it| !it.starts_with("hiprtc"));
        let names = all.map(|it| it.split('@').next().unwrap().to_owned());
        BTreeSet::from_iter(names.filter(|it| it.contains("hip")))
    };
    let theirs = names(&HIP.libraries().join("libamdhip64.so"));
    assert!(theirs.len() > 400 && theirs.contains("hip_6.0"));
    for release in 5..=7 {
        let ours = names(&simulated::folder().join(format!("libamdhip64.so.{release}")));
        assert_eq!(Vec::from_iter(theirs.difference(&ours)), [""; 0]);
    }
}

#[test]
fn errors_have_the_words_of_amds_runtime() {
    let codes = String::from_iter(ERRORS.iter().map(|it| format!("{},", it.code)));
    let source = format!(
        r#"#include <hip/hip_runtime_api.h>
        #include <stdio.h>
        int codes[] = {{{codes} 12345}};
        int main(void) {{
            const char *text;
            for (size_t at = 0; at < sizeof codes / sizeof *codes; ++at)
                printf("%s: %s, %d\n", hipGetErrorName(codes[at]), hipGetErrorString(codes[at]),
                       hipDrvGetErrorString(codes[at], &text));
        }}"#
    );
    let folder = Folder::with(&[("a.c", &source)]);
    let [include, libraries] = [HIP.include(), HIP.libraries()].map(quoted);
    folder.succeed(&format!(
        "cc a.c -D__HIP_PLATFORM_AMD__ -I {include} -L {libraries} -lamdhip64 -Wl,--allow-shlib-undefined"
    ));
    let theirs = folder.succeed(&format!("env LD_LIBRARY_PATH={libraries} ./a.out"));
    assert_eq!(host(&folder, "./a.out").expect(0, &[]), theirs);
}
