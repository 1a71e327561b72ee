//! Programs that pass and return random types in every way, and print what arrives.
//!
//! Nothing that they print depends on a layout, an address or an order that the language leaves
//! open, so every correct compiler gives the same output. From the bottom up: [`types`], [`values`]
//! and [`calls`].

mod calls;
mod types;
mod values;

use std::fs;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;

use self::calls::{Call, Text};
use self::types::Types;
use self::values::Shapes;
use super::{Language, Sources};

const PRELUDE: &str = include_str!("prelude.h");

/// Writes the program for `seed` into `folder`.
pub fn write(seed: u64, folder: &Path) -> Result<Sources> {
    let rng = &mut Rng::with_seed(seed);
    let (language, extension, standard) = match seed % 2 {
        0 => (Language::C, "c", "-std=gnu11"),
        _ => (Language::Cxx, "cpp", "-std=gnu++17"),
    };
    let types = Types::random(rng, language);
    let (mut shapes, mut text, mut main) = (Shapes::default(), Text::default(), String::new());
    let has_other_unit = rng.u32(..3) == 0;
    for index in 0..rng.usize(2..=4) {
        let call = Call::random(rng, language, format!("f{index}"), &types, &mut shapes);
        call.write(rng, &mut text, has_other_unit);
        main += &format!("    call_f{index}();\n");
    }

    let records: String = types.records.iter().map(|it| it.definition()).collect();
    let (shapes, declarations) = (shapes.definitions, text.header);
    fs::write(folder.join("prelude.h"), PRELUDE)?;
    fs::write(
        folder.join("program.h"),
        format!("#include \"prelude.h\"\n\n{records}\n{shapes}{declarations}"),
    )?;
    let mut files = Vec::new();
    let mut write_unit = |name: &str, start: &str, code: &str| {
        let file = format!("{name}.{extension}");
        files.push(file.clone());
        let text = format!("{start}#include \"program.h\"\n\n{code}");
        fs::write(folder.join(file), text)
    };
    let code = format!("{}int main(void) {{\n{main}}}\n", text.main_unit);
    write_unit("main", "#define MAIN_UNIT\n", &code)?;
    if !text.other_unit.is_empty() {
        write_unit("other", "", &text.other_unit)?;
    }
    Ok(Sources {
        language,
        files,
        // clang wants C++98's plain data in `va_arg`, though any trivial class may be passed.
        flags: vec![standard.into(), "-Wno-non-pod-varargs".into()],
        threads: 1,
    })
}
