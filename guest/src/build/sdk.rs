//! The embedded SDK, and the headers that SUPERCOP would have generated.

use std::path::Path;
use std::{fs, io};

/// Each file's path under `guest/sdk`, and its text.
pub(super) static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sdk.rs"));

const MODES: &str = include_str!("../../block/modes.h");

pub(super) fn unpack(folder: &Path) -> io::Result<()> {
    let write = |name: &str, text: &str| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().expect("it lies in the folder"))?;
        fs::write(path, text)
    };
    FILES.iter().try_for_each(|(name, text)| write(name, text))?;
    write("include/block/modes.h", MODES)?;

    for kind in ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"] {
        let text = format!("#include <stdint.h>\ntypedef {kind}_t crypto_{kind};\n");
        write(&format!("supercop/crypto_{kind}.h"), &text)?;
    }
    for bytes in [8, 16, 32] {
        let text = format!(
            "#pragma once
            static inline int crypto_verify_{bytes}(const unsigned char *x, const unsigned char *y)
            {{
                unsigned difference = 0;
                for (int i = 0; i < {bytes}; i++)
                    difference |= x[i] ^ y[i];
                return (1 & (difference - 1) >> 8) - 1;
            }}\n"
        );
        write(&format!("supercop/crypto_verify_{bytes}.h"), &text)?;
    }
    write(
        "supercop/crypto_declassify.h",
        "#include <secret.h>\n#define crypto_declassify(bytes, count) DECLASSIFY(bytes, count)\n",
    )
}
