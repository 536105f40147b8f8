//! Reads the `.json.bin` files of SingleStepTests/m68000.

pub(crate) struct State {
    /// D0 to D7, then A0 to A6.
    pub(crate) general: [u32; 15],
    pub(crate) usp: u32,
    pub(crate) ssp: u32,
    pub(crate) sr: u16,
    /// The next prefetch address: 4 past the instruction.
    pub(crate) pc: u32,
    pub(crate) prefetch: [u16; 2],
    pub(crate) memory: Vec<(u32, u16)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Write,
    Read,
    TestAndSet,
    MisalignedRead,
    MisalignedWrite,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transaction {
    /// The clock at which it starts.
    pub(crate) at: u64,
    pub(crate) kind: Kind,
    pub(crate) function_code: u8,
    /// The word's address, on 24 lines.
    pub(crate) address: u32,
    /// Zero on lines that carry nothing.
    pub(crate) data: u16,
    /// The halves of the data bus that the strobes select.
    pub(crate) lanes: u16,
}

pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) before: State,
    pub(crate) after: State,
    pub(crate) clocks: u64,
    pub(crate) transactions: Vec<Transaction>,
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn bytes(&mut self, count: usize) -> &[u8] {
        self.0.split_off(..count).expect("the vector file is cut short")
    }

    fn long(&mut self) -> u32 {
        u32::from_le_bytes(self.bytes(4).try_into().unwrap())
    }

    fn section(&mut self, magic: u32) {
        self.long();
        assert_eq!(self.long(), magic, "the vector file has an unknown section");
    }

    fn state(&mut self) -> State {
        self.section(0x0123_4567);
        State {
            general: std::array::from_fn(|_| self.long()),
            usp: self.long(),
            ssp: self.long(),
            sr: self.long() as u16,
            pc: self.long(),
            prefetch: std::array::from_fn(|_| self.long() as u16),
            memory: (0..self.long())
                .map(|_| (self.long(), u16::from_le_bytes(self.bytes(2).try_into().unwrap())))
                .collect(),
        }
    }

    fn transaction(&mut self, clock: &mut u64) -> Option<Transaction> {
        use Kind::*;
        let (code, at) = (usize::from(self.bytes(1)[0]), *clock);
        *clock += u64::from(self.long());
        let kind =
            [Write, Read, TestAndSet, MisalignedRead, MisalignedWrite][code.checked_sub(1)?];
        let [function_code, address, data, upper, lower] = std::array::from_fn(|_| self.long());
        let lanes = (0xFF00 * upper + 0x00FF * lower) as u16;
        let data = if matches!(kind, MisalignedRead | MisalignedWrite) { 0 } else { data as u16 };
        let (function_code, address) = (function_code as u8, address & 0xFF_FFFE);
        Some(Transaction { at, kind, function_code, address, data: data & lanes, lanes })
    }

    fn case(&mut self) -> Case {
        self.section(0xABC1_2367);
        self.section(0x89AB_CDEF);
        let length = self.long() as usize;
        let name = String::from_utf8_lossy(self.bytes(length)).into_owned();
        let (before, after) = (self.state(), self.state());
        self.section(0x4567_89AB);
        let (clocks, count, mut clock) = (self.long().into(), self.long(), 0);
        let transactions = (0..count).filter_map(|_| self.transaction(&mut clock)).collect();
        Case { name, before, after, clocks, transactions }
    }
}

pub(crate) fn parse(bytes: &[u8]) -> Vec<Case> {
    let mut reader = Reader(bytes);
    assert_eq!(reader.long(), 0x1A3F_5D71, "this is no vector file");
    (0..reader.long()).map(|_| reader.case()).collect()
}
