//! No guest and no file can make the host panic, or fill its memory.

use emu_core::{Address, Clocks};
use mc68ez328::Device;
use palmos_hle::{Database, FaultKind, FourCc, Segment, System};

use crate::guest::{CREATOR, Guest, NAME, NULL, SYSTEM_CALL};
use crate::guest::{application, assert_fault, bytes, palm_v_hle, settings, trap};

#[test]
fn calls_survive_random_arguments() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut start = Guest::on(Device::PalmV);
    let name = start.text("A %s%*ld name");
    call!(start, DmCreateDatabase(0_u16, name, CREATOR, CREATOR, false));
    let mut pool = vec![0, 1, 3, 0xFFFF, 0x7FFF_FFFF, u32::MAX, name.0, start.buffer(64).0];
    pool.push(call!(start, DmOpenDatabaseByTypeCreator(CREATOR, CREATOR, 3_u16)).pointer.0);
    pool.push(call!(start, MemHandleNew(40)).pointer.0);
    pool.push(call!(start, DmGet1Resource(FourCc::CODE, 1_u16)).pointer.0);

    let (mut traps, mut succeeded) = ((0xA000..0xA400).chain([0xA801]).collect::<Vec<u16>>(), 0);
    for _ in 0..30 {
        let (mut system, mut pool) = (start.system.clone(), pool.clone());
        for _ in 0..1500 {
            let word = traps[random.usize(..traps.len())];
            let mut stack = Vec::new();
            for _ in 0..14 {
                let value = words![pool[random.usize(..pool.len())]];
                stack.extend(&value[usize::from(random.u8(..4) == 0)..]);
            }
            let (sp, selector) = (start.system.registers().sp() - 200, 0x7400 | random.u16(..56));
            system.write(sp, &bytes(&stack)).unwrap();
            system.write(start.code, &bytes(&[selector, SYSTEM_CALL, word])).unwrap();
            system.machine_mut().cpu_mut().registers.set_a(7, sp.0);
            system.machine_mut().cpu_mut().jump(start.code);
            let deadline = system.now() + Clocks(1_000_000);
            match system
                .step(deadline)
                .and_then(|_| system.step(deadline))
                .map_err(|fault| fault.kind)
            {
                Err(FaultKind::UnknownTrap(_)) => traps.retain(|&other| other != word),
                Err(_) => {}
                Ok(_) => {
                    succeeded += 1;
                    pool.extend([system.registers().a(0), system.registers().d(0)]);
                    pool.dedup();
                }
            }
        }
    }
    assert!(traps.len() > 130 && succeeded > 10_000, "{} {succeeded}", traps.len());
}

#[test]
fn random_code_ends_with_a_fault() {
    let mut random = fastrand::Rng::with_seed(4);
    let faults = (0..200).filter(|_| {
        let data: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(256).collect();
        let segment =
            Segment { address: Address(2 * random.u32(..0x4000)), data: &data, size: 256 };
        let system = System::with_program(settings(Device::PalmV), segment.address, &[segment]);
        system.unwrap().run(Clocks(100_000)).is_err()
    });
    assert!(faults.count() > 180);
}

#[test]
fn damaged_applications_are_refused_or_run() {
    let mut random = fastrand::Rng::with_seed(5);
    let data = [&[0; 7][..], &[4, 0x81, 1, 2, 0], &[0; 13], &[1, 0x82], &[0; 4]].concat();
    let sample = (application().with_stack(4000))
        .with_resource(FourCc::CODE, 0, bytes(&words![16, 16]))
        .with_resource(FourCc(*b"data"), 0, data);
    let (mut refused, mut ran) = (0, 0);
    for _ in 0..600 {
        let mut file = sample.to_bytes().unwrap();
        for _ in 0..3 {
            let index = random.usize(32..file.len());
            file[index] = random.u8(..);
        }
        let mut system = palm_v_hle();
        let installed = Database::parse(&file).is_ok_and(|file| system.install(&file).is_ok());
        if installed && system.launch(NAME, None).is_ok() {
            ran += u32::from(system.run(Clocks(200_000)).is_ok());
        } else {
            refused += 1;
        }
    }
    assert!(refused > 50 && ran > 50, "{refused} {ran}");
}

#[test]
fn features_run_out() {
    let mut guest = Guest::on(Device::Ideal);
    // 1: addq.w #1,4(sp); beq 2f; FtrSet; bra 1b
    let every_number = [0x526F, 4, 0x6706, SYSTEM_CALL, trap("FtrSet"), 0x60F4];
    guest.with_arguments(&every_number, &words![CREATOR, 0_u16, 7]).unwrap();
    assert_eq!(call!(guest, FtrSet(FourCc::CODE, 1_u16, 7)).word, 0x0102);
    assert_eq!(call!(guest, FtrSet(CREATOR, 1_u16, 8)).word, 0, "an old one may still change");
}

#[test]
fn openings_run_out_though_their_chunks_are_freed() {
    let mut guest = Guest::on(Device::Ideal);
    let (kind, mode) = (FourCc::APPLICATION, 1_u16);
    let opened = (0..20_000).take_while(|_| {
        let reference = call!(guest, DmOpenDatabaseByTypeCreator(kind, CREATOR, mode)).pointer;
        reference != NULL && call!(guest, MemChunkFree(reference)).word == 0
    });
    assert_eq!(opened.count(), 9_999);
    assert_eq!(guest.last_error(), 0x0201);
}

#[test]
fn names_that_are_looked_up_are_short() {
    let mut guest = Guest::on(Device::Ideal);
    let [longest, too_long] = [255, 256].map(|length| guest.text(&"n".repeat(length)));
    let (out, mode) = (guest.buffer(2), guest.text("w"));
    assert_eq!(call!(guest, SysLibFind(longest, out)).word, 0x050A);
    assert_ne!(call!(guest, HostControl(0x0308_u16, longest, mode)).pointer, NULL);
    assert_fault(try_call!(guest.clone(), SysLibFind(too_long, out)), "longer than 255 bytes");
    assert_fault(try_call!(guest, HostControl(0x0308_u16, too_long, mode)), "longer than 255");
}
