//! The flags that change the hardware.

use crate::support::{Scratch, list, number, with_leaks};

#[test]
fn a_change_is_compared_with_the_real_device() {
    let scratch = Scratch::new();
    let (real, changed) =
        (scratch.result("run ssc2"), scratch.result("run ssc2 --ram-waits 0 --lcd-off"));
    assert!(real["what_if"].is_null() && changed["published"].is_null());
    assert_eq!(changed["what_if"]["real_cycles"], real["cycles"]);
    assert_eq!(
        changed["what_if"]["speed_up"],
        number(&real["cycles"]) as f64 / number(&changed["cycles"]) as f64
    );
    assert_eq!(changed["breakdown"]["execution"], real["breakdown"]["execution"]);
    assert_eq!([&changed["breakdown"]["wait_states"], &changed["breakdown"]["lcd_dma"]], [0, 0]);

    let ran = scratch.run("run ssc2 --ram-waits 0 --lcd-off").exits(0);
    ran.shows(&["palm-v with 0 RAM wait states, the LCD off", "over the real device's"]);
    let table = scratch.run("run ssc2 arc4 --rom-waits 1").exits(0);
    table.shows(&["speed-up", "1.000x", "Each device has 1 ROM wait state."]);
}

#[test]
fn each_bit_of_a_pixel_costs_more_and_the_iiic_has_no_such_cost() {
    let scratch = Scratch::new();
    let lcd_dma = |flags: &str| {
        let result = scratch.result(&format!("run arc4 {flags}"));
        number(&result["breakdown"]["lcd_dma"]) as f64 / number(&result["cycles"]) as f64
    };
    let [off, one, two, four] =
        ["OFF", "1", "2", "4"].map(|depth| lcd_dma(&format!("--display {depth}")));
    assert_eq!([off, one], [0.0, lcd_dma("")]);
    assert!((two / one - 2.0).abs() < 0.05 && (four / one - 4.0).abs() < 0.2, "{two} {four}");
    assert_eq!(lcd_dma("--display 4 --device palm-iiic"), 0.0);

    scratch.run("run arc4 --display 2").exits(0).shows(&["palm-v with 2 bits a pixel"]);
    scratch.run("run arc4 --display 3").fails(2, &["off, 1, 2, 4"]);
    scratch.run("run arc4 --display 2 --lcd-off").fails(2, &["cannot be used with"]);
}

#[test]
fn wait_states_turn_one_device_into_another() {
    let scratch = Scratch::new();
    let changed = scratch.result("run arc4 --device ideal --ram-waits 1 --rom-waits 1");
    assert_eq!(changed["breakdown"], scratch.result("run arc4 --device one-wait")["breakdown"]);
}

/// The program shifts words by 0 and by 16, and multiplies by 0.
#[test]
fn the_shifter_and_the_multiplier_take_the_time_given() {
    let scratch = with_leaks();
    for (flag, saved) in [("--shift-clocks 8", 6 + 38 - 2 * 8), ("--multiply-clocks 10", 38 - 10)] {
        let result = scratch.result(&format!("exec leaks.elf --device ideal {flag}"));
        assert_eq!(number(&result["what_if"]["real_cycles"]) - number(&result["cycles"]), saved);
    }
}

#[test]
fn the_slowest_hardware_still_gets_its_work_done() {
    let flags = "--clock 1mhz --ram-waits 15 --rom-waits 15 --shift-clocks 255 --size 16";
    let results = Scratch::new().json(&format!("run ssc2 --device palm-v,palm-iiic {flags}"));
    assert!(
        list(&results["results"])
            .iter()
            .all(|result| result["what_if"]["speed_up"].as_f64() < Some(0.5))
    );
    for flag in ["--ram-waits 16", "--shift-clocks 3", "--multiply-clocks 256"] {
        Scratch::new().run(&format!("run arc4 {flag}")).fails(2, &["is not in"]);
    }
}
