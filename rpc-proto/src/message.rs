//! What one lane says to the host: a [`Head`], and then the words that its [`Opcode`] lists.
//!
//! - A *text* is bytes packed little-endian, up to and including the word that holds their NUL.
//!   A null pointer is the one word [`NULL_TEXT`].
//! - A *wide text* is one word for each character and then a zero, or the one word [`NULL_TEXT`].
//! - *Bytes* are a length, and then that many bytes, padded to a whole word.
//! - An answered call starts with the index of its reply cell. Its answer is an `i64`, where a
//!   negative value is an `errno`, negated.

/// No text starts with this word: nothing follows a NUL, and no character is this large.
pub const NULL_TEXT: u64 = !0xff;

/// The number of `stdout` in a message.
pub const STDOUT: u32 = 1;
/// The number of `stderr` in a message.
pub const STDERR: u32 = 2;

/// Beside the stream of a `printf`: its sender has stored no count for a `%n`.
pub const STORES_NO_COUNTS: u32 = 1 << 8;

/// What a message asks for. Built images hold these numbers, so none may change its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum Opcode {
    /// Formats to the stream in the detail: the format as a text, unless the record shares one,
    /// and then each argument in the order of its use. A `%n` takes one word, which is ignored.
    Printf = 1,
    /// The same for a format with a `%m`, after a word that holds `errno`.
    PrintfErrno = 10,
    /// A `Printf` that prints nothing, and is answered in the reply cell in the detail: with the
    /// count of the `%n` whose word is not zero, or -1 if formatting ends before that.
    Count = 11,
    /// Writes *bytes* to the stream in the detail.
    Write = 2,
    /// The same for a part of a line. The host holds the sender's text for that stream until its
    /// newline comes, or a part with no bytes.
    WritePart = 40,
    /// Answered, once all earlier output has been written.
    Flush = 3,
    /// Ends the program with the status in the detail.
    Exit = 4,
    /// Ends the program abnormally.
    Abort = 5,
    /// Ends the program with a failed assertion: the line, and the texts of the expression, the
    /// file and the function.
    Assert = 6,
    /// The [`Report`](crate::heap::Report) in the detail, with its four words.
    Heap = 16,
    /// Answered: the [`Request`](crate::system::Request) in the detail.
    System = 7,
    /// A piece of a failure or of a declaration: see [`testing`](crate::testing).
    Test = 17,
    /// A posted host call: see [`call`](crate::call).
    Post = 9,
    /// Adds *bytes* to what the host holds for the file whose handle is in the detail, until a
    /// [`WriteHeld`](crate::system::Request::WriteHeld) or a flush on the host.
    Hold = 32,
    /// The [`Report`](crate::thread_state::Report) in the detail.
    ThreadState = 33,
    /// Ends the program abnormally, with two texts: a message, and what stands for a `%s` in it.
    Fatal = 24,
    /// A check of `-fsanitize=undefined` has failed: see [`sanitizer`](crate::sanitizer).
    Sanitizer = 25,
}

/// The first word of a message. Each lane has its own, because lanes that meet in one function
/// may have come from different callers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head(pub u64);

impl Head {
    /// `detail` keeps its low 24 bits. `words` counts the words that follow the head.
    #[inline]
    pub fn new(opcode: Opcode, detail: u32, words: u32) -> Self {
        Self(u64::from(words) << 32 | u64::from(detail << 8 | opcode as u32))
    }

    pub fn opcode_byte(self) -> u8 {
        self.0 as u8
    }

    pub fn detail(self) -> u32 {
        self.0 as u32 >> 8
    }

    pub fn words(self) -> u32 {
        (self.0 >> 32) as u32
    }
}
