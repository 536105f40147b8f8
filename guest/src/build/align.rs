//! GCC fills an initialised byte array with word stores wherever the array lies, and no flag stops
//! it. At an odd address that is an address error, in code that is valid C. So the builder
//! gives such arrays an even address, between the preprocessor and the compiler.

const ATTRIBUTE: &[u8] = b" __attribute__((aligned(2)))";

/// Marks each `TYPE name[...] = {` and `TYPE name[...] = "` in preprocessed C. Lines stay as they are.
pub(super) fn align_initialised_arrays(source: &[u8]) -> Vec<u8> {
    let tokens = tokens(source);
    let text =
        |index: usize| tokens.get(index).map_or(&[][..], |&(start, end)| &source[start..end]);
    let is_name = |index: usize| text(index).first().is_some_and(|&byte| is_word_byte(byte));

    let (mut aligned, mut copied) = (Vec::new(), 0);
    // For each open bracket, whether it continues something that could be a declarator.
    let mut open = Vec::new();
    let mut closed = None;
    for (index, &(_, end)) in tokens.iter().enumerate().skip(2) {
        match text(index) {
            b"[" if text(index - 1) == b"]" => open.push(closed.flatten()),
            b"[" => open.push(is_name(index - 1).then_some(index - 2)),
            b"]" => closed = open.pop(),
            _ => {}
        }
        let Some(before_name) = closed.flatten().filter(|_| text(index) == b"]") else { continue };
        let follows_type =
            is_name(before_name) && ![&b"else"[..], b"do", b"return"].contains(&text(before_name));
        // Otherwise it is `.field[2] = {` in an initialiser, or the statement `names[2] = "`.
        let is_declaration = match text(index + 2).first() {
            Some(b'{') => text(before_name) != b".",
            Some(b'"') => follows_type,
            _ => false,
        };
        if is_declaration && text(index + 1) == b"=" {
            aligned.extend([&source[copied..end], ATTRIBUTE].concat());
            copied = end;
        }
    }
    [&aligned, &source[copied..]].concat()
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Where each word, literal and other character starts and ends. Line markers are left out.
fn tokens(source: &[u8]) -> Vec<(usize, usize)> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(&first) = source.get(at) {
        let (start, rest) = (at, &source[at + 1..]);
        let mut escaped = false;
        at += 1 + match first {
            b'#' => rest.iter().take_while(|&&byte| byte != b'\n').count(),
            b'"' | b'\'' => {
                let inside = rest.iter().take_while(|&&byte| {
                    let goes_on = escaped || byte != first;
                    escaped = !escaped && byte == b'\\';
                    goes_on
                });
                rest.len().min(inside.count() + 1)
            }
            _ if is_word_byte(first) => rest.iter().take_while(|&&byte| is_word_byte(byte)).count(),
            _ => 0,
        };
        if first != b'#' && !first.is_ascii_whitespace() {
            tokens.push((start, at));
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_declarations_are_marked() {
        for marked in [
            "void f() { u8 a[17]@ = {0}, b[N[1]][2]@={1}; }",
            "; char text[]@ =\n# 3 \"a.c\"\n \"x[1] = {\\\"\";",
            "; struct s v = { .field[2] = {1}, [3] = {2} }; a[1] = 2; names[0] = \"x\";",
            "; if (a) b(); else names[0] = \"x\"; c = '\"'; int d[1]@ = {0};",
        ] {
            let aligned = align_initialised_arrays(marked.replace('@', "").as_bytes());
            let attribute = str::from_utf8(ATTRIBUTE).unwrap();
            assert_eq!(String::from_utf8(aligned).unwrap().replace(attribute, "@"), marked);
        }
    }
}
