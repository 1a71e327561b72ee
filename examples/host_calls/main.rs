//! Serves the host calls of `kernel.c` with async closures.
//!
//! ```sh
//! gpuc-cc --emit=ptx examples/host_calls/kernel.c -o kernel.ptx
//! cargo run --release --bin host-calls-example -- kernel.ptx
//! ```

#![allow(unsafe_code)]

use std::ffi::CString;
use std::ptr::null_mut;
use std::time::Duration;

use anyhow::{Context, Result};
use gpuc_host::attach::{Host, Options};
use gpuc_host::driver::api::Handle;
use gpuc_host::driver::{Driver, Vendor};
use tokio::sync::mpsc;

const SHOUT: u32 = 1;
const DONE: u32 = 2;

fn main() -> Result<()> {
    let host = Host::start(Options::from_env()?)?;
    // It runs once for each warp. While it waits, other warps' calls and all output go on.
    host.handlers().register(SHOUT, async |call| {
        tokio::time::sleep(Duration::from_millis(1)).await;
        for lane in call.lanes() {
            lane.buffer.make_ascii_uppercase();
            *lane.result = lane.buffer.iter().take_while(|&&byte| byte != 0).count() as i32;
        }
    });
    let (sender, mut lengths) = mpsc::channel(32);
    host.handlers().register(DONE, async move |call| {
        for lane in call.lanes() {
            let length = i32::from_le_bytes(lane.buffer.try_into().expect("it is an int"));
            sender.send(length).await.expect("main is receiving");
        }
    });

    let path = std::env::args_os().nth(1).context("name kernel.ptx")?;
    let ptx = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let cuda = Driver::load(Vendor::Cuda)?;
    let module = load(cuda, &CString::new(ptx)?)?;
    // SAFETY: it is a module of the current context.
    unsafe { host.attach_module(Vendor::Cuda, module) }?;
    run(cuda, module)?;
    host.flush()?;

    let total: i32 = std::iter::from_fn(|| lengths.try_recv().ok()).sum();
    println!("{total} letters in all");
    Ok(())
}

// Any binding of the driver will do for the rest.

fn load(cuda: &Driver, ptx: &CString) -> Result<Handle> {
    // SAFETY: these are the driver's calls, with valid places for their results.
    unsafe {
        cuda.check((cuda.init)(0))?;
        let device = cuda.get(|device| (cuda.device)(device, 0))?;
        let context = cuda.get(|context| (cuda.retain_context)(context, device))?;
        cuda.check((cuda.set_context)(context))?;
        let text = ptx.as_ptr().cast();
        cuda.get(|module| (cuda.load_module)(module, text, 0, null_mut(), null_mut()))
    }
}

fn run(cuda: &Driver, module: Handle) -> Result<()> {
    // SAFETY: the module is loaded, and the kernel takes no arguments.
    unsafe {
        let kernel = cuda.get(|kernel| (cuda.kernel)(kernel, module, c"greet".as_ptr()))?;
        let (stream, none) = (null_mut(), null_mut());
        let launched = (cuda.launch)(kernel, 1, 1, 1, 4, 1, 1, 0, stream, none, none);
        cuda.check(launched)?;
        cuda.check((cuda.synchronize)())
    }
}
