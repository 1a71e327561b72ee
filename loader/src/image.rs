//! Reads what the user asks to run: an image, or bare PTX, a cubin or an AMD code object.

use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use gpuc_image::Kind;
use object::Endianness;
use object::elf::{ELFMAG, EM_AMDGPU, EM_CUDA, FileHeader64};
use object::read::elf::FileHeader;

const MAX_BYTES: u64 = 1 << 30;

/// The code for one target.
pub struct Code {
    pub kind: Kind,
    /// Empty for a bare file, where only the driver can tell whether it fits.
    pub arch: String,
    pub bytes: Vec<u8>,
}

pub struct Image {
    name: String,
    pub codes: Vec<Code>,
}

impl Image {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let read = || {
            let metadata = fs::metadata(path)
                .map_err(|error| anyhow!("{error}; name a file that gpuc-cc has built"))?;
            let kind = metadata.file_type();
            ensure!(
                !kind.is_dir(),
                "it is a folder; name the file that gpuc-cc has built"
            );
            ensure!(
                !std::os::unix::fs::FileTypeExt::is_char_device(&kind),
                "it is a device; name the file that gpuc-cc has built"
            );
            let too_large = "it is over 1 GiB; name the file that gpuc-cc has built";
            ensure!(metadata.len() <= MAX_BYTES, too_large);
            // A pipe has no length.
            let mut bytes = Vec::new();
            fs::File::open(path)?
                .take(MAX_BYTES + 1)
                .read_to_end(&mut bytes)?;
            ensure!(bytes.len() as u64 <= MAX_BYTES, too_large);
            codes(&bytes)
        };
        let codes = read().with_context(|| format!("cannot run {name}"))?;
        Ok(Self { name, codes })
    }

    /// The error for an image that has nothing for `device`, which `arch` would have served.
    pub fn lacks_code_for(&self, device: &str, arch: &str) -> anyhow::Error {
        let archs = self
            .codes
            .iter()
            .map(|code| match (code.arch.as_str(), code.kind) {
                ("", Kind::CodeObject) => "an AMD GPU",
                ("", _) => "an NVIDIA GPU",
                (arch, _) => arch,
            });
        anyhow!(
            "{} has code for {}, and none for {device}; build it with --offload-arch={arch}",
            self.name,
            archs.collect::<Vec<_>>().join(", ")
        )
    }
}

fn codes(bytes: &[u8]) -> Result<Vec<Code>> {
    ensure!(!bytes.is_empty(), "it is empty; build it with gpuc-cc");
    let bare = |kind, bytes: &[u8]| {
        Ok(vec![Code {
            kind,
            arch: String::new(),
            bytes: bytes.to_vec(),
        }])
    };
    if !bytes.starts_with(&ELFMAG) {
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let mut lines = text.split(|&byte| byte == b'\n');
        if lines.any(|line| line.trim_ascii_start().starts_with(b".version")) {
            return bare(Kind::Ptx, text);
        }
        bail!("it is not an image; if it is a source file, build it first with gpuc-cc");
    }
    let header = FileHeader64::<Endianness>::parse(bytes);
    match header.map(|header| header.e_machine(Endianness::Little)) {
        Ok(EM_CUDA) => return bare(Kind::Cubin, whole_elf(bytes)?),
        Ok(EM_AMDGPU) => return bare(Kind::CodeObject, whole_elf(bytes)?),
        _ => {}
    }
    let entries = gpuc_image::read(bytes)?;
    ensure!(
        entries.iter().all(|entry| entry.kind != Kind::Bitcode),
        "it is an object file; link it with gpuc-cc"
    );
    let codes = entries.into_iter().map(|entry| Code {
        kind: entry.kind,
        arch: entry.arch.to_owned(),
        bytes: entry.code.to_vec(),
    });
    Ok(codes.collect())
}

/// A driver is given no length, so it would read past the end of a file that has been cut.
fn whole_elf(bytes: &[u8]) -> Result<&[u8]> {
    object::File::parse(bytes).map_err(|error| gpuc_image::Error::Damaged(error.to_string()))?;
    Ok(bytes)
}
