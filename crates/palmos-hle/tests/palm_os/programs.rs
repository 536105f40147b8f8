//! Bare programs, and the faults of any guest.

use emu_core::{Address, Clocks};
use mc68ez328::Device;
use palmos_hle::{Event, Fault, Segment, SetupError, System};

use crate::guest::{HOST_CALL, RTS, SYSTEM_CALL, assert_fault, bytes, settings, trap};

const START: Address = Address(0x4000);

fn load(device: Device, address: Address, code: &[u16], size: u32) -> Result<System, SetupError> {
    System::with_program(
        settings(device),
        address,
        &[Segment { address, data: &bytes(code), size }],
    )
}

fn run(code: &[u16]) -> Result<Event, Fault> {
    load(Device::PalmV, START, code, 0x100).unwrap().run(Clocks(1_000_000))
}

#[test]
fn a_program_is_timed_through_its_last_instruction() {
    for (device, waits) in [(Device::Ideal, 0), (Device::OneWait, 1), (Device::PalmV, 2)] {
        let mut system = load(device, START, &[0x7007, HOST_CALL, RTS], 6).unwrap();
        assert_eq!(system.run(Clocks::NEVER), Ok(Event::HostCall));
        assert_eq!([(); 2].map(|()| system.run(Clocks::NEVER).unwrap()), [Event::Exited(7); 2]);
        let spent = system.breakdown();
        assert_eq!((spent.execution.0, spent.wait_states.0), (4 + 16, (1 + 4) * waits));
        assert_eq!(system.instructions(), 2);
    }
}

#[test]
fn heap_and_stack_keep_clear_of_a_writable_program() {
    for (start, size) in
        [(0x4000, 0x100), (0x1_0000, 0xFF00), (0x4000, 0x10_0000), (0x1F_0000, 0x1_0000)]
    {
        let last = Address(start + size - 4);
        // pea 2000; MemPtrNew; addq.l #4,sp; move.l a0,last; move.l a0,d0
        let code = [
            &[0x4878, 2000, SYSTEM_CALL, trap("MemPtrNew"), 0x588F, 0x23C8][..],
            &words![last],
            &[0x2008, RTS],
        ];
        let mut system = load(Device::PalmV, Address(start), &code.concat(), size).unwrap();
        let sp = system.registers().sp().0;
        let Ok(Event::Exited(chunk)) = system.run(Clocks::NEVER) else { panic!("at {start:X}") };
        for (low, high) in [(chunk, chunk + 2000), (sp - 32_000, sp)] {
            assert!(low != 0 && (high <= start || low >= start + size), "at {start:X}");
        }
    }
}

#[test]
fn a_program_outside_ram_is_refused() {
    let error = load(Device::PalmV, Address(0x8000_0000), &[RTS], 2).unwrap_err();
    assert!(error.to_string().contains("outside the 2 MB of RAM of palm-v"), "{error}");
    assert!(matches!(
        load(Device::PalmV, START, &[RTS], u32::MAX),
        Err(SetupError::OutsideRam { .. })
    ));
    assert!(matches!(load(Device::PalmV, START + 1, &[RTS], 2), Err(SetupError::BadEntry(_))));
}

#[test]
fn faults_are_explained() {
    assert_fault(run(&[0x4AFC]), "illegal instruction (vector 4)");
    assert_fault(run(&[0x4C01, 0]), "(vector 4): this is the 68020's long multiply");
    assert_fault(run(&[0x61FF, 0, 4]), "the 68020's long branch");
    assert_fault(run(&[0x0C7A, 0, 4]), "the 68020's PC-relative CMPI");
    assert_fault(run(&[0x7001, 0x3230, 0x0200]), "(vector 3): this is the 68020's scaled index");
    assert_fault(run(&[0x80C1]), "division by zero (vector 5)");
    assert_fault(run(&[0x31C0, 0x5001]), "address error writing to 0x00005001 (vector 3)");
    assert_fault(run(&[0x33C0, 4, 0]), "0x00040000: storage is write-protected");
    assert_fault(run(&[0x61FE]), "stack overflow: the stack has 32768 bytes");
    assert_fault(run(&[0x4FEF, 0x8000, 0x4E71]), "stack overflow");
    assert_eq!(run(&[0x4E71, 0x4AFC]).unwrap_err().pc, START + 2);
}

#[test]
fn a_runaway_program_meets_the_deadline() {
    assert_eq!(run(&[0x60FE]), Ok(Event::Deadline));
    assert_eq!(run(&[0x4E72, 0x2700]), Ok(Event::Deadline));
}

#[test]
fn a_program_may_bring_its_own_stack_and_handlers() {
    #[rustfmt::skip]
    let code = [
        0x2C4F, 0x4FF8, 0x4100,         // movea.l sp,a6; lea 0x4100,sp
        0x21FC, 0, 0x4014, 0x0014,      // move.l #handler,0x14
        0x80C1, 0x2E4E, RTS,            // divu d1,d0; movea.l a6,sp
        0x7063, 0x4E73,                 // handler: moveq #99,d0; rte
    ];
    assert_eq!(run(&code), Ok(Event::Exited(99)));
}

#[test]
fn a_program_may_hook_the_tick() {
    #[rustfmt::skip]
    let code = [
        0x2878, 0x0078, 0x21FC, 0, 0x4018, 0x0078,      // movea.l 0x78,a4; move.l #hook,0x78
        0x0C47, 3, 0x66FA,                              // 1: cmpi.w #3,d7; bne 1b
        SYSTEM_CALL, trap("TimGetTicks"), RTS,
        0x5247, 0x4ED4,                                 // hook: addq.w #1,d7; jmp (a4)
    ];
    assert_eq!(run(&code), Ok(Event::Ticks(3)));
}
