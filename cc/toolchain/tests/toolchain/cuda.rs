use gpuc_toolchain::Cuda;

use crate::machine::{self, assert_fails, lay_out, path};

const TOOLS: [&str; 4] = ["bin/nvcc", "bin/ptxas", "bin/nvdisasm", "bin/cuobjdump"];
const LIBDEVICE: &str = "nvvm/libdevice/libdevice.10.bc";

#[test]
fn a_toolkit_is_found_by_its_nvcc_on_the_path() {
    machine::run(&[], || {
        lay_out(".", &TOOLS);
        lay_out(".", &[LIBDEVICE]);
        let cuda = Cuda::find().unwrap();
        assert_eq!(cuda.tool("ptxas"), path("bin/ptxas"));
        assert_eq!(cuda.libdevice(), path(LIBDEVICE));
    });
}

#[test]
fn no_other_toolkit_stands_in_for_a_bad_gpuc_cuda() {
    machine::run(&[("GPUC_CUDA", "chosen")], || {
        lay_out(".", &TOOLS);
        lay_out(".", &[LIBDEVICE]);
        lay_out("chosen", &TOOLS);
        assert!(Cuda::find().is_none());
        assert_fails(
            Cuda::find_or_fetch(),
            &["GPUC_CUDA", "libdevice.10.bc is missing"],
        );

        lay_out("chosen", &[LIBDEVICE]);
        assert_eq!(
            Cuda::find().unwrap().nvcc().get_program(),
            path("chosen/bin/nvcc")
        );
    });
}
