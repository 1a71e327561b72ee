//! What a program may do on the host.

use gpuc_proto::posix::{at, control};
use gpuc_proto::system::Request;

/// What a program may do on the host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Access {
    #[default]
    Full,
    /// It can read and write the three standard streams. Every call that names a file or a command,
    /// or that would change anything else about those streams' files, fails with `EACCES`.
    Sandbox,
}

impl Access {
    /// Every request is listed, so a new one cannot be allowed by oversight.
    pub(super) fn allows(self, request: Request, [_, second, _]: [u64; 3]) -> bool {
        use Request::*;

        let is_harmless = match request {
            // A sandboxed program's descriptors are copies of the standard streams, or its own pipes.
            Read | Write | WriteHeld | ReadAt | WriteAt | Seek | Sync | IsTerminal | Query
            | OpenStream | Duplicate | Replace | Pipe | Close | CloseStandard | CheckDropped
            | CheckMappable => true,
            Status => second & at::HANDLE != 0,
            // The process that started this one shares those flags.
            Control => second != control::SET_STATUS_FLAGS,
            Now | LocalTime | MakeTime | Zone | ZoneName | Identity | Random | Map | Unmap
            | CheckMapped => true,
            // The first never fails, the second can say whether there is a shell, and the third
            // may name a file. Each checks the access for itself.
            SetMask | Run | SetZone => true,
            Open | OpenAgain | OpenTemporary | TemporaryName | Remove | Unlink | Rename
            | FileSystemStatus | CheckAccess | SetMode | SetOwner | SetTimes | SetLength
            | Allocate | ChangeFolder | MakeFolder | MakeFifo | Link | SymbolicLink | ReadLink
            | RealPath | ReadFolder | Lock | SystemName => false,
        };
        is_harmless || self == Self::Full
    }
}
