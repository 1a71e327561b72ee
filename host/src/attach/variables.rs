//! The library's variables in one module.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use gpuc_proto::{OLDEST_VERSION, VERSION, symbols};

use super::Memory;

/// Their addresses, by name. A module may lack any of them.
#[derive(Clone, Debug)]
pub struct Variables(HashMap<&'static str, u64>);

impl Variables {
    /// Asks `find` for each variable by name.
    pub fn find(mut find: impl FnMut(&str) -> Result<Option<u64>>) -> Result<Self> {
        let mut found = HashMap::new();
        for name in symbols::variables() {
            found.extend(find(name)?.map(|address| (name, address)));
        }
        Ok(Self(found))
    }

    /// Fails unless the module holds the library, and speaks our protocol.
    pub fn check(&self, memory: &mut dyn Memory) -> Result<()> {
        let version = self.get(symbols::PROTOCOL);
        let version = version.context(
            "it was not linked with gpuc's library; build it with gpuc-cc, or link libgpuc",
        )?;
        let version: u32 = memory.read_value(version)?;
        ensure!(
            (OLDEST_VERSION..=VERSION).contains(&version),
            "the program uses RPC protocol version {version}, and this server speaks version \
             {VERSION}; rebuild it with this gpuc, or run it with the one that built it"
        );
        Ok(())
    }

    pub(super) fn get(&self, name: &str) -> Option<u64> {
        self.0.get(name).copied()
    }
}
