//! Strings, formats and output.

use emu_core::Address;
use mc68ez328::Device;
use palmos_hle::{FourCc, System};

use crate::guest::{Guest, NULL, application, assert_fault, palm_v_hle, trap};

on_both_systems! {
    strings_are_copied_and_joined,
    strings_are_searched,
    strings_are_collated,
    numbers_are_converted,
    formats_are_expanded,
    characters_have_their_widths,
}

fn strings_are_copied_and_joined(system: System) {
    let mut guest = Guest::new(system);
    let (text, out) = (guest.text("Palm"), guest.buffer(16));
    assert_eq!(call!(guest, StrLen(text)).word, 4);
    call!(guest, StrNCopy(out, text, 2_u16));
    assert_eq!(guest.read(out, 3), b"Pa\xEE");
    call!(guest, StrNCopy(out, text, 9_u16));
    assert_eq!(guest.read(out, 6), b"Palm\0\xEE");
    assert_eq!(call!(guest, StrCat(out, text)).pointer, out);
    call!(guest, StrNCat(out, text, 11_u16));
    assert_eq!(guest.string(out), "PalmPalmPa");
    call!(guest, StrToLower(out, text));
    assert_eq!(guest.string(out), "palm");
    assert_eq!(call!(guest, StrCopy(out, text)).pointer, out);
    assert_eq!(guest.string(out), "Palm");
}

fn strings_are_searched(system: System) {
    let mut guest = Guest::new(system);
    let [text, part, absent] = ["abcabd", "abd", "abde"].map(|text| guest.text(text));
    assert_eq!(call!(guest, StrStr(text, part)).pointer, text + 3);
    assert_eq!(call!(guest, StrStr(text, absent)).pointer, NULL);
    assert_eq!(call!(guest, StrChr(text, u16::from(b'c'))).pointer, text + 2);
    assert_eq!(call!(guest, StrChr(text, u16::from(b'x'))).pointer, NULL);
}

fn strings_are_collated(system: System) {
    let mut guest = Guest::new(system);
    let sorted = ["", "-", " ", "_", "+", "1", "9", "a", "ab", "A", "Aa", "b", "Z"]
        .map(|text| guest.text(text));
    for (left, right) in sorted.into_iter().flat_map(|left| sorted.map(|right| (left, right))) {
        let sign = (call!(guest, StrCompare(left, right)).word as i16).signum();
        assert_eq!(sign, left.cmp(&right) as i16, "{} {}", guest.string(left), guest.string(right));
    }
    let [small, capital, other] = ["palm", "PALM", "pale"].map(|text| guest.text(text));
    assert_ne!(call!(guest, StrCompare(small, capital)).word, 0);
    assert_eq!(call!(guest, StrCaselessCompare(small, capital)).word, 0);
    assert_eq!(call!(guest, StrNCompare(small, other, 3_u32)).word, 0);
    assert!(call!(guest, StrNCompare(small, other, 4_u32)).word as i16 > 0);
}

fn numbers_are_converted(system: System) {
    let mut guest = Guest::new(system);
    let out = guest.buffer(16);
    for value in [0, 7, -40_000, i32::MAX] {
        call!(guest, StrIToA(out, value));
        assert_eq!(guest.string(out), value.to_string());
        assert_eq!(call!(guest, StrAToI(out)).long as i32, value);
    }
    call!(guest, StrIToH(out, 0xBEEF_u32));
    assert_eq!(guest.string(out), "0000BEEF");
    for (text, value) in [("+12x", 12), (" 12", 0)] {
        assert_eq!(call!(guest, StrAToI(guest.text(text))).long, value);
    }
}

fn formats_are_expanded(system: System) {
    let mut guest = Guest::new(system);
    let (out, text) = (guest.buffer(64), guest.text("ab"));
    for (pattern, arguments, expected) in [
        ("%d %i %u", words![-2_i16, 3_i16, -2_i16], "-2 3 65534"),
        ("%ld %lu %hd", words![-70_000, 70_000, 1_i16], "-70000 70000 1"),
        ("%x %lx", words![0xAB_u16, 0xAB_u32], "00AB 000000AB"),
        ("%4d|%-4d|%+d|% d", words![5_i16, 5_i16, 5_i16, 5_i16], "   5|5   |+5| 5"),
        ("%03d %*d", words![5_i16, 3_i16, 5_i16], "005   5"),
        ("%04d %q", words![-5_i16], "00-5 q"),
        ("%s|%4s|%c%%", words![text, text, 0x41_u16], "ab|  ab|A%"),
    ] {
        let pattern = guest.text(pattern);
        let direct = [words![out, pattern], arguments.clone()].concat();
        assert_eq!(guest.trap(trap("StrPrintF"), &direct).unwrap().word, expected.len() as u16);
        assert_eq!(guest.string(out), expected);
        let list = guest.place(&crate::guest::bytes(&arguments));
        call!(guest, StrVPrintF(out + 1, pattern, list));
        assert_eq!(guest.string(out + 1), expected);
    }
}

fn characters_have_their_widths(system: System) {
    let mut guest = Guest::new(system);
    assert_eq!(b" 0Wim~".map(|byte| call!(guest, FntCharWidth(byte)).word), [2, 5, 8, 2, 8, 7]);
}

#[test]
fn draws_on_one_row_are_joined() {
    let mut guest = Guest::on(Device::PalmV);
    let text = guest.place(b"ticks: 12\x80\xE9");
    call!(guest, WinDrawChars(text, 7_u16, 0_u16, 20_u16));
    call!(guest, WinDrawChar(0x35_u16, 40_u16, 20_u16));
    call!(guest, WinDrawChars(text + 7, 4_u16, 0_u16, 32_u16));
    assert_eq!(guest.system.output(), "ticks: 5\n12€é");
}

#[test]
fn an_alert_shows_its_message() {
    let alert = [&[0; 8][..], b"Title\0^2 took ^1.\0OK\0"].concat();
    let own = application().with_resource(FourCc(*b"Talt"), 1000, alert);
    let mut guest = Guest::launch(palm_v_hle(), &own).unwrap();
    let (ticks, name) = (guest.text("5 ticks"), guest.text("MD5"));
    assert_eq!(call!(guest, FrmCustomAlert(1000_u16, ticks, name, NULL)).word, 0);
    call!(guest, FrmCustomAlert(1_u16, name, NULL, ticks));
    assert_eq!(guest.system.output(), "MD5 took 5 ticks.\nMD5 5 ticks\n");
}

#[test]
fn host_control_prints_as_c_does() {
    let mut guest = Guest::on(Device::PalmV);
    let log = call!(guest, HostControl(0x0700_u16)).pointer;
    let (pattern, text) = (guest.text("%02x %lX %.1s %.2f|"), guest.text("ab"));
    call!(guest, HostControl(0x0309_u16, log, pattern, 0xA_u16, 0xBEEF_u32, text, -1.5));
    call!(guest, HostControl(0x030A_u16, 0x21, log));
    call!(guest, HostControl(0x0903_u16, 0_u16, text));
    assert_eq!(guest.system.output(), "0a BEEF a -1.50|!ab\n");
    assert_eq!(call!(guest, HostControl(0x0103_u16, 0x030B)).long, 1);
    assert_eq!(call!(guest, HostControl(0x0103_u16, 0x0555)).long, 0);
    assert_fault(try_call!(guest, HostControl(0x0555_u16)), "selector 0x0555");
}

#[test]
fn host_files_live_in_memory() {
    let mut guest = Guest::on(Device::PalmV);
    let (name, out) = (guest.text("results.txt"), guest.buffer(32));
    let open = |guest: &mut Guest, mode| -> Address {
        call!(guest, HostControl(0x0308_u16, name, guest.text(mode))).pointer
    };
    assert_eq!(open(&mut guest, "r"), NULL);
    assert_eq!(call!(guest, HostControl(0x0300_u16)).long, 2);
    for mode in ["w", "wb", "a"] {
        let file = open(&mut guest, mode);
        assert_eq!(call!(guest, HostControl(0x0314_u16, name, 2, 3, file)).long, 3);
        call!(guest, HostControl(0x0301_u16, file));
    }
    let file = open(&mut guest, "r");
    assert_eq!(call!(guest, HostControl(0x030C_u16, out, 4, 8, file)).long, 3);
    assert_eq!(guest.read(out, 13), b"resultresult\xEE");
    assert_eq!(guest.system.output(), "");
    assert!(!std::path::Path::new("results.txt").exists());
}
