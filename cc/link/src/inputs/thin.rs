//! Thin archives, which hold the paths of their members and not their bytes.
//!
//! The `object` crate cannot read one to which an ordinary archive has been added.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Context, Result};
use object::archive::Header;
use object::read::archive::ArchiveFile;

/// Where a member is: a file, and the offset of its header if that file is an archive.
type Place<'a> = (&'a OsStr, Option<usize>);

/// The name and the bytes of each member. `rest` is the archive without its magic number.
pub fn members(archive: &Path, rest: &[u8]) -> Result<Vec<(String, Vec<u8>)>> {
    let shown = archive.display();
    let places = places(rest).with_context(|| format!("{shown} is damaged"))?;
    let read = |(name, offset): Place| {
        let file = archive.with_file_name("").join(name);
        let about = |problem| format!("{problem} {}, a member of {shown}", file.display());
        let bytes = fs::read(&file).with_context(|| about("cannot read"))?;
        match offset {
            None => Ok((name.display().to_string(), bytes)),
            Some(offset) => member_at(&bytes, offset).with_context(|| about("run ar again on")),
        }
    };
    places.into_iter().map(read).collect()
}

fn places(mut rest: &[u8]) -> Option<Vec<Place<'_>>> {
    let (mut places, mut names) = (Vec::new(), &[][..]);
    while !rest.is_empty() {
        let (header, after) = object::pod::from_bytes::<Header>(rest).ok()?;
        rest = after;
        let name = str::from_utf8(&header.name).ok()?.split(' ').next()?;
        // Only the tables of symbols and of names have their data here.
        if let "/" | "/SYM64/" | "//" = name {
            let size: usize = str::from_utf8(&header.size).ok()?.trim().parse().ok()?;
            if name == "//" {
                names = rest.get(..size)?;
            }
            rest = rest.get(size.next_multiple_of(2)..)?;
            continue;
        }
        let mut numbers = name.strip_prefix('/')?.split(':').map(str::parse::<usize>);
        let entry = names.get(numbers.next()?.ok()?..)?;
        let path = entry
            .split(|&byte| byte == b'\n')
            .next()?
            .strip_suffix(b"/")?;
        places.push((OsStr::from_bytes(path), numbers.next().transpose().ok()?));
    }
    Some(places)
}

fn member_at(archive: &[u8], offset: usize) -> Option<(String, Vec<u8>)> {
    let start = offset.checked_add(size_of::<Header>())? as u64;
    let mut members = ArchiveFile::parse(archive)
        .ok()?
        .members()
        .map_while(Result::ok);
    let member = members.find(|member| member.file_range().0 == start)?;
    let name = String::from_utf8_lossy(member.name()).into();
    Some((name, member.data(archive).ok()?.to_vec()))
}
