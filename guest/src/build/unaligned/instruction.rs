//! One line of GCC's assembly.

use std::fmt;

#[derive(Debug)]
pub(super) struct Instruction<'a> {
    /// Without its size.
    pub(super) name: &'a str,
    pub(super) size: &'a str,
    pub(super) operands: Vec<Operand<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operand<'a> {
    Memory(Memory<'a>),
    /// A register or a constant.
    Other(&'a str),
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Memory<'a> {
    /// Empty if the displacement is a number.
    pub(super) symbol: &'a str,
    pub(super) offset: i64,
    pub(super) base: Option<&'a str>,
    pub(super) index: Option<&'a str>,
    pub(super) step: Option<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    PreDecrement,
    PostIncrement,
}

impl<'a> Instruction<'a> {
    /// `None` for a label, a directive or a comment.
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let text = line.strip_prefix('\t')?.split('|').next()?.trim();
        let (mnemonic, operands) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let (name, size) = mnemonic.split_once('.').unwrap_or((mnemonic, ""));
        let mut depth = 0;
        let is_separator = |c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ',' && depth == 0
        };
        (!name.is_empty()).then(|| {
            let operands = operands.split_terminator(is_separator).map(str::trim);
            Self { name, size, operands: operands.map(Operand::parse).collect() }
        })
    }

    /// The width of its operands, if it is one that reads or writes words and can be rewritten.
    pub(super) fn word_access_bytes(&self) -> Option<i64> {
        // MOVEM only saves and restores registers. A rewrite moves the stack pointer.
        let is_exempt = ["movem", "lea", "pea", "bra", "bsr"].contains(&self.name)
            || self.operands.iter().any(|operand| matches!(operand, Operand::Other("%sp")));
        match self.size {
            "w" if !is_exempt => Some(2),
            "l" if !is_exempt => Some(4),
            _ => None,
        }
    }

    pub(super) fn keeps_flags(&self) -> bool {
        let sets_address = matches!(self.operands.last(), Some(Operand::Other(register))
            if register.starts_with("%a") || ["%sp", "%fp"].contains(register));
        ["lea", "pea", "movem", "exg", "link", "unlk"].contains(&self.name)
            || sets_address && !self.name.starts_with("cmp")
    }

    /// Whether N, Z, V and C are dead before it. GCC keeps none across a jump or a call.
    fn discards_flags(&self) -> bool {
        const NAMES: &str = "move moveq clr tst cmp cmpm add addq sub subq and or eor not neg ext \
            swap muls mulu divs divu asl asr lsl lsr rol ror jra jmp jsr jbsr bra bsr rts";
        NAMES.split(' ').any(|name| name == self.name)
    }
}

/// Whether these lines may read the condition codes before they set them.
pub(super) fn flags_are_read(lines: &[&str]) -> bool {
    let mut instructions = lines.iter().filter_map(|line| Instruction::parse(line));
    instructions.find(|next| !next.keeps_flags()).is_some_and(|next| !next.discards_flags())
}

impl<'a> Operand<'a> {
    fn parse(text: &'a str) -> Self {
        // `name@GOT` is an entry of a table of addresses, which is aligned.
        if text.starts_with(['%', '#']) || text.contains('@') {
            return Self::Other(text);
        }
        let (before, inside) = text.split_once('(').unwrap_or((text, ""));
        let (inside, after) = inside.split_once(')').unwrap_or_default();
        let parts = || inside.split_terminator(',');
        let mut registers = parts().filter(|part| part.starts_with('%'));
        let (step, displacement) = match (before, after) {
            ("-", _) => (Some(Step::PreDecrement), "0"),
            (_, "+") => (Some(Step::PostIncrement), "0"),
            ("", _) => (None, parts().find(|part| !part.starts_with('%')).unwrap_or("0")),
            _ => (None, before),
        };
        let displacement = displacement.trim_end_matches(".w").trim_end_matches(".l");
        let (symbol, offset) = match displacement.parse::<i64>() {
            Ok(offset) if offset.unsigned_abs() <= u32::MAX.into() => ("", offset),
            _ => (displacement, 0),
        };
        Self::Memory(Memory {
            symbol,
            offset,
            base: registers.next(),
            index: registers.next(),
            step,
        })
    }
}

impl<'a> Memory<'a> {
    pub(super) fn at(offset: i64, base: &'a str) -> Self {
        Self { offset, base: Some(base), ..Self::default() }
    }

    /// The registers that form the address, as RTL names them.
    pub(super) fn registers(&self) -> Vec<&'a str> {
        let names = self.base.into_iter().chain(self.index).filter(|&name| name != "%pc");
        let bare = names.filter_map(|name| name.get(..3));
        let mut names: Vec<_> = bare.map(|name| if name == "%fp" { "%a6" } else { name }).collect();
        names.sort_unstable();
        names
    }
}

impl fmt::Display for Operand<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory(memory) => memory.fmt(f),
            Self::Other(text) => f.write_str(text),
        }
    }
}

impl fmt::Display for Memory<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { symbol, offset, base, index, step } = *self;
        let displacement =
            if symbol.is_empty() { offset.to_string() } else { format!("{symbol}{offset:+}") };
        match (base, index, step) {
            (None, ..) => f.write_str(&displacement),
            (Some(base), _, Some(Step::PreDecrement)) => write!(f, "-({base})"),
            (Some(base), _, Some(Step::PostIncrement)) => write!(f, "({base})+"),
            (Some(base), None, None) => write!(f, "{displacement}({base})"),
            (Some(base), Some(index), None) => write!(f, "{displacement}({base},{index})"),
        }
    }
}
