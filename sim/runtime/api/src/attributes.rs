//! The form of a vendor's table of a device's attributes, and what both say alike.

use gpuc_runtime::settings::Settings;

pub const NAME: &str = "gpuc simulator";
/// The rows of a pitched allocation start at multiples of this.
pub const PITCH: u64 = 512;
/// A cycle of the simulator stands for a nanosecond.
pub const KILOHERTZ: u32 = 1_000_000;

pub struct Attribute {
    pub name: &'static str,
    pub number: i32,
    /// Its field in the struct of properties, and that field's offset in the struct's two versions. Zero
    /// means that it is not there.
    pub field: Option<(&'static str, [usize; 2])>,
    pub value: fn(&gpuc_sim::Config, u32) -> u32,
}

#[macro_export]
macro_rules! attributes {
    (
        $prefix:literal, |$chip:ident = $get:expr, $config:ident, $device:ident|
        $($name:ident = $number:literal => $value:expr $(, $field:literal at $offsets:expr)?;)*
    ) => {
        #[allow(unused_variables)]
        pub const ALL: &[$crate::attributes::Attribute] = &[$($crate::attributes::Attribute {
            name: concat!($prefix, stringify!($name)),
            number: $number,
            field: [$(Some(($field, $offsets)),)? None][0],
            value: |$config, $device| {
                let $chip = $get;
                $value
            },
        }),*];
    };
}

/// One that is not listed is zero, which says that the device lacks the feature.
pub fn value(table: &[Attribute], number: i32, device: u32) -> i32 {
    let listed = table.iter().find(|it| it.number == number);
    listed.map_or(0, |it| (it.value)(&Settings::get().config, device) as i32)
}

pub fn uuid(device: u32) -> [u8; 16] {
    let mut uuid = *b"gpuc simulator  ";
    uuid[15] = device as u8;
    uuid
}

/// The bytes of a struct of properties. `others` are the offsets and bytes of fields that no attribute has.
pub fn properties(
    table: &[Attribute],
    version: usize,
    device: u32,
    length: usize,
    others: &[(usize, &[u8])],
) -> Vec<u8> {
    let mut bytes = vec![0; length];
    let mut put = |at: usize, value: &[u8]| bytes[at..][..value.len()].copy_from_slice(value);
    others.iter().for_each(|&(at, value)| put(at, value));
    for attribute in table {
        // The upper half of a `size_t` stays zero.
        if let Some(at @ 1..) = attribute.field.map(|(_, offsets)| offsets[version]) {
            put(
                at,
                &(attribute.value)(&Settings::get().config, device).to_le_bytes(),
            );
        }
    }
    bytes
}
