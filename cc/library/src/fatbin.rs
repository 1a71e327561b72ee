//! NVIDIA's container of device code, for one text of PTX.
//!
//! NVIDIA does not document it. This is what `fatbinary --compress=false` writes, as a test checks.

const MAGIC: u32 = 0xba55_ed50;
const FILE_HEADER_BYTES: u16 = 16;
const ENTRY_BYTES: u32 = 64;
const PTX: u16 = 1;
const PTX_VERSION: [u16; 2] = [0, 7];
const FOR_64_BIT_LINUX: u64 = 0x11;

/// `options` are for ptxas, whenever the PTX comes to be assembled.
pub fn of_ptx(ptx: &[u8], capability: u32, options: &str) -> Vec<u8> {
    let terminated = |text: &[u8]| {
        let mut bytes = text.to_vec();
        bytes.resize((text.len() + 1).next_multiple_of(8), 0);
        bytes
    };
    let (padded_options, ptx) = (terminated(options.as_bytes()), terminated(ptx));
    let options_offset = ENTRY_BYTES + 8;
    let ptx_offset = options_offset + padded_options.len() as u32;
    [
        &MAGIC.to_le_bytes()[..],
        &1u16.to_le_bytes(),
        &FILE_HEADER_BYTES.to_le_bytes(),
        &(u64::from(ptx_offset) + ptx.len() as u64).to_le_bytes(),
        // The entry, from which the offsets count. Its zeros are for compression and a file name.
        &PTX.to_le_bytes(),
        &[1, 1],
        &ptx_offset.to_le_bytes(),
        &(ptx.len() as u64).to_le_bytes(),
        &[0; 4],
        &ENTRY_BYTES.to_le_bytes(),
        PTX_VERSION.map(u16::to_le_bytes).as_flattened(),
        &capability.to_le_bytes(),
        &[0; 8],
        &FOR_64_BIT_LINUX.to_le_bytes(),
        &[0; 16],
        &options_offset.to_le_bytes(),
        &(options.len() as u32).to_le_bytes(),
        &padded_options,
        &ptx,
    ]
    .concat()
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::process::Command;

    use gpuc_toolchain::Cuda;

    #[test]
    fn it_is_what_nvidias_tool_writes() {
        let (folder, cuda) = (tempfile::tempdir().unwrap(), Cuda::find_or_fetch().unwrap());
        let ptx = ".version 7.0\n.target sm_70\n.address_size 64\n.visible .global .u32 x;\n";
        fs::write(folder.path().join("a.ptx"), ptx).unwrap();
        let status = Command::new(cuda.tool("fatbinary"))
            .args(["--create=a.fatbin", "-64", "--compress=false", "--device-c"])
            .args([
                "--cmdline=--compile-only",
                "--image3=kind=ptx,sm=70,file=a.ptx",
            ])
            .current_dir(&folder)
            .status();
        assert!(status.unwrap().success());
        let theirs = fs::read(folder.path().join("a.fatbin")).unwrap();
        assert_eq!(super::of_ptx(ptx.as_bytes(), 70, "--compile-only"), theirs);
    }
}
