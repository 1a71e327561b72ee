//! The interface to a device's memory, which a driver, the simulator or a user's runtime implements.

#![allow(unsafe_code)]

use anyhow::Result;

/// Host memory that a driver has allocated for its device. It stays valid until it is dropped.
pub trait HostBlock: Send {
    /// Its page-aligned address on the host, and its size.
    fn on_host(&self) -> (*mut u8, usize);
    /// Its address on the device.
    fn on_device(&self) -> u64;
}

/// A device's memory. Addresses are those that device code uses.
pub trait Memory: Send {
    /// Aligned to 256 bytes, with unknown contents.
    fn alloc(&mut self, bytes: u64) -> Result<u64>;
    /// The same, filled with zeros.
    fn alloc_zeroed(&mut self, bytes: u64) -> Result<u64>;
    /// Frees an allocation.
    fn free(&mut self, address: u64) -> Result<()>;
    /// Lets the device use whole pages of host memory, and returns their address there.
    ///
    /// # Safety
    /// The pages stay mapped until they are unpinned, and the host only uses them atomically.
    unsafe fn pin(&mut self, start: *mut u8, bytes: usize) -> Result<u64>;
    /// Takes what was given to [`pin`](Self::pin), and what it returned.
    fn unpin(&mut self, start: *mut u8, address: u64) -> Result<()>;
    /// Copies to the host.
    fn read(&mut self, address: u64, into: &mut [u8]) -> Result<()>;
    /// Copies to the device. Any later kernel sees the bytes.
    fn write(&mut self, address: u64, from: &[u8]) -> Result<()>;

    /// What takes the place of memory that cannot be [pinned](Self::pin), if there is such a thing.
    fn alloc_on_host(&mut self, _bytes: usize) -> Option<Result<Box<dyn HostBlock>>> {
        None
    }
    /// Ticks of the steady clock in a second, where that differs between chips.
    fn clock_rate(&self) -> Option<u64> {
        None
    }
    /// The size that the program has chosen for the vendor's own device heap.
    fn vendor_heap_bytes(&self) -> Option<u64> {
        None
    }
    /// How many threads the chip can run at once.
    fn resident_threads(&self) -> Option<u64> {
        None
    }
    /// False once a reset or the end of its context has freed the memory. This is quick.
    fn exists(&self) -> bool {
        true
    }
    /// For after a reset. If the modules' variables have outlasted that, as in HIP, it makes this
    /// usable again and returns true.
    fn renew(&mut self) -> bool {
        false
    }
    /// Also false once a trap or a fault has ended all kernels. It must not wait for a kernel.
    fn can_run_kernels(&self) -> bool {
        true
    }
    /// Waits until no kernel is running, where launches return before their kernels end.
    fn wait_for_kernels(&mut self) -> Result<()> {
        Ok(())
    }
    /// Frees its own resources. No call follows.
    fn close(&mut self) -> Result<()> {
        Ok(())
    }
}

impl dyn Memory + '_ {
    /// Copies one value to the host.
    pub fn read_value<T: bytemuck::Pod>(&mut self, address: u64) -> Result<T> {
        let mut value = T::zeroed();
        self.read(address, bytemuck::bytes_of_mut(&mut value))?;
        Ok(value)
    }

    /// Copies one value to the device.
    pub fn write_value<T: bytemuck::Pod>(&mut self, address: u64, value: &T) -> Result<()> {
        self.write(address, bytemuck::bytes_of(value))
    }
}
