//! The closed form for refresh and LCD bursts, against an arbiter that steps through the bus cycles.

use emu_core::{Backplane, Clocks, Engine};
use mc68ez328::{Device, Register as R};

use crate::rig::{CODE, Rig};

const SPAN: Clocks = Clocks(600_000);

/// Each loop stirs D1, so that its turns differ.
#[rustfmt::skip]
const STIR: [u16; 4] = [
    0xD241,         // add.w d1,d1
    0x6404,         // bcc.s past the eori
    0x0A41, 0x002D, // eori.w #45,d1
];

#[rustfmt::skip]
const LOOPS: [(&str, &[u16]); 6] = [
    // movem.l (a0),d2-d7; movem.l d2-d7,(a0)
    ("bus-bound", &[0x4CD0, 0x00FC, 0x48D0, 0x00FC]),
    // rol.l #8,d2; ror.l #5,d3; lsl.l #3,d4; rol.l #1,d5
    ("shift-bound", &[0xE19A, 0xEA9B, 0xE78C, 0xE39D]),
    // moveq #7,d0; and.w d1,d0; rol.w d0,d2; move.b 0(a0,d0.w),d3; lsr.w d0,d4
    ("short shifts by data", &[0x7007, 0xC041, 0xE17A, 0x1630, 0x0000, 0xE06C]),
    // add.l d1,d2; move.w -(a0),d3; eor.l d2,d4; lea 2(a0),a0
    ("idle runs across instructions", &[0xD481, 0x3620, 0xB584, 0x41E8, 0x0002]),
    // mulu d1,d2; mulu d1,d3; add.l d2,d4; muls d1,d5
    ("multiply-bound", &[0xC4C1, 0xC6C1, 0xD882, 0xCBC1]),
    // moveq #100,d2; divu d1,d2
    ("divide-bound", &[0x7464, 0x84C1]),
];

/// Another user of the bus, who asks for it at even intervals.
#[derive(Clone, Copy)]
struct Master {
    length: f64,
    period: f64,
    /// A request may come late by up to this part of the period.
    jitter: f64,
    requests: f64,
    next_request: f64,
}

/// The elapsed time for each of the CPU's own clocks. Whoever asks first has the bus first.
fn arbitrate(backplane: &Backplane, mut masters: Vec<Master>) -> f64 {
    let (cycles, mut random) = (backplane.logged_cycles(), fastrand::Rng::with_seed(4));
    let (mut now, mut bus_free, mut own) = (0.0, 0.0_f64, cycles[0].start);
    for cycle in cycles {
        now += (cycle.start - own).0 as f64;
        loop {
            let first = masters.iter_mut().min_by(|a, b| a.next_request.total_cmp(&b.next_request));
            let Some(first) = first.filter(|first| first.next_request <= bus_free.max(now)) else {
                break;
            };
            bus_free = bus_free.max(first.next_request) + first.length;
            first.requests += 1.0;
            first.next_request = (first.requests + first.jitter * random.f64()) * first.period;
        }
        now = bus_free.max(now) + cycle.clocks.0 as f64;
        (bus_free, own) = (now, cycle.start + cycle.clocks);
    }
    now / (own - cycles[0].start).0 as f64
}

fn looping(body: &[u16], settings: &[(R, u32)]) -> Rig {
    let mut rig = Rig::quiet(Device::PalmV);
    rig.set(settings);
    let back = 0x6000 | (-2 * (STIR.len() + body.len() + 1) as i16) as u16 & 0xFF;
    rig.load(&[&STIR, body, &[back]].concat());
    rig.cpu_mut().registers.set_d(1, 1);
    rig.cpu_mut().registers.set_a(0, CODE.0 + 0x1000);
    rig
}

/// The closed form's error, as a share of the elapsed time.
fn error(body: &[u16], settings: &[(R, u32)], masters: Vec<Master>) -> f64 {
    let mut rig = looping(body, settings);
    rig.cpu_mut().backplane.log_cycles(true);
    rig.run(SPAN);
    let spent = rig.breakdown();
    let closed = spent.total().0 as f64 / (spent.execution + spent.wait_states).0 as f64;
    closed / arbitrate(&rig.cpu().backplane, masters) - 1.0
}

const REFRESH: Master =
    Master { length: 4.0, period: 506.0, jitter: 0.0, requests: 0.0, next_request: 0.0 };

#[test]
fn refresh_agrees_with_a_plain_arbiter() {
    for (name, body) in LOOPS {
        let error = error(body, &[(R::LCKCON, 0x06)], vec![REFRESH]);
        assert!(error.abs() < 0.001, "{name}: {error}");
    }
}

/// The closed form is the mean over all phases, but a short loop can lock on to punctual bursts
/// and gain or lose by it. So the limit is tighter for bursts that come a little irregularly.
#[test]
fn the_display_agrees_with_a_plain_arbiter() {
    let mut too_far = Vec::new();
    for (depth, lpxcd, limits) in [
        (0, 0, [0.008, 0.005]),
        (0, 2, [0.002, 0.001]),
        (1, 0, [0.035, 0.015]),
        (2, 0, [0.05, 0.04]),
    ] {
        let period = f64::from(420 * (lpxcd + 1)) / f64::from(5 << depth);
        for (name, body) in LOOPS {
            let errors = [0.0, 0.5].map(|jitter| {
                let display = Master { length: 10.2, period, jitter, ..REFRESH };
                error(body, &[(R::LPICF, 8 | depth), (R::LPXCD, lpxcd)], vec![REFRESH, display])
            });
            let case = format!("depth {}, LPXCD {lpxcd}, {name}", 1 << depth);
            println!("{case}: {:+.2}%, irregular {:+.2}%", 100.0 * errors[0], 100.0 * errors[1]);
            if errors.iter().zip(limits).any(|(error, limit)| error.abs() > limit) {
                too_far.push(case);
            }
        }
    }
    assert!(too_far.is_empty(), "{too_far:?}");
}

#[test]
fn a_multiply_hides_what_a_movem_pays_in_full() {
    let [moves, shifts, multiplies] = [0, 1, 4].map(|index| {
        let mut rig = looping(LOOPS[index].1, &[]);
        rig.run(SPAN);
        rig.breakdown().lcd_dma.0 as f64 / SPAN.0 as f64
    });
    assert!((0.115..=51.0 / 420.0).contains(&moves), "{moves}");
    assert!(shifts < 0.75 * moves && multiplies < 0.4 * moves, "{shifts}, {multiplies}");
}

#[test]
fn no_count_depends_on_the_engine_the_pauses_or_a_log_of_the_bus() {
    let mut random = fastrand::Rng::with_seed(3);
    for (name, body) in LOOPS {
        let mut reference = looping(body, &[]);
        let (mut cut, mut logged) = (reference.clone(), reference.clone());
        reference.cpu_mut().set_engine(Engine::Interpreter);
        reference.run(SPAN);
        cut.cpu_mut().set_engine(Engine::Translator);
        while cut.now() < SPAN {
            let deadline = cut.now() + Clocks(random.u64(1..2000));
            cut.run(deadline.min(SPAN));
        }
        logged.cpu_mut().backplane.log_cycles(true);
        logged.run(SPAN);
        assert_eq!([cut.breakdown(), logged.breakdown()], [reference.breakdown(); 2], "{name}");
    }
}
