//! The embedded SDK, with SUPERCOP's header for each integer type.

use std::path::Path;
use std::{fs, io};

/// Each file's path under `guest/sdk`, and its text.
pub(super) static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sdk.rs"));

/// What makes a guest of a folder with an `api.h`.
pub(super) const ADAPTER: [&str; 3] =
    ["supercop/adapter.c", "supercop/exchange.c", "supercop/random.c"];

const MODES: &str = include_str!("../../block/modes.h");

pub(super) fn unpack(folder: &Path) -> io::Result<()> {
    let write = |name: &str, text: &str| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().expect("it lies in the folder"))?;
        fs::write(path, text)
    };
    FILES.iter().try_for_each(|(name, text)| write(name, text))?;
    write("include/block/modes.h", MODES)?;

    for (bits, is_signed) in
        [8, 16, 32, 64].into_iter().flat_map(|bits| [(bits, true), (bits, false)])
    {
        let kind = format!("{}int{bits}", if is_signed { "" } else { "u" });
        let sign = if is_signed { format!("(uint{bits}_t)1 << {}", bits - 1) } else { "0".into() };
        let text = format!(
            "#ifndef crypto_{kind}_h
            #define crypto_{kind}_h
            #include \"crypto_integer.h\"
            CRYPTO_INTEGER(crypto_{kind}, {kind}_t, uint{bits}_t, {bits}, {sign})
            #define crypto_{kind} {kind}_t
            #define crypto_{kind}_signed int{bits}_t
            #define crypto_{kind}_unsigned uint{bits}_t
            #endif\n"
        );
        write(&format!("supercop/crypto_{kind}.h"), &text)?;
    }
    Ok(())
}
