//! Functions of every operation, with more values alive than there are registers.

use fastrand::Rng;

use crate::Arithmetic::*;
use crate::Comparison::*;
use crate::Shift::*;
use crate::Type::{self, I8, I16, I32, I64};
use crate::{Block, End, Function, Helper, MOST_PARAMETERS, Op, Place, SLOTS, Value};

pub(super) const FRAME: usize = 512;
pub(super) const MEMORY: usize = 512;
const TYPES: [Type; 4] = [I8, I16, I32, I64];

static MIX: Helper = Helper(|[a, b, c]| {
    std::hint::black_box(format!("{:?}", [f64::from(a)]));
    (u64::from(a) << 31) ^ (u64::from(b) * 77 + u64::from(c))
});

/// A place in a tree.
#[derive(Clone)]
struct Path {
    block: Block,
    /// How many more roots may be entered.
    laps: Value,
    values: Vec<Value>,
    lent: [Option<Value>; SLOTS],
}

struct Writer<'a> {
    rng: &'a mut Rng,
    function: Function,
    roots: Vec<Block>,
}

pub(super) fn function(rng: &mut Rng) -> Function {
    let mut function = Function::default();
    let roots = Vec::from_iter((0..rng.usize(1..4)).map(|_| {
        let others = (0..rng.usize(..MOST_PARAMETERS)).map(|_| TYPES[rng.usize(..4)]);
        function.new_block(&Vec::from_iter([I32].into_iter().chain(others)))
    }));
    let mut writer = Writer { rng, function, roots: roots.clone() };
    for block in roots.into_iter().chain([Function::ENTRY]) {
        let values = writer.function.parameters(block).to_vec();
        if block != Function::ENTRY {
            writer.function.push(block, I32, Op::Holds(0, values[0]));
        }
        writer.tree(Path { block, laps: values[0], values, lent: [None; SLOTS] }, 3);
    }
    writer.function
}

impl Writer<'_> {
    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn push(&mut self, path: &Path, ty: Type, op: Op) -> Value {
        self.function.push(path.block, ty, op)
    }

    fn constant(&mut self, ty: Type) -> Value {
        let (any, small) = (self.rng.u64(..), self.rng.i64(-200..200) as u64);
        let number = self.one_of(&[any, any >> 32, small, 0, 1, 0xFF, 0xFFFF]);
        self.function.constant(ty, number)
    }

    fn pick(&mut self, path: &Path, ty: Type) -> Value {
        let reach = self.one_of(&[1, 3, 30, 30]).min(path.values.len());
        let value = self.one_of(&path.values[path.values.len() - reach..]);
        match self.function.ty(value) {
            _ if self.rng.u8(..6) == 0 => self.constant(ty),
            own if own == ty => value,
            own if own > ty => self.push(path, ty, Op::Narrow(value)),
            _ if self.rng.bool() => self.push(path, ty, Op::ZeroExtend(value)),
            _ => self.push(path, ty, Op::SignExtend(value)),
        }
    }

    fn pick_any(&mut self, path: &Path) -> Value {
        let ty = self.one_of(&TYPES);
        self.pick(path, ty)
    }

    fn masked(&mut self, path: &Path, ty: Type, mask: u64) -> Value {
        if self.rng.u8(..3) == 0 {
            return self.function.constant(ty, self.rng.u64(..) & mask);
        }
        let (value, mask) = (self.pick(path, ty), self.function.constant(ty, mask));
        self.push(path, ty, Op::Arithmetic(And, value, mask))
    }

    fn place(&mut self, path: &Path, ty: Type) -> Place {
        if ty == I64 || self.rng.bool() {
            Place::Frame(self.rng.i32(4 * SLOTS as i32..FRAME as i32 - 8))
        } else {
            Place::Memory(self.masked(path, I32, 0xFF), self.rng.i32(0..250))
        }
    }

    fn scaled_sum(&mut self, path: &mut Path, ty: Type) -> Op {
        Op::AddScaled(self.pick(path, ty), self.pick(path, ty), self.one_of(&[0, 1, 2, 3]))
    }

    fn comparison(&mut self, path: &Path) -> Op {
        let kind = self.one_of(&[Equal, Below, Above, Less, Greater]);
        let kind = self.one_of(&[kind, kind.opposite()]);
        let left = self.pick_any(path);
        let (ty, is_test) = (self.function.ty(left), self.rng.u8(..3) == 0);
        Op::Compare(
            kind,
            left,
            if is_test { self.function.constant(ty, 0) } else { self.pick(path, ty) },
        )
    }

    fn condition(&mut self, path: &Path) -> Value {
        let comparison = self.comparison(path);
        if self.rng.u8(..4) == 0 { self.pick_any(path) } else { self.push(path, I8, comparison) }
    }

    fn operation(&mut self, path: &mut Path) {
        let (ty, slot) = (self.one_of(&[I8, I16, I32, I32, I64]), self.rng.u8(..SLOTS as u8));
        let lent = path.lent[usize::from(slot)];
        let (ty, op) = match self.rng.u8(..24) {
            0 if ty >= I32 => (ty, self.scaled_sum(path, ty)),
            0..6 => {
                let kind = self.one_of(&[Add, Add, Subtract, Multiply, And, Or, Xor]);
                (ty, Op::Arithmetic(kind, self.pick(path, ty), self.pick(path, ty)))
            }
            6 | 7 => {
                let (kind, count_type) =
                    (self.one_of(&[Left, Right, RightSigned]), self.one_of(&TYPES));
                let count = self.masked(path, count_type, u64::from(ty.bits()) - 1);
                (ty, Op::Shift(kind, self.pick(path, ty), count))
            }
            8 => {
                let kind = self.one_of(&[RotateLeft, RotateRight]);
                (ty, Op::Shift(kind, self.pick(path, ty), self.pick_any(path)))
            }
            9 if matches!(ty, I16 | I32) => (ty, Op::SwapBytes(self.pick(path, ty))),
            9 => (I32, Op::CountOnes(self.pick(path, I32))),
            10 => {
                let (ty, low) = self.one_of(&[(I16, I8), (I32, I8), (I32, I16)]);
                (ty, Op::Merge(self.pick(path, ty), self.pick(path, low)))
            }
            11 => (I8, self.comparison(path)),
            12 => (ty, Op::Select(self.condition(path), self.pick(path, ty), self.pick(path, ty))),
            13 | 14 => (ty, Op::Load(self.place(path, ty))),
            15 | 16 => (ty, Op::Store(self.place(path, ty), self.pick(path, ty))),
            17 | 18 if lent.is_none() => (I32, Op::Get(slot)),
            17..20 => {
                path.lent[usize::from(slot)] = None;
                (
                    I32,
                    Op::Put(slot, lent.filter(|_| self.rng.bool()).unwrap_or(self.pick(path, I32))),
                )
            }
            20 | 21 => {
                (I32, Op::Lend(slot, *path.lent[usize::from(slot)].insert(self.pick(path, I32))))
            }
            22 if ty == I64 => (I64, Op::Counted(slot % 2)),
            22 if ty == I32 => (I64, Op::CountValue(slot % 2, self.pick(path, I64))),
            22 => (I64, Op::Count([self.rng.u64(..), self.rng.u64(..)])),
            _ if ty == I64 => (I64, Op::Call(&MIX, [(); 3].map(|()| self.pick(path, I32)))),
            _ => return,
        };
        let value = self.push(path, ty, op);
        path.values.extend((!op.has_effect()).then_some(value));
    }

    fn child(&mut self, path: &Path) -> Path {
        let block = self.function.new_block(&[]);
        if self.rng.u8(..4) == 0 {
            self.function.set_cold(block);
        }
        Path { block, ..path.clone() }
    }

    /// Ends the path's block, and goes on in a new one if the condition fails.
    fn branch(&mut self, path: &mut Path, condition: Value, then: Block) {
        let (otherwise, usually_holds) = (self.child(path).block, self.rng.u8(..4) == 0);
        self.function
            .set_end(path.block, End::Branch { condition, then, otherwise, usually_holds });
        path.block = otherwise;
    }

    fn tree(&mut self, mut path: Path, depth: u32) {
        for _ in 0..self.one_of(&[2, 10, 60]) {
            self.operation(&mut path);
        }
        match self.rng.u8(..8) {
            _ if depth == 0 => self.leave(path),
            0 => {
                let index = self.masked(&path, I32, 3);
                let cases = Vec::from_iter((0..self.rng.usize(1..4)).map(|_| self.child(&path)));
                let blocks = cases.iter().map(|case| case.block).collect();
                self.function.set_end(path.block, End::Switch(index, blocks));
                cases.into_iter().for_each(|case| self.tree(case, depth - 1));
            }
            kind => {
                // Several checks may share their exit.
                let side = self.child(&path);
                for _ in 0..1 + kind / 3 {
                    let condition = self.condition(&path);
                    self.branch(&mut path, condition, side.block);
                }
                [side, path].into_iter().for_each(|own| self.tree(own, depth - 1));
            }
        }
    }

    fn leave(&mut self, mut path: Path) {
        for (slot, lent) in (0..).zip(path.lent) {
            lent.into_iter().for_each(|value| _ = self.push(&path, I32, Op::Put(slot, value)));
        }
        let (one, going) = (self.function.constant(I32, 1), self.child(&path));
        let laps = self.push(&path, I32, Op::Arithmetic(Subtract, path.laps, one));
        self.branch(&mut path, laps, going.block);

        let root = self.one_of(&self.roots.clone());
        let parameters = &self.function.parameters(root)[1..];
        let types = Vec::from_iter(parameters.iter().map(|&own| self.function.ty(own)));
        let others = types.into_iter().map(|ty| self.pick(&going, ty));
        let arguments = [laps].into_iter().chain(others).collect();
        self.push(&going, I32, Op::Put(0, laps));
        self.function.set_end(going.block, End::Jump(root, arguments));

        let counted = [0, 1].map(|counter| self.push(&path, I64, Op::Counted(counter)));
        let recent = path.values.iter().rev().take(self.rng.usize(..24));
        for (place, &value) in (200..).step_by(8).zip(counted.iter().chain(recent)) {
            self.push(&path, I32, Op::Store(Place::Frame(place), value));
        }
        let result = self.pick(&path, I32);
        self.function.set_end(path.block, End::Return(result));
    }
}
