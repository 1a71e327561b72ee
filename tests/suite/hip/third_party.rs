//! AMD's own libraries of algorithms.

use gpuc_tests::workspace;

use super::hipcc;
use crate::host::host;
use crate::offload::toolchains::{HIP, quoted};
use crate::tools::Folder;

#[test]
#[ignore = "it takes a minute to compile"]
fn rocthrust_hipcub_and_rocprim_agree_with_the_hosts_algorithms() {
    let (folder, hipcc) = (Folder::with(&[]), hipcc("gfx942,gfx1100"));
    let [include, source] = [
        HIP.algorithms().unwrap(),
        workspace().join("tests/suite/hip/third_party.hip"),
    ]
    .map(quoted);
    folder.succeed(&format!("{hipcc} -D__HIP_PLATFORM_AMD__ -std=c++17 -w -isystem {include} {source} -Wl,--allow-shlib-undefined"));
    for chip in ["gfx942", "gfx1100"] {
        assert_eq!(
            host(&folder, &format!("--chip {chip} ./a.out")).expect(0, &[]),
            "all agree\n"
        );
    }
}
