//! From our intermediate code to Cranelift's. The counters become two more parameters of each root.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, AbiParam, BlockArg, InstBuilder, MemFlags, types};

use crate::{Arithmetic, Block, Comparison, End, Function, Helper, Op, Place, Shift, Type, Value};

type Counters = [clif::Value; 2];

struct Lowering<'a> {
    function: &'a Function,
    cursor: FuncCursor<'a>,
    frame: clif::Value,
    memory: clif::Value,
    values: Vec<Option<clif::Value>>,
    /// By block.
    roots: Vec<Option<clif::Block>>,
    /// A block that is reached in several ways is written once for each. The latest is taken
    /// first, so that it finds the values of its own way.
    waiting: Vec<(Block, clif::Block, Counters)>,
}

extern "C" fn call_helper(first: u32, second: u32, third: u32, helper: &Helper) -> u64 {
    helper.0([first, second, third])
}

fn type_of(ty: Type) -> clif::Type {
    [types::I8, types::I16, types::I32, types::I64][ty as usize]
}

fn condition_of(comparison: Comparison) -> IntCC {
    match comparison {
        Comparison::Equal => IntCC::Equal,
        Comparison::NotEqual => IntCC::NotEqual,
        Comparison::Below => IntCC::UnsignedLessThan,
        Comparison::NotBelow => IntCC::UnsignedGreaterThanOrEqual,
        Comparison::Above => IntCC::UnsignedGreaterThan,
        Comparison::NotAbove => IntCC::UnsignedLessThanOrEqual,
        Comparison::Less => IntCC::SignedLessThan,
        Comparison::NotLess => IntCC::SignedGreaterThanOrEqual,
        Comparison::Greater => IntCC::SignedGreaterThan,
        Comparison::NotGreater => IntCC::SignedLessThanOrEqual,
    }
}

/// `target` takes three quads and returns one.
pub(super) fn lower(function: &Function, target: &mut clif::Function) {
    let entry = target.dfg.make_block();
    target.layout.append_block(entry);
    let [frame, memory, long] = [(); 3].map(|()| target.dfg.append_block_param(entry, types::I64));
    let mut cursor = FuncCursor::new(target).at_bottom(entry);
    let (long, zero) = (cursor.ins().ireduce(types::I32, long), cursor.ins().iconst(types::I64, 0));
    let mut lowering = Lowering {
        function,
        cursor,
        frame,
        memory,
        values: vec![None; function.values().len()],
        roots: vec![None; function.blocks.len()],
        waiting: vec![(Function::ENTRY, entry, [zero; 2])],
    };
    lowering.values[function.parameters(Function::ENTRY)[0].index()] = Some(long);
    while let Some((block, own, mut counters)) = lowering.waiting.pop() {
        lowering.cursor.goto_bottom(own);
        for &value in &function.block(block).body {
            lowering.values[value.index()] = lowering.operation(value, &mut counters);
        }
        lowering.end(block, counters);
    }
}

impl Lowering<'_> {
    fn value(&mut self, value: Value) -> clif::Value {
        match self.function.as_constant(value) {
            Some(number) => {
                self.cursor.ins().iconst(type_of(self.function.ty(value)), number as i64)
            }
            None => self.values[value.index()].expect("a value is defined before it is used"),
        }
    }

    fn new_block(&mut self, is_cold: bool) -> clif::Block {
        let own = self.cursor.func.dfg.make_block();
        self.cursor.func.layout.append_block(own);
        if is_cold {
            self.cursor.func.layout.set_cold(own);
        }
        own
    }

    fn child(&mut self, block: Block, counters: Counters) -> clif::Block {
        let parent = self.cursor.current_block().expect("the cursor is in a block");
        let own =
            self.new_block(self.function.is_cold(block) || self.cursor.func.layout.is_cold(parent));
        self.waiting.push((block, own, counters));
        own
    }

    fn root(&mut self, block: Block) -> clif::Block {
        if let Some(own) = self.roots[block.0 as usize] {
            return own;
        }
        let own = self.new_block(false);
        let dfg = &mut self.cursor.func.dfg;
        for &parameter in self.function.parameters(block) {
            let ty = type_of(self.function.ty(parameter));
            self.values[parameter.index()] = Some(dfg.append_block_param(own, ty));
        }
        self.waiting.push((block, own, [(); 2].map(|()| dfg.append_block_param(own, types::I64))));
        *self.roots[block.0 as usize].insert(own)
    }

    fn end(&mut self, block: Block, counters: Counters) {
        match *self.function.end(block) {
            End::Jump(next, ref arguments) if arguments.is_empty() => {
                let next = self.child(next, counters);
                self.cursor.ins().jump(next, &[]);
            }
            End::Jump(root, ref arguments) => {
                let arguments = arguments.iter().map(|&argument| self.value(argument));
                let arguments = Vec::from_iter(arguments.chain(counters).map(BlockArg::from));
                let root = self.root(root);
                self.cursor.ins().jump(root, &arguments);
            }
            End::Branch { condition, then, otherwise, .. } => {
                let condition = self.value(condition);
                let [then, otherwise] = [then, otherwise].map(|own| self.child(own, counters));
                self.cursor.ins().brif(condition, then, &[], otherwise, &[]);
            }
            End::Switch(index, ref cases) => {
                let index = self.value(index);
                let cases = Vec::from_iter(cases.iter().map(|&case| {
                    let case = self.child(case, counters);
                    self.cursor.func.dfg.block_call(case, &[])
                }));
                let (&last, others) = cases.split_last().expect("a switch has a case");
                let table =
                    self.cursor.func.create_jump_table(clif::JumpTableData::new(last, others));
                self.cursor.ins().br_table(index, table);
            }
            End::Return(result) => {
                let result = self.value(result);
                let result = self.cursor.ins().uextend(types::I64, result);
                self.cursor.ins().return_(&[result]);
            }
        }
    }

    fn place(&mut self, place: Place) -> (clif::Value, i32) {
        match place {
            Place::Frame(by) => (self.frame, by),
            Place::Host(pointer, by) => (self.value(pointer), by),
            Place::Memory(index, by) => {
                let index = self.value(index);
                let index = self.cursor.ins().uextend(types::I64, index);
                (self.cursor.ins().iadd(self.memory, index), by)
            }
        }
    }

    fn in_order_of(&mut self, place: Place, value: clif::Value) -> clif::Value {
        let is_byte = self.cursor.func.dfg.value_type(value) == types::I8;
        let is_swapped = matches!(place, Place::Memory(..)) && !is_byte;
        if is_swapped { self.cursor.ins().bswap(value) } else { value }
    }

    fn load(&mut self, ty: clif::Type, place: Place) -> clif::Value {
        let (base, by) = self.place(place);
        let loaded = self.cursor.ins().load(ty, MemFlags::new().with_notrap(), base, by);
        self.in_order_of(place, loaded)
    }

    fn store(&mut self, place: Place, value: Value) {
        let ((base, by), value) = (self.place(place), self.value(value));
        let value = self.in_order_of(place, value);
        self.cursor.ins().store(MemFlags::new().with_notrap(), value, base, by);
    }

    fn operation(&mut self, value: Value, counters: &mut Counters) -> Option<clif::Value> {
        let ty = type_of(self.function.ty(value));
        let slot = |number: u8| Place::Frame(4 * i32::from(number));
        match *self.function.op(value) {
            Op::Load(place) => return Some(self.load(ty, place)),
            Op::Get(number) => return Some(self.load(ty, slot(number))),
            Op::Counted(counter) => return Some(counters[usize::from(counter)]),
            Op::Store(place, source) => self.store(place, source),
            Op::Put(number, source) => self.store(slot(number), source),
            Op::Lend(..) | Op::Holds(..) => {}
            Op::Count(amounts) => {
                for (counter, amount) in counters.iter_mut().zip(amounts).filter(|own| own.1 != 0) {
                    *counter = self.cursor.ins().iadd_imm(*counter, amount as i64);
                }
            }
            Op::CountValue(counter, amount) => {
                let (counter, amount) = (&mut counters[usize::from(counter)], self.value(amount));
                *counter = self.cursor.ins().iadd(*counter, amount);
            }
            op => {
                let mut operands = Vec::new();
                op.for_each_operand(|operand| operands.push(self.value(operand)));
                return Some(self.compute(ty, op, &operands));
            }
        }
        None
    }

    fn compute(&mut self, ty: clif::Type, op: Op, operands: &[clif::Value]) -> clif::Value {
        let ins = self.cursor.ins();
        match (op, operands) {
            (Op::Arithmetic(Arithmetic::Add, ..), &[a, b]) => ins.iadd(a, b),
            (Op::Arithmetic(Arithmetic::Subtract, ..), &[a, b]) => ins.isub(a, b),
            (Op::Arithmetic(Arithmetic::Multiply, ..), &[a, b]) => ins.imul(a, b),
            (Op::Arithmetic(Arithmetic::And, ..), &[a, b]) => ins.band(a, b),
            (Op::Arithmetic(Arithmetic::Or, ..), &[a, b]) => ins.bor(a, b),
            (Op::Arithmetic(Arithmetic::Xor, ..), &[a, b]) => ins.bxor(a, b),
            (Op::Shift(Shift::Left, ..), &[a, b]) => ins.ishl(a, b),
            (Op::Shift(Shift::Right, ..), &[a, b]) => ins.ushr(a, b),
            (Op::Shift(Shift::RightSigned, ..), &[a, b]) => ins.sshr(a, b),
            (Op::Shift(Shift::RotateLeft, ..), &[a, b]) => ins.rotl(a, b),
            (Op::Shift(Shift::RotateRight, ..), &[a, b]) => ins.rotr(a, b),
            (Op::CountOnes(_), &[a]) => ins.popcnt(a),
            (Op::SwapBytes(_), &[a]) => ins.bswap(a),
            (Op::Narrow(_), &[a]) => ins.ireduce(ty, a),
            (Op::ZeroExtend(_), &[a]) => ins.uextend(ty, a),
            (Op::SignExtend(_), &[a]) => ins.sextend(ty, a),
            (Op::Compare(comparison, ..), &[a, b]) => ins.icmp(condition_of(comparison), a, b),
            (Op::AddScaled(.., scale), &[a, b]) => {
                let scaled = ins.ishl_imm(b, i64::from(scale));
                self.cursor.ins().iadd(a, scaled)
            }
            (Op::Select(..), &[a, b, c]) => ins.select(a, b, c),
            (Op::Merge(whole, low), &[a, b]) => {
                let kept = self.function.ty(whole).mask() & !self.function.ty(low).mask();
                let (high, low) = (ins.band_imm(a, kept as i64), self.cursor.ins().uextend(ty, b));
                self.cursor.ins().bor(high, low)
            }
            (Op::Call(helper, _), _) => self.call(helper, operands),
            _ => unreachable!("{op:?} computes nothing"),
        }
    }

    fn call(&mut self, helper: &'static Helper, longs: &[clif::Value]) -> clif::Value {
        let [callee, helper] =
            [call_helper as *const (), std::ptr::from_ref(helper).cast()].map(|pointer| {
                self.cursor.ins().iconst(types::I64, pointer.expose_provenance() as i64)
            });
        let (long, quad) = (AbiParam::new(types::I32).uext(), AbiParam::new(types::I64));
        let call_conv = self.cursor.func.signature.call_conv;
        let signature = self.cursor.func.import_signature(clif::Signature {
            params: vec![long, long, long, quad],
            returns: vec![quad],
            call_conv,
        });
        let call = self.cursor.ins().call_indirect(signature, callee, &[longs, &[helper]].concat());
        self.cursor.func.dfg.first_result(call)
    }
}
