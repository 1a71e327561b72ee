//! Unformatted output.

use crate::errno;
use crate::rpc::Client;
use crate::stdio::arguments::CText;
use crate::stdio::stream::{self, File, STANDARD_ERROR, STANDARD_OUTPUT};

const EOF: i32 = -1;

#[cfg_attr(gpu, unsafe(export_name = "stdout"))]
pub static STDOUT: &File = &STANDARD_OUTPUT;
#[cfg_attr(gpu, unsafe(export_name = "stderr"))]
pub static STDERR: &File = &STANDARD_ERROR;

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn puts(text: *const u8) -> i32 {
    // SAFETY: C requires a string.
    let text = unsafe { CText::new(text) }.prefix(usize::MAX);
    stream::write(Client::attached(), STDOUT.number, text, true);
    i32::try_from(text.len() + 1).unwrap_or(i32::MAX)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn fputs(text: *const u8, file: &File) -> i32 {
    // SAFETY: C requires a string.
    let text = unsafe { CText::new(text) }.prefix(usize::MAX);
    stream::write(Client::attached(), file.number, text, false);
    1
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fputc(character: i32, file: &File) -> i32 {
    let byte = character as u8;
    stream::write(Client::attached(), file.number, &[byte], false);
    byte.into()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn putc(character: i32, file: &File) -> i32 {
    fputc(character, file)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn putchar(character: i32) -> i32 {
    fputc(character, STDOUT)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fflush(_file: Option<&File>) -> i32 {
    match stream::flush(Client::attached()) {
        Ok(()) => 0,
        Err(error) => {
            errno::set(error);
            EOF
        }
    }
}
