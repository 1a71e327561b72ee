//! The system calls that serve each request.

#![allow(unsafe_code)]

use std::io::{self, IsTerminal};
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::UNIX_EPOCH;

use bytemuck::{Pod, bytes_of};
use gpuc_proto::posix::{Buffer, Folder, at};
use gpuc_proto::system::Request;
use rustix::fs::{self, AtFlags, CWD, FileType, Mode};
use rustix::io::{Errno, pread, pwrite, retry_on_intr};

use super::call::Call;
use super::command::Variables;
use super::handles::Handles;
use super::mappings::{self, Mappings};
use super::open_file::OpenFile;
use super::place::{Place, Subject, WorkingFolder, open_at};
use super::sandbox::Access;
use super::{attributes, command, control, process, zone};
use crate::Mailbox;

/// What the host keeps for one program.
pub(super) struct Service {
    pub mailbox: Arc<Mailbox>,
    pub handles: Arc<Handles>,
    access: Access,
    working_folder: WorkingFolder,
    mappings: Mappings,
    /// The `umask` of a sandboxed program, which creates nothing.
    unused_mask: AtomicU32,
}

impl Service {
    pub fn new(mailbox: Arc<Mailbox>, handles: Arc<Handles>, access: Access) -> Self {
        Self {
            mailbox,
            handles,
            access,
            working_folder: WorkingFolder::default(),
            mappings: Mappings::default(),
            unused_mask: AtomicU32::new(0o022),
        }
    }

    /// Serves `Run`.
    pub async fn run(&self, call: &Call) -> io::Result<u64> {
        match call.text(0) {
            Err(Errno::FAULT) => Ok((self.access == Access::Full).into()),
            _ if self.access != Access::Full => Err(Errno::ACCESS.into()),
            text => {
                let are_all = call.numbers[0] != 0;
                let variables = call
                    .optional_text(1)?
                    .map(|text| Variables { text, are_all });
                command::run(text?, variables, &self.handles, self.working_folder.get()).await
            }
        }
    }

    /// Serves any other request. It may block.
    pub fn serve(&self, call: &Call) -> io::Result<u64> {
        if !self.access.allows(call.request, call.numbers) {
            return Err(Errno::ACCESS.into());
        }
        let ([first, second, third], handles) = (call.numbers, &*self.handles);
        let (file, subject) = (|| handles.get(first), || self.subject(call));
        let buffer = Buffer(third);
        Ok(match call.request {
            Request::Open => {
                let place = self.place(call, 0, Folder(third))?;
                handles.add(place.open(first as u32, second as u32)?)?
            }
            Request::OpenAgain => {
                let old = file()?;
                handles.add(open_at(CWD, &old.path()?, second as u32, 0)?)?
            }
            Request::OpenStream => first | file()?.open_stream(second as u32)?,
            Request::OpenTemporary => handles.add(OpenFile::new(tempfile::tempfile()?, 0)?)?,
            Request::TemporaryName => process::unused_name()?,
            Request::Pipe => control::pipe(handles, first as u32)?,
            Request::Control => control::serve(handles, call.numbers)?,

            Request::Read => file()?.read(self.staged(second, third)?)?,
            Request::Write => file()?.write(self.staged(second, third)?)?,
            Request::ReadAt => {
                let (file, to) = (file()?, self.bytes(buffer)?);
                retry_on_intr(|| pread(file.descriptor()?, &mut *to, second))? as u64
            }
            Request::WriteAt => {
                let (file, bytes) = (file()?, self.bytes(buffer)?);
                retry_on_intr(|| pwrite(file.descriptor()?, bytes, second))? as u64
            }
            Request::ReadFolder => {
                control::read_folder(file()?.descriptor()?, self.bytes(buffer)?)?
            }
            Request::Seek => file()?.seek(second, third)?,
            Request::IsTerminal => file()?.nearest_descriptor().is_terminal().into(),
            Request::Query => self.fill(
                buffer,
                &control::query(file()?.nearest_descriptor(), second)?,
            )?,
            Request::Lock => {
                match control::lock(file()?.descriptor()?, second, self.value(buffer)?)? {
                    Some(found) => self.fill(buffer, bytes_of(&found))?,
                    None => 0,
                }
            }

            Request::Status => self.fill(buffer, bytes_of(&attributes::status(&subject()?)?))?,
            Request::FileSystemStatus => {
                let status = attributes::file_system_status(&subject()?)?;
                self.fill(buffer, bytes_of(&status))?
            }
            Request::ReadLink => {
                let place = self.place(call, 0, Folder(first))?;
                let text = fs::readlinkat(place.folder(), place.path, [])?;
                let len = text.count_bytes().min(buffer.bytes() as usize);
                self.fill(buffer, &text.as_bytes()[..len])?
            }
            Request::RealPath => {
                let place = self.place(call, 0, Folder(first))?;
                let path = place.whole_path()?.canonicalize()?;
                self.fill(buffer, &[path.as_os_str().as_bytes(), &[0]].concat())?
            }

            Request::Unmap => self.mappings.unmap(first, second)?.unwrap_or(0),
            Request::CheckMapped => self.mappings.are_anonymous(first, second)?.into(),

            Request::SetMask => match (self.access, first as u32 & 0o777) {
                (Access::Full, mask) => rustix::process::umask(mask.into()).bits().into(),
                (Access::Sandbox, mask) => self.unused_mask.swap(mask, Ordering::Relaxed).into(),
            },
            Request::Identity => process::identity(first)?,
            Request::SystemName => self.fill(buffer, process::system_name().as_flattened())?,
            Request::Random => process::random(self.bytes(buffer)?)?,
            Request::Now => UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64,
            Request::LocalTime => zone::local_time(first as i64)?,
            Request::MakeTime => zone::make_time(first as i64, second as i32, third as i32)?,
            Request::Zone => zone::zone()?,
            Request::SetZone => {
                let value = call.optional_text(0)?;
                if self.access != Access::Full && value.is_some_and(zone::names_any_file) {
                    return Err(Errno::ACCESS.into());
                }
                zone::choose(value);
                0
            }
            Request::ZoneName => zone::name_word(first, second)?,
            _ => self.perform(call).map(|()| 0)?,
        })
    }

    /// Serves the requests that give nothing.
    fn perform(&self, call: &Call) -> io::Result<()> {
        let ([first, second, third], handles) = (call.numbers, &*self.handles);
        let (file, subject) = (|| handles.get(first), || self.subject(call));
        let place = || self.place(call, 0, Folder(first));
        let (flags, mode) = (at_flags(second), Mode::from(third as u32));
        match call.request {
            Request::Close => drop(handles.take(first)?),
            Request::CloseStandard => handles.close_standard(first, second != 0)?,
            Request::CheckDropped => handles.check_dropped(first)?,
            Request::Replace => handles.replace(first, second)?,
            Request::Duplicate => handles.duplicate(first, second, third as u32)?,
            Request::WriteHeld => {
                let file = file()?;
                (file.buffer).write_for_device(|bytes| file.write_all(bytes))?;
            }
            Request::Sync => {
                let file = file()?;
                let descriptor = file.descriptor().map_err(|_| Errno::INVAL)?;
                match second {
                    0 => fs::fsync(descriptor)?,
                    _ => fs::fdatasync(descriptor)?,
                }
            }
            Request::Allocate => control::allocate(file()?.descriptor()?, second, third)?,

            Request::SetMode => attributes::set_mode(&subject()?, mode)?,
            Request::SetOwner => {
                attributes::set_owner(&subject()?, (third >> 32) as u32, third as u32)?;
            }
            Request::SetTimes => attributes::set_times(&subject()?, self.value(Buffer(third))?)?,
            Request::SetLength => attributes::set_length(&subject()?, third)?,
            Request::ChangeFolder => self.working_folder.change(&subject()?)?,

            Request::CheckAccess => {
                let (place, wanted) = (place()?, fs::Access::from_bits_retain(third as _));
                fs::accessat(place.folder(), place.path, wanted, flags)?;
            }
            Request::MakeFolder => {
                place().and_then(|it| fs::mkdirat(it.folder(), it.path, mode))?
            }
            Request::MakeFifo => {
                let place = place()?;
                fs::mknodat(place.folder(), place.path, FileType::Fifo, mode, 0)?;
            }
            Request::SymbolicLink => {
                let place = place()?;
                fs::symlinkat(call.text(1)?, place.folder(), place.path)?;
            }
            Request::Link => {
                let (old, new) = (place()?, self.place(call, 1, Folder(second))?);
                let flags = at_flags(third);
                fs::linkat(old.folder(), old.path, new.folder(), new.path, flags)?;
            }
            Request::Rename => {
                let (old, new) = (place()?, self.place(call, 1, Folder(second))?);
                fs::renameat(old.folder(), old.path, new.folder(), new.path)?;
            }
            Request::Unlink => place().and_then(|it| fs::unlinkat(it.folder(), it.path, flags))?,
            Request::Remove => place()?.remove()?,

            Request::CheckMappable => mappings::check_file(&*file()?)?,
            Request::Map => self.mappings.map(first, second, third)?,
            _ => return Err(Errno::NOSYS.into()),
        }
        Ok(())
    }

    fn place<'a>(&self, call: &'a Call, text: usize, folder: Folder) -> Result<Place<'a>, Errno> {
        let path = call.text(text)?.as_ref();
        Place::new(path, folder, &self.handles, &self.working_folder)
    }

    fn subject<'a>(&self, call: &'a Call) -> Result<Subject<'a>, Errno> {
        let [first, flags, _] = call.numbers;
        Ok(match flags & at::HANDLE {
            0 => Subject::Named(self.place(call, 0, Folder(first))?, at_flags(flags)),
            _ => Subject::Open(self.handles.get(first)?),
        })
    }

    #[allow(clippy::mut_from_ref, reason = "the request owns that range")]
    fn staged(&self, offset: u64, len: u64) -> Result<&mut [u8], Errno> {
        let (start, len) = self.mailbox.staged(offset, len).ok_or(Errno::FAULT)?;
        // SAFETY: the range is inside the mapping. Its bytes are only copied, and nothing is read
        // twice, so a program that touches them meanwhile garbles only its own data.
        Ok(unsafe { std::slice::from_raw_parts_mut(start, len) })
    }

    #[allow(clippy::mut_from_ref, reason = "the request owns that range")]
    fn bytes(&self, buffer: Buffer) -> Result<&mut [u8], Errno> {
        self.staged(buffer.offset(), buffer.bytes())
    }

    fn value<T: Pod>(&self, buffer: Buffer) -> Result<T, Errno> {
        bytemuck::try_pod_read_unaligned(self.bytes(buffer)?).map_err(|_| Errno::INVAL)
    }

    /// The answer to a request that fills its buffer with `bytes`.
    fn fill(&self, buffer: Buffer, bytes: &[u8]) -> Result<u64, Errno> {
        let room = self.bytes(buffer)?.get_mut(..bytes.len());
        room.ok_or(Errno::RANGE)?.copy_from_slice(bytes);
        Ok(bytes.len() as u64)
    }
}

/// These are the same on all of Linux's architectures.
fn at_flags(flags: u64) -> AtFlags {
    AtFlags::from_bits_retain(flags as u32)
}
