//! What the first release of `emu_core` made public.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};

use emu_core::{
    AccessFault, Address, AluTiming, Backplane, Bus, BusCycle, BusError, Clocks, Cpu, Direction,
    Disassembly, DoubleFault, Engine, Exception, Flow, LoggedCycle, Observer, OutsideRam, Ram,
    RamWindow, Registers, Stop, Timeline, Width, disassemble,
};

use crate::checks::AutoTraits;

fields! { AccessFault => cycle: BusCycle, direction: Direction }
implements! { AccessFault => AutoTraits, Clone, Copy, Debug, Display, Eq, PartialEq }

const _: fn(u32) -> Address = Address;
implements! { Address =>
    AutoTraits, Add<u32, Output = Address>, Clone, Copy, Debug, Default, Display, Eq, Hash, Ord,
    PartialEq, PartialOrd, Sub<u32, Output = Address>
}

fields! { AluTiming => shift: Option<u8>, multiply: Option<u8> }
implements! { AluTiming => AutoTraits, Clone, Copy, Debug, Default, Eq, PartialEq }
items! { AluTiming =>
    new: fn(Option<u8>, Option<u8>) -> AluTiming;
}

fields! { Backplane => ram: Ram, timeline: Timeline }
implements! { Backplane => AutoTraits, Clone, Debug }
items! { Backplane =>
    log_cycles: fn(&mut Backplane, bool);
    logged_cycles: fn(&Backplane) -> &[LoggedCycle];
}

#[derive(Clone, Debug)]
struct MinimalBus;
struct FullBus;
implementable! { Bus for MinimalBus, FullBus =>
    required {
        fn read(&mut self, _: BusCycle, _: &mut Backplane) -> Result<u16, BusError>;
        fn write(&mut self, _: BusCycle, _: u16, _: &mut Backplane) -> Result<(), BusError>;
        fn peek(&self, _: Address, _: &Backplane) -> Option<u16>;
    }
    provided {
        fn acknowledge(&mut self, _: u8, _: &mut Backplane) -> u8;
        fn reset(&mut self, _: &mut Backplane);
        fn misaligned(&mut self, _: BusCycle, _: Direction, _: &Backplane);
    }
}

all_fields! { BusCycle => address: Address, width: Width, supervisor: bool, program: bool }
implements! { BusCycle => AutoTraits, Clone, Copy, Debug, Eq, PartialEq }
items! { BusCycle =>
    function_code: fn(&BusCycle) -> u8;
}

const _: BusError = BusError;
implements! { BusError => AutoTraits, Clone, Copy, Debug, Eq, PartialEq }

const _: fn(u64) -> Clocks = Clocks;
implements! { Clocks =>
    AutoTraits, Add<Output = Clocks>, AddAssign, Clone, Copy, Debug, Default, Display, Eq, Hash,
    Ord, PartialEq, PartialOrd, Sub<Output = Clocks>, Sum
}
items! { Clocks =>
    NEVER: Clocks;
}

fields! { Cpu<MinimalBus> => registers: Registers, backplane: Backplane, bus: MinimalBus }
implements! { Cpu<MinimalBus> => AutoTraits, Clone, Debug }
items! { Cpu<MinimalBus> =>
    new: fn(MinimalBus, Ram) -> Cpu<MinimalBus>;
    reset: fn(&mut Cpu<MinimalBus>) -> Result<(), DoubleFault>;
    jump: fn(&mut Cpu<MinimalBus>, Address);
    peek: fn(&Cpu<MinimalBus>, Address) -> Option<u16>;
    run: fn(&mut Cpu<MinimalBus>, Clocks) -> Stop;
    run_observed: fn(&mut Cpu<MinimalBus>, Clocks, &mut dyn Observer) -> Stop;
    step: fn(&mut Cpu<MinimalBus>) -> Stop;
    take: fn(&mut Cpu<MinimalBus>, Exception) -> Result<(), DoubleFault>;
    is_stopped: fn(&Cpu<MinimalBus>) -> bool;
    wake: fn(&mut Cpu<MinimalBus>);
    instruction_address: fn(&Cpu<MinimalBus>) -> Address;
    set_engine: fn(&mut Cpu<MinimalBus>, Engine);
    set_timing: fn(&mut Cpu<MinimalBus>, AluTiming);
    watch_stack: fn(&mut Cpu<MinimalBus>, Address);
    lowest_sp: fn(&Cpu<MinimalBus>) -> Address;
}

all_variants! { Direction => Read, Write }
discriminants! { Direction => Read = 0, Write = 1 }
implements! { Direction => AutoTraits, Clone, Copy, Debug, Eq, PartialEq }

implements! { Disassembly => AutoTraits, Clone, Debug, Display }
items! { Disassembly =>
    length: fn(&Disassembly) -> u32;
    is_legal: fn(&Disassembly) -> bool;
    mnemonic: fn(&Disassembly) -> String;
    flow: fn(&Disassembly) -> Flow;
    target: fn(&Disassembly) -> Option<Address>;
    later_cpu: fn(&Disassembly) -> Option<&'static str>;
}

const _: fn(Exception) -> DoubleFault = DoubleFault;
implements! { DoubleFault =>
    AutoTraits, Clone, Copy, Debug, Display, Eq, PartialEq, std::error::Error
}

variants! { Engine => Auto, Interpreter, Translator }
discriminants! { Engine => Auto = 0, Interpreter = 1, Translator = 2 }
implements! { Engine => AutoTraits, Clone, Copy, Debug, Default, Eq, PartialEq }
items! { Engine =>
    is_available: fn(Engine) -> bool;
}

variants! { Exception =>
    BusError(AccessFault), AddressError(AccessFault), IllegalInstruction, ZeroDivide, Chk, TrapV,
    PrivilegeViolation, Trace, LineA, LineF, Interrupt(u8), Trap(u8)
}
implements! { Exception => AutoTraits, Clone, Copy, Debug, Display, Eq, PartialEq }
items! { Exception =>
    vector: fn(&Exception) -> u8;
}

variants! { Flow => Next, Branch, Jump, Call, Return, Exception }
discriminants! { Flow => Next = 0, Branch = 1, Jump = 2, Call = 3, Return = 4, Exception = 5 }
implements! { Flow => AutoTraits, Clone, Copy, Debug, Eq, PartialEq }

fields! { LoggedCycle =>
    start: Clocks, clocks: Clocks, cycle: BusCycle, direction: Direction, data: Option<u16>
}
implements! { LoggedCycle => AutoTraits, Clone, Copy, Debug, Eq, PartialEq }

struct MinimalObserver;
struct FullObserver;
implementable! { Observer for MinimalObserver, FullObserver =>
    required {
        fn instruction(&mut self, _: Address, _: &Registers, _: &Backplane);
    }
    provided {}
}

all_fields! { OutsideRam => address: Address, length: usize }
implements! { OutsideRam =>
    AutoTraits, Clone, Copy, Debug, Display, Eq, PartialEq, std::error::Error
}

implements! { Ram => AutoTraits, Clone, Debug }
items! { Ram =>
    new: fn(u32) -> Ram;
    bytes: fn(&Ram) -> &[u8];
    read: fn(&Ram, Address, usize) -> Result<&[u8], OutsideRam>;
    write: fn(&mut Ram, Address, &[u8]) -> Result<(), OutsideRam>;
    edit: fn(&mut Ram, Address, usize) -> Result<&mut [u8], OutsideRam>;
    window: fn(&Ram) -> RamWindow;
    set_window: fn(&mut Ram, RamWindow);
}

all_fields! { RamWindow => readable: u32, writable: u32, wait_states: u8 }
implements! { RamWindow => AutoTraits, Clone, Copy, Debug, Default, Eq, PartialEq }

implements! { Registers => AutoTraits, Clone, Debug, Default, Eq, PartialEq }
items! { Registers =>
    d: fn(&Registers, usize) -> u32;
    set_d: fn(&mut Registers, usize, u32);
    a: fn(&Registers, usize) -> u32;
    set_a: fn(&mut Registers, usize, u32);
    sp: fn(&Registers) -> Address;
    stack_pointers: fn(&Registers) -> (Address, Address);
    set_stack_pointers: fn(&mut Registers, Address, Address);
    pc: fn(&Registers) -> Address;
    prefetch: fn(&Registers) -> [u16; 2];
    sr: fn(&Registers) -> u16;
    set_sr: fn(&mut Registers, u16);
    interrupt_mask: fn(&Registers) -> u8;
}

variants! { Stop => Paused, Exception(Exception), Stopped, StackLimit }
implements! { Stop => AutoTraits, Clone, Copy, Debug, Eq, PartialEq }

implements! { Timeline => AutoTraits, Clone, Debug, Default, Eq, PartialEq }
items! { Timeline =>
    now: fn(&Timeline) -> Clocks;
    execution: fn(&Timeline) -> Clocks;
    wait_states: fn(&Timeline) -> Clocks;
    instructions: fn(&Timeline) -> u64;
    wait: fn(&mut Timeline, Clocks);
    skip: fn(&mut Timeline, Clocks);
    pause: fn(&mut Timeline);
}

all_variants! { Width => Byte, Word }
discriminants! { Width => Byte = 0, Word = 1 }
implements! { Width => AutoTraits, Clone, Copy, Debug, Eq, PartialEq }

const _: fn(Address, &[u8]) -> Disassembly = disassemble;
