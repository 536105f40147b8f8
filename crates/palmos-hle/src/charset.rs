//! Palm's Latin character set, which is close to Windows-1252.

/// The characters 0x80 to 0x9F. All others are their own code points.
const BLOCK: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '♦', '♣', '♥', '♠', '‘',
    '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9D}', '\u{9E}', 'Ÿ',
];
const BLOCK_START: u8 = 0x80;

pub(crate) fn decode(bytes: &[u8]) -> String {
    let in_block = |byte: u8| BLOCK.get(usize::from(byte.checked_sub(BLOCK_START)?)).copied();
    bytes.iter().map(|&byte| in_block(byte).unwrap_or(byte.into())).collect()
}

/// A guest's text, made safe for a terminal.
pub(crate) fn decode_printable(bytes: &[u8]) -> String {
    decode(bytes).replace(char::is_control, " ")
}

/// Text in Palm's Latin character set, or `None` if a character has no code there.
pub fn encode(text: &str) -> Option<Vec<u8>> {
    let code = |character: char| match BLOCK.iter().position(|&other| other == character) {
        Some(index) => Some(BLOCK_START + index as u8),
        None => u8::try_from(character).ok(),
    };
    text.chars().map(code).collect()
}

/// What comes before the first zero byte.
pub(crate) fn until_zero(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}
