//! Changes one whole word of a text. libFuzzer's own changes seldom turn one number into another.

use fastrand::Rng;

/// Numbers at the edges of each integer type, between spaces.
pub(crate) const NUMBERS: &str = "0 1 -1 127 255 256 32767 65535 65536 2147483647 -2147483648 \
    4294967295 4294967296 9223372036854775807 -9223372036854775808 18446744073709551615 1e308 nan";

/// A number becomes an extreme one. Any other word becomes a keyword, or another word of the text.
pub(crate) fn with_another_word(
    text: &[u8],
    keywords: &[&str],
    random: &mut Rng,
) -> Option<Vec<u8>> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let runs: Vec<_> = text.chunk_by(|a, b| is_in_word(a) == is_in_word(b)).collect();
    let words: Vec<_> = (0..runs.len()).filter(|&index| is_in_word(&runs[index][0])).collect();
    let old = *random.choice(&words)?;
    let new = if runs[old][0].is_ascii_digit() {
        random.choice(Vec::from_iter(NUMBERS.split(' ')))?.as_bytes()
    } else if random.bool() {
        random.choice(keywords)?.as_bytes()
    } else {
        runs[*random.choice(&words)?]
    };
    Some([&runs[..old], &[new], &runs[old + 1..]].concat().concat())
}
