//! The types, constants and prototypes of POSIX's headers are glibc's.

#![cfg(target_arch = "x86_64")]

use std::collections::BTreeSet;
use std::fs;

use crate::tools::{Folder, prefix};

const HEADERS: &str = "byteswap.h dirent.h dlfcn.h endian.h fcntl.h limits.h sys/ioctl.h sys/mman.h \
    sys/param.h sys/stat.h sys/statvfs.h sys/time.h sys/types.h sys/uio.h sys/utsname.h time.h unistd.h \
    utime.h";
const TYPES: &str = "blkcnt_t blksize_t caddr_t clock_t clockid_t dev_t fsblkcnt_t fsfilcnt_t gid_t id_t \
    ino64_t ino_t key_t loff_t mode_t nlink_t off64_t off_t pid_t quad_t ssize_t suseconds_t time_t u_char \
    u_int u_int16_t u_int32_t u_int8_t u_long u_quad_t u_short uid_t uint ulong useconds_t ushort";
const STRUCTS: [&str; 8] = [
    "dirent d_ino d_off d_reclen d_type d_name",
    "flock l_type l_whence l_start l_len l_pid",
    "iovec iov_base iov_len",
    "stat st_dev st_ino st_nlink st_mode st_uid st_gid st_rdev st_size st_blksize st_blocks st_atime \
     st_atim.tv_nsec st_mtime st_ctime",
    "statvfs f_bsize f_frsize f_blocks f_bfree f_bavail f_files f_ffree f_favail f_fsid f_flag f_namemax",
    "utimbuf actime modtime",
    "utsname sysname nodename release version machine domainname",
    "winsize ws_row ws_col ws_xpixel ws_ypixel",
];
const MACRO_CALLS: &str = "S_ISDIR(040755) S_ISREG(0120777) S_ISLNK(0120777) IFTODT(0100644) \
    DTTOIF(DT_DIR) howmany(9,4) roundup(9,4) roundup(9,5) powerof2(12) MIN(1,2) MAX(1,2)";

fn includes(headers: &str) -> String {
    let lines = headers.split(' ').map(|it| format!("#include <{it}>\n"));
    "#define _GNU_SOURCE\n".to_owned() + &lines.collect::<String>()
}

/// The macros that stand for numbers.
fn constants(headers: &str) -> BTreeSet<String> {
    let listing = Folder::with(&[("a.c", &includes(headers))]).succeed("gpuc-cc -E -dM a.c");
    let constant = |line: &str| {
        let (name, value) = line.strip_prefix("#define ")?.split_once(' ')?;
        let is_plain = |it: u8| it.is_ascii_uppercase() || it.is_ascii_digit() || it == b'_';
        let is_public = name.bytes().all(is_plain) && !name.starts_with("__");
        (is_public && !value.is_empty()).then(|| name.to_owned())
    };
    listing.lines().filter_map(constant).collect()
}

/// A number for each type that an expression can have.
fn kind_of(value: &str) -> String {
    format!(
        "_Generic({value}, unsigned char: 1, short: 2, unsigned short: 3, int: 4, unsigned: 5, \
         long: 6, unsigned long: 7, char *: 8, void *: 9)"
    )
}

#[test]
fn every_constant_type_and_field_is_glibcs() {
    let mut values = Vec::from_iter(&constants(HEADERS) - &constants("stdint.h stddef.h"));
    assert!(values.len() > 200 && values.contains(&"PATH_MAX".into()));
    values.extend(MACRO_CALLS.split(' ').map(String::from));
    values.extend(TYPES.split(' ').map(|it| kind_of(&format!("({it})0"))));
    for line in STRUCTS {
        let (name, fields) = line.split_once(' ').unwrap();
        values.push(format!("sizeof(struct {name})"));
        for field in fields.split(' ') {
            values.push(format!("__builtin_offsetof(struct {name}, {field})"));
            values.push(kind_of(&format!("((struct {name} *)0)->{field}")));
        }
    }

    // The host's build prints an assertion for each, which the device's build must then pass.
    let print = |it: &String| {
        format!("printf(\"_Static_assert((long)({it}) == %ldUL);\\n\", (long)({it}));\n")
    };
    let prints: String = values.iter().map(print).collect();
    let start = includes(HEADERS);
    let program = format!("{start}#include <stdio.h>\nint main(void) {{\n{prints}}}\n");
    let folder = Folder::with(&[("host.c", &program)]);
    folder.succeed("cc host.c");
    let assertions = folder.succeed("sh -c ./a.out");
    fs::write(folder.path("device.c"), start + &assertions).unwrap();
    for chip in ["sm_70", "gfx942"] {
        folder.succeed(&format!(
            "gpuc-cc -std=gnu23 -w -fsyntax-only --offload-arch={chip} device.c"
        ));
    }
}

#[test]
fn every_prototype_is_compatible_with_glibcs() {
    let mut program = includes(HEADERS);
    for header in HEADERS.split(' ') {
        let text = fs::read_to_string(prefix().include().join(header)).unwrap();
        let is_prototype =
            |line: &&str| line.starts_with(char::is_alphabetic) && line.ends_with(");");
        program.extend(
            text.lines()
                .filter(is_prototype)
                .map(|it| it.to_owned() + "\n"),
        );
    }
    assert!(program.lines().count() > 100);
    Folder::with(&[("a.c", &program)]).succeed("cc -fsyntax-only a.c");
}
