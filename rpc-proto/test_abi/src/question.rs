//! What a thread asks the runner.
//!
//! It sends a [`Kind::Question`](crate::Kind::Question) item, and then reads the answer in pieces, by
//! host calls of [`ANSWER_CALL`]. An answer is a series of 64-bit numbers. A *text* is its length and
//! then its bytes, padded to a whole number. A *part* is a result's [`Kind`](crate::Kind), file, line
//! and message.

/// The id of the host call that fills its buffer with the next bytes of the thread's answer.
pub const ANSWER_CALL: u32 = 0xffff_7e57;

/// It is the item's line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "decode", derive(strum::FromRepr))]
#[repr(u8)]
pub enum Question {
    /// Takes a name. Gives whether the flag has been set, and its value.
    ReadFlag = 0,
    /// Takes a name, a value, and whether that overrides the command line.
    SetFlag = 1,
    /// Takes a regular expression, a text, and whether all of that must match. Gives 1, 0, or -1 for a bad pattern.
    Match = 2,
    /// Starts to keep what is written to a stream. Gives 0 if that has started already.
    Capture = 3,
    /// Ends that. Gives 0 if it had not started, and the text.
    Captured = 4,
    /// Ends an [`Intercept`](crate::Kind::Intercept). Gives a count and that many parts.
    Intercepted = 5,
    /// Takes the line of a death test. Gives a [`Fate`], a status as `wait` has it, and a text from stderr.
    Death = 6,
    /// Gives [`Update`]s, as far as one of the last two.
    NextEvent = 7,
    /// Prints the runner's own lines for the current event.
    PrintEvent = 8,
}

/// What has become of a death test's statement, or what to do with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "decode", derive(strum::FromRepr))]
#[repr(u8)]
pub enum Fate {
    /// This load of the image is for this statement.
    Execute = 0,
    /// It is for another one.
    PassOver = 1,
    Died = 2,
    Lived = 3,
    /// It has left the function.
    Returned = 4,
    /// The text says why.
    Unknown = 5,
}

/// A change to the device's copy of the runner's state. Its values follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "decode", derive(strum::FromRepr))]
#[repr(u8)]
pub enum Update {
    /// The count of suites, and for each the count of its tests and their fields.
    ListTests = 0,
    /// An iteration and its seed. Then each suite's index in turn, followed by its tests'.
    OrderTests = 1,
    /// The current suite and test, or -1.
    Enter = 2,
    /// A part, for the result of what is current.
    AddPart = 3,
    /// That result's start and length in milliseconds, and a count of keys and values.
    Summarise = 4,
    /// The last event is over.
    Finish = 5,
    /// An [`Event`], and how many listeners have had it.
    Announce = 6,
    UpToDate = 7,
}

/// A call of `TestEventListener`. From `SetUpEnd` on, the last listener has it first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "decode", derive(strum::FromRepr))]
#[repr(u8)]
pub enum Event {
    ProgramStart = 0,
    IterationStart = 1,
    SetUpStart = 2,
    SuiteStart = 3,
    /// The old name of `SuiteStart`. It follows that, and is the one that the console shows.
    CaseStart = 4,
    TestStart = 5,
    TestDisabled = 6,
    PartResult = 7,
    TearDownStart = 8,
    SetUpEnd = 9,
    TestEnd = 10,
    SuiteEnd = 11,
    CaseEnd = 12,
    TearDownEnd = 13,
    IterationEnd = 14,
    ProgramEnd = 15,
}
