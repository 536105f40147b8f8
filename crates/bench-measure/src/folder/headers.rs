//! The headers that SUPERCOP's build would have generated.

use std::fmt::Write;

use super::c_text::CText;

/// Each interface's functions: what follows its name, and a letter for each parameter.
const FUNCTIONS: &[(&str, &[(&str, &str)])] = &[
    ("crypto_aead", &[("_encrypt", "opininiii"), ("_decrypt", "opoininii")]),
    ("crypto_auth", &[("", "oini"), ("_verify", "iini")]),
    (
        "crypto_box",
        &[
            ("", "oiniii"),
            ("_open", "oiniii"),
            ("_keypair", "oo"),
            ("_beforenm", "oii"),
            ("_afternm", "oinii"),
            ("_open_afternm", "oinii"),
        ],
    ),
    ("crypto_core", &[("", "oiii")]),
    ("crypto_decode", &[("", "Oi")]),
    ("crypto_dh", &[("", "oii"), ("_keypair", "oo")]),
    ("crypto_encode", &[("", "oI")]),
    ("crypto_encrypt", &[("", "opini"), ("_open", "opini"), ("_keypair", "oo")]),
    ("crypto_hash", &[("", "oin")]),
    ("crypto_hashblocks", &[("", "oin")]),
    ("crypto_kem", &[("_keypair", "oo"), ("_enc", "ooi"), ("_dec", "oii")]),
    ("crypto_onetimeauth", &[("", "oini"), ("_verify", "iini")]),
    ("crypto_rng", &[("", "ooi")]),
    ("crypto_scalarmult", &[("", "oii"), ("_base", "oi")]),
    ("crypto_secretbox", &[("", "oinii"), ("_open", "oinii")]),
    ("crypto_sign", &[("_keypair", "oo"), ("", "opini"), ("_open", "opini")]),
    ("crypto_sort", &[("", "Os")]),
    (
        "crypto_stream",
        &[
            ("_xor", "oinii"),
            ("", "onii"),
            ("_beforenm", "oi"),
            ("_afternm", "onii"),
            ("_xor_afternm", "oinii"),
        ],
    ),
    ("crypto_verify", &[("", "ii")]),
    ("crypto_xof", &[("", "osis")]),
];

/// What the `api.h` of a measured folder may define, after `CRYPTO_`.
const CONSTANTS: [&str; 13] = [
    "ABYTES",
    "BEFORENMBYTES",
    "BYTES",
    "CIPHERTEXTBYTES",
    "DETERMINISTIC",
    "KEYBYTES",
    "NONCEBYTES",
    "NOOVERLAP",
    "NPUBBYTES",
    "NSECBYTES",
    "PUBLICKEYBYTES",
    "SCALARBYTES",
    "SECRETKEYBYTES",
];

/// Whether SUPERCOP has a folder of this name at its top.
pub(super) fn is_operation(name: &str) -> bool {
    FUNCTIONS.iter().any(|(operation, _)| *operation == name)
}

fn functions(operation: &str) -> &'static [(&'static str, &'static str)] {
    FUNCTIONS.iter().find(|(known, _)| *known == operation).map_or(&[], |(_, all)| all)
}

/// The name of an operation's first function.
pub(super) fn first_function(operation: &str) -> String {
    format!("{operation}{}", functions(operation).first().map_or("", |(suffix, _)| suffix))
}

/// Declares those of an operation's functions, named after `space`, that `is_wanted`.
pub(super) fn prototypes(operation: &str, space: &str, is_wanted: impl Fn(&str) -> bool) -> String {
    let is_void = ["crypto_decode", "crypto_encode", "crypto_sort"].contains(&operation);
    let result = if is_void { "void" } else { "int" };
    let parameter = |letter| match letter {
        'o' => "unsigned char *",
        'i' => "const unsigned char *",
        'O' => "void *",
        'I' => "const void *",
        'n' => "unsigned long long",
        'p' => "unsigned long long *",
        _ => "long long",
    };
    let mut text = String::new();
    for (suffix, letters) in functions(operation) {
        let (name, parameters) = (format!("{space}{suffix}"), letters.chars().map(parameter));
        if is_wanted(&name) {
            let _ = writeln!(text, "{result} {name}({});", Vec::from_iter(parameters).join(", "));
        }
    }
    format!("#ifdef __cplusplus\nextern \"C\" {{\n#endif\n{text}#ifdef __cplusplus\n}}\n#endif\n")
}

/// Makes each function and constant that starts with `alias` stand for that of `space`.
fn aliases<'a>(
    operation: &str,
    alias: &str,
    space: &str,
    constants: impl IntoIterator<Item = &'a str>,
) -> String {
    let functions = functions(operation).iter().map(|(suffix, _)| (*suffix).to_owned());
    let suffixes = functions.chain(constants.into_iter().map(|name| format!("_{name}")));
    suffixes.map(|suffix| format!("#define {alias}{suffix} {space}{suffix}\n")).collect()
}

fn guarded(name: &str, text: &str) -> String {
    format!("#ifndef {name}_H\n#define {name}_H\n{text}#endif\n")
}

/// The `crypto_hash.h` of the measured folder. Its functions keep their plain names, for which all
/// the longer ones stand. `below` is its primitive's name, and then its own.
pub(super) fn own(operation: &str, below: &[String]) -> String {
    let mut text = String::from("#include \"api.h\"\n");
    text.extend(CONSTANTS.map(|name| format!("#define {operation}_{name} CRYPTO_{name}\n")));
    let (primitive, path) = (below.first().map_or("", String::as_str), below.join("/"));
    for (name, value) in [("PRIMITIVE", primitive), ("IMPLEMENTATION", &path), ("VERSION", "-")] {
        let _ = writeln!(text, "#define {operation}_{name} \"{}\"", value.escape_default());
    }
    let whole = identifier(&path);
    let names = [
        identifier(primitive),
        format!("{whole}_constbranchindex"),
        format!("{whole}_timingleaks"),
        whole,
    ];
    for name in names.iter().filter(|_| !below.is_empty()) {
        text += &aliases(operation, &format!("{operation}_{name}"), operation, CONSTANTS);
    }
    guarded(operation, &(text + &prototypes(operation, operation, |_| true)))
}

/// The `crypto_hash_sha512.h` by which others call a subroutine, whose names start with `space`.
pub(super) fn of_subroutine(operation: &str, space: &str, api: &CText) -> String {
    let mut text = prototypes(operation, space, |_| true);
    for (name, value) in constants(api) {
        let _ = writeln!(text, "#define {space}_{name} {}", value.replace("CRYPTO", space));
    }
    let names = constants(api).map(|(name, _)| name);
    guarded(space, &(text + &aliases(operation, &format!("{space}_publicinputs"), space, names)))
}

/// The `crypto_hash.h` that a subroutine's own sources see.
pub(super) fn inside_subroutine(operation: &str, space: &str, api: &CText) -> String {
    let aliases = aliases(operation, operation, space, constants(api).map(|(name, _)| name));
    guarded(operation, &format!("#include \"{space}.h\"\n{aliases}"))
}

fn constants(api: &CText) -> impl Iterator<Item = (&str, &str)> {
    api.macros().filter_map(|(name, value)| Some((name.strip_prefix("CRYPTO_")?, value)))
}

/// `crypto_verify_16.h` and its peers, where no tree has them.
pub(super) fn of_comparison(bytes: u32) -> String {
    let text = format!(
        "#define crypto_verify_{bytes}_BYTES {bytes}
        static __inline__ int crypto_verify_{bytes}(const unsigned char *x, const unsigned char *y)
        {{
            unsigned difference = 0, i;
            for (i = 0; i < {bytes}; i++)
                difference |= x[i] ^ y[i];
            return (1 & (difference - 1) >> 8) - 1;
        }}\n"
    );
    guarded(&format!("crypto_verify_{bytes}"), &text)
}

/// The macros by which code puts its own names into `space`.
pub(super) fn namespace_flags(space: &str) -> Vec<String> {
    let mut flags = vec!["-DCRYPTO_ALIGN(n)=__attribute__((aligned(n)))".to_owned()];
    for start in ["", "_"] {
        flags.extend([
            format!("-D{start}CRYPTO_NAMESPACETOP={start}{space}"),
            format!("-D{start}CRYPTO_NAMESPACE(name)={start}{space}_##name"),
            format!("-D{start}CRYPTO_SHARED_NAMESPACE(name)={start}{space}_##name"),
        ]);
    }
    flags
}

pub(super) fn identifier(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}
