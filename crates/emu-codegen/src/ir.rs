//! Integer code in static single assignment, as a forest.
//!
//! A block with parameters is the root of a tree, and sees no value from outside it. A block without
//! them goes on from wherever it is reached, and sees the values from there. No loop avoids a root.
//!
//! A function is given a frame, a memory and a long. It returns a long.

use std::num::NonZeroU32;

/// The longs at the start of the frame, which only [`Op::Get`] and [`Op::Put`] may touch.
pub const SLOTS: usize = 16;
/// In bits.
pub const LARGEST_SCALE: u8 = 3;
/// Of one block.
pub const MOST_PARAMETERS: usize = 13;

/// An integer's width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Type {
    I8,
    I16,
    I32,
    I64,
}

impl Type {
    /// Its size.
    pub fn bytes(self) -> u32 {
        1 << self as u32
    }

    /// Its size.
    pub fn bits(self) -> u32 {
        8 * self.bytes()
    }

    /// All its bits.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// The number that these bits stand for in two's complement.
    pub fn signed(self, bits: u64) -> i64 {
        let unused = 64 - self.bits();
        (bits << unused).cast_signed() >> unused
    }

    /// The same bytes in the opposite order.
    pub fn swap_bytes(self, bits: u64) -> u64 {
        bits.swap_bytes() >> (64 - self.bits())
    }
}

/// An operation, and its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value(NonZeroU32);

impl Value {
    /// Values are numbered from 0, each after its operands.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    #[inline]
    fn numbered(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }
}

/// Operations in a row, and an [`End`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block(pub(crate) u32);

/// These wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
}

/// A rotation may have any count. Another shift's must be less than the width, or the result is any number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Shift {
    Left,
    Right,
    RightSigned,
    RotateLeft,
    RotateRight,
}

/// "Below" and "above" are unsigned, and "less" and "greater" are signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Comparison {
    Equal,
    NotEqual,
    Below,
    NotBelow,
    Above,
    NotAbove,
    Less,
    NotLess,
    Greater,
    NotGreater,
}

impl Comparison {
    /// The one that holds when this does not.
    pub fn opposite(self) -> Self {
        use Comparison::*;
        [NotEqual, Equal, NotBelow, Below, NotAbove, Above, NotLess, Less, NotGreater, Greater]
            [self as usize]
    }

    /// Whether it holds between two numbers of this type.
    pub fn holds(self, ty: Type, left: u64, right: u64) -> bool {
        match self {
            Self::Equal => left == right,
            Self::Below => left < right,
            Self::Above => left > right,
            Self::Less => ty.signed(left) < ty.signed(right),
            Self::Greater => ty.signed(left) > ty.signed(right),
            _ => !self.opposite().holds(ty, left, right),
        }
    }
}

/// Where a load or a store goes. Each has a displacement.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// Past the [slots](SLOTS).
    Frame(i32),
    /// At an unsigned long. Only here is the most significant byte first.
    Memory(Value, i32),
    /// At a pointer.
    Host(Value, i32),
}

/// A function of the host's that compiled code can call.
#[derive(Debug)]
pub struct Helper(pub fn([u32; 3]) -> u64);

/// What defines a value. The operands have the value's type, unless it says otherwise.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    /// Of a block.
    Parameter,
    /// It is in no block.
    Constant(u64),
    /// Left and right.
    Arithmetic(Arithmetic, Value, Value),
    /// Of longs or quads: the first, plus the second shifted left by up to [`LARGEST_SCALE`].
    AddScaled(Value, Value, u8),
    /// What is shifted, and a count of any type.
    Shift(Shift, Value, Value),
    /// Of a long.
    CountOnes(Value),
    /// Of a word or a long.
    SwapBytes(Value),
    /// Of a wider value.
    Narrow(Value),
    /// Of a narrower value.
    ZeroExtend(Value),
    /// Of a narrower value.
    SignExtend(Value),
    /// A word or a long, with its low bits replaced by a narrower value.
    Merge(Value, Value),
    /// A byte that is 0 or 1, from two values of any one type.
    Compare(Comparison, Value, Value),
    /// The second if the first, of any type, is not 0. Otherwise the third.
    Select(Value, Value, Value),
    /// From memory, which has no quads.
    Load(Place),
    /// It has no result.
    Store(Place, Value),
    /// Reads a slot.
    Get(u8),
    /// Writes a slot.
    Put(u8, Value),
    /// Says that nothing reads the slot before its next `Put`, which may well be of this long.
    /// So the long can wait there, if it has to leave its register.
    Lend(u8, Value),
    /// Says that the slot holds this parameter.
    Holds(u8, Value),
    /// Adds to the two counters, which are quads that start at 0 and take no register.
    Count([u64; 2]),
    /// Adds a quad to one counter.
    CountValue(u8, Value),
    /// Reads a counter.
    Counted(u8),
    /// A quad from three longs. The helper has no other effect.
    Call(&'static Helper, [Value; 3]),
}

/// How a block ends.
#[derive(Clone, Debug)]
pub enum End {
    /// With an argument for each parameter.
    Jump(Block, Vec<Value>),
    /// Neither block has parameters.
    Branch {
        /// Of any type.
        condition: Value,
        /// For a condition that is not 0.
        then: Block,
        /// For one that is.
        otherwise: Block,
        /// Whether `then` is the likelier.
        usually_holds: bool,
    },
    /// To the block that a long numbers, or to the last. None has parameters.
    Switch(Value, Vec<Block>),
    /// With a long.
    Return(Value),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BlockContents {
    pub(crate) parameters: Vec<Value>,
    pub(crate) body: Vec<Value>,
    end: Option<End>,
    pub(crate) is_cold: bool,
}

/// Its blocks can be written in any order.
#[derive(Clone, Debug)]
pub struct Function {
    values: Vec<(Type, Op)>,
    pub(crate) blocks: Vec<BlockContents>,
}

impl Default for Function {
    fn default() -> Self {
        let mut function = Self { values: Vec::new(), blocks: Vec::new() };
        function.new_block(&[Type::I32]);
        function
    }
}

impl Function {
    /// Where it starts. Its parameter is the function's long, and no jump leads to it.
    pub const ENTRY: Block = Block(0);

    /// An empty block with parameters of these types.
    pub fn new_block(&mut self, parameters: &[Type]) -> Block {
        assert!(parameters.len() <= MOST_PARAMETERS);
        let parameters = parameters.iter().map(|&ty| self.define(ty, Op::Parameter)).collect();
        self.blocks.push(BlockContents { parameters, ..BlockContents::default() });
        Block(self.blocks.len() as u32 - 1)
    }

    /// Says that a block, and all that follows it in its tree, rarely runs.
    pub fn set_cold(&mut self, block: Block) {
        self.blocks[block.0 as usize].is_cold = true;
    }

    /// Whether it was [set](Self::set_cold) so.
    pub fn is_cold(&self, block: Block) -> bool {
        self.block(block).is_cold
    }

    /// In order.
    pub fn parameters(&self, block: Block) -> &[Value] {
        &self.block(block).parameters
    }

    /// The number is cut to the type.
    #[inline]
    pub fn constant(&mut self, ty: Type, number: u64) -> Value {
        self.define(ty, Op::Constant(number & ty.mask()))
    }

    /// Changes a constant, for one that is known only after its uses are written.
    pub fn amend(&mut self, constant: Value, number: u64) {
        let (ty, op) = &mut self.values[constant.index()];
        assert!(matches!(op, Op::Constant(_)));
        *op = Op::Constant(number & ty.mask());
    }

    /// Adds an operation to a block. The type of one without a result means nothing.
    #[inline]
    pub fn push(&mut self, block: Block, ty: Type, op: Op) -> Value {
        if let Op::Load(Place::Memory(index, _)) | Op::Store(Place::Memory(index, _), _) = op {
            assert_eq!(self.ty(index), Type::I32, "only a long stays inside the memory");
        }
        let value = self.define(ty, op);
        self.blocks[block.0 as usize].body.push(value);
        value
    }

    /// Every block that can be reached needs one.
    pub fn set_end(&mut self, block: Block, end: End) {
        if let End::Jump(target, arguments) = &end {
            let [given, taken] = [arguments, self.parameters(*target)]
                .map(|values| values.iter().map(|&value| self.ty(value)));
            assert!(given.eq(taken), "the arguments fit the parameters");
        }
        self.blocks[block.0 as usize].end = Some(end);
    }

    /// A value's type.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.values[value.index()].0
    }

    /// What defines a value.
    #[inline]
    pub fn op(&self, value: Value) -> &Op {
        &self.values[value.index()].1
    }

    /// The number, if the value is a constant.
    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<u64> {
        match *self.op(value) {
            Op::Constant(number) => Some(number),
            _ => None,
        }
    }

    #[inline]
    fn define(&mut self, ty: Type, op: Op) -> Value {
        self.values.push((ty, op));
        Value::numbered(self.values.len() - 1)
    }

    pub(crate) fn values(&self) -> impl ExactSizeIterator<Item = Value> {
        (0..self.values.len()).map(Value::numbered)
    }

    #[inline]
    pub(crate) fn block(&self, block: Block) -> &BlockContents {
        &self.blocks[block.0 as usize]
    }

    pub(crate) fn end(&self, block: Block) -> &End {
        self.block(block).end.as_ref().expect("a block that is reached has an end")
    }
}

impl Op {
    /// Whether it matters even if its result is not used.
    pub fn has_effect(&self) -> bool {
        use Op::*;
        matches!(self, Store(..) | Put(..) | Lend(..) | Holds(..) | Count(_) | CountValue(..))
    }

    /// Calls `visit` with each value that it reads.
    #[inline]
    pub fn for_each_operand(&self, mut visit: impl FnMut(Value)) {
        use Op::*;
        if let Load(place) | Store(place, _) = *self
            && let Place::Memory(base, _) | Place::Host(base, _) = place
        {
            visit(base);
        }
        match *self {
            Parameter | Constant(_) | Load(_) | Get(_) | Count(_) | Counted(_) => {}
            Lend(..) | Holds(..) => {}
            CountOnes(only) | SwapBytes(only) | Narrow(only) | ZeroExtend(only) => visit(only),
            SignExtend(only) | Store(_, only) | Put(_, only) | CountValue(_, only) => visit(only),
            Arithmetic(_, a, b) | Shift(_, a, b) | Merge(a, b) | Compare(_, a, b) => {
                [a, b].into_iter().for_each(visit)
            }
            AddScaled(a, b, _) => [a, b].into_iter().for_each(visit),
            Select(a, b, c) | Call(_, [a, b, c]) => [a, b, c].into_iter().for_each(visit),
        }
    }
}
