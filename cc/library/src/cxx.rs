//! Builds libc++'s binary library, as one module of generic bitcode for each vendor.
//!
//! Most of it is libc++'s own sources, unedited. Where `device/cxx` defines a name too, that wins.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use gpuc_chip::Vendor;
use gpuc_link::inputs::LIBRARY_ARCH;
use gpuc_link::{attributes, cxx, language, mend, preload};
use gpuc_llvm::{Context, Linkage, Machine, Module, Target, isolate};
use gpuc_toolchain::{Libcxx, Llvm, Prefix, files, output_of};

use crate::steps::{member, oldest_chip};

/// Each row is compiled as one unit, because reading the headers takes most of the time. The first
/// three files of the second row define classes anew, so they cannot join the first.
const UNITS: [(&str, &str); 3] = [
    (
        "libcxx/src",
        "locale ios ios.instantiations strstream regex system_error stdexcept any functional \
         optional variant mutex condition_variable shared_mutex thread",
    ),
    (
        "libcxx/src",
        "error_category mutex_destructor condition_variable_destructor charconv ryu/d2fixed \
         ryu/d2s ryu/f2s",
    ),
    (
        "libcxxabi/src",
        "private_typeinfo stdlib_exception stdlib_typeinfo",
    ),
];
const FLAGS: &str = "--no-default-config -nogpulib -nostdlibinc -std=c++23 -Os -DNDEBUG \
    -fno-exceptions -frtti -fconvergent-functions -fno-builtin-printf -fno-math-errno \
    -D_LIBCPP_BUILDING_LIBRARY -D_LIBCXXABI_BUILDING_LIBRARY -D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES \
    -DLIBC_NAMESPACE=__llvm_libc_common_utils -Xclang -mcode-object-version=none \
    -Xclang -mno-constructor-aliases -xc++ /dev/null";
/// Ours are friends of libc++'s classes in all but name.
const OWN_FLAGS: &str = "-fno-access-control -Wall -Wextra -Werror -Wno-invalid-offsetof";
/// Whatever else the result depends on.
const OTHER_INPUTS: [&str; 5] = [
    "cc/library/src/cxx.rs",
    "cc/link/src/cxx",
    "cc/link/src/language",
    "cc/link/src/mend",
    "device/include",
];
/// Each link optimises what it takes. This only spares it the many small functions.
const PASSES: &str = "function(lower-expect,sroa),cgscc(inline,function(sroa,early-cse,simplifycfg,\
    instcombine<no-verify-fixpoint>,simplifycfg),function-attrs),globaldce";

/// Builds it unless it is up to date, and says where in `build_folder` it is. `prefix` must have
/// its headers.
pub fn build(
    llvm: &Llvm,
    libcxx: &Libcxx,
    workspace: &Path,
    build_folder: &Path,
    prefix: &Prefix,
) -> Result<PathBuf> {
    let output = build_folder.join("libc++.o");
    let own_folder = workspace.join("device/cxx");
    let mut inputs = files::below(&own_folder)?;
    for path in OTHER_INPUTS.map(|it| workspace.join(it)) {
        inputs.extend(files::below(&path).unwrap_or_else(|_| vec![path]));
    }
    if files::is_up_to_date(&output, &inputs) {
        return Ok(output);
    }
    gpuc_llvm::initialise(&llvm.library())?;
    let compiler = |vendor| Compiler {
        llvm,
        libcxx,
        prefix,
        vendor,
    };
    let [nvidia, amd] = Vendor::ALL.map(|it| isolate::start(|| compiler(it).library(&own_folder)));
    let bitcode = [nvidia?.wait()?, amd?.wait()?];
    // Written anew even if it is the same, so that it counts as up to date.
    std::fs::write(&output, member(LIBRARY_ARCH, &bitcode))?;
    Ok(output)
}

struct Compiler<'a> {
    llvm: &'a Llvm,
    libcxx: &'a Libcxx,
    prefix: &'a Prefix,
    vendor: Vendor,
}

impl Compiler<'_> {
    fn library(&self, own_folder: &Path) -> Result<Vec<u8>> {
        let (context, machine) = (Context::default(), Machine::generic(self.vendor)?);
        let mut library = context.empty_module();
        machine.adopt(&library);
        for (folder, names) in UNITS {
            let folder = self.libcxx.sources.join(folder);
            let sources = names.split(' ').map(|it| folder.join(format!("{it}.cpp")));
            let sources = [own_folder.join("platform.h")].into_iter().chain(sources);
            library.link(self.compile(&context, sources, "-w")?)?;
        }
        let mut own = files::below(own_folder)?;
        own.retain(|file| file.extension() == Some("cpp".as_ref()));
        let own = self.compile(&context, own.into_iter(), OWN_FLAGS)?;
        for name in own.symbols_where(|it| it.is_exported() && it.linkage() == Linkage::External) {
            if let Some(replaced) = library.symbol(&name.name()).filter(|it| it.is_exported()) {
                replaced.set_linkage(Linkage::Weak);
            }
        }
        library.link(own)?;
        attributes::adapt_rust_functions(&library);
        for function in library.defined_functions() {
            function.set_text_attribute(attributes::IN_LIBRARY, "true");
            mend::inline_as_on_a_host(function);
        }
        machine.run(&mut library, PASSES)?;
        ensure!(
            library.list_entries("llvm.global_ctors").is_empty(),
            "libc++ has a global constructor, which every program that links it would run"
        );
        library.verify()?;
        Ok(library.bitcode())
    }

    /// As `gpuc-cc` does it, up to the optimiser.
    fn compile<'c>(
        &self,
        context: &'c Context,
        sources: impl Iterator<Item = PathBuf>,
        flags: &str,
    ) -> Result<Module<'c>> {
        let mut clang = Command::new(self.llvm.clang());
        clang.args(["-target", self.vendor.triple()]);
        for flags in [FLAGS, mend::FRONT_END_FLAGS, flags] {
            clang.args(flags.split(' '));
        }
        if self.vendor == Vendor::Cuda {
            preload::for_nvidia(&mut clang, self.prefix);
        }
        clang.args(self.prefix.include_flags());
        // LLVM's repository has `libc` beside `libcxx`, and Zig has it inside.
        for folder in [
            "libcxx/src",
            "libcxx/libc",
            "libcxxabi/src",
            "libcxxabi/include",
            "libc",
        ] {
            clang
                .arg("-idirafter")
                .arg(self.libcxx.sources.join(folder));
        }
        for source in sources {
            clang.arg("-include").arg(source);
        }
        let bitcode = output_of(clang.stderr(Stdio::inherit()));
        let mut module = context.parse(&bitcode.context("libc++ does not compile")?)?;
        cxx::front_end_output(&module);
        language::front_end_output(&module);
        let target = Target::parse(&oldest_chip(self.vendor))?;
        mend::front_end_output(&mut module, &target, true)?;
        Ok(module)
    }
}
