//! The server for calls that device code makes to the host.
