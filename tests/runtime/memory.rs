use super::routines::{Routines, SCRATCH_BYTES};

/// Each length of the unrolled loops, and those around the change to `MOVEM` and its rounds.
fn counts() -> impl Iterator<Item = usize> {
    (0..=70).chain([256, 447, 448, 449, 504, 508, 510, 511, 512, 543, 703, 704, 705, 1024, 1503])
}

fn noise() -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(17);
    (0..SCRATCH_BYTES).map(|_| random.u8(..)).collect()
}

#[test]
fn copies_of_every_length_and_alignment_change_only_their_destination() {
    let before = noise();
    let apart = [(8, 2048), (9, 2049), (8, 2049), (9, 2048)];
    let overlapping = [(8, 8), (8, 9), (8, 10), (9, 11), (9, 60), (10, 60)];
    let both_ways = apart.iter().chain(&overlapping).flat_map(|&(a, b)| [(a, b), (b, a)]);
    let moves = both_ways.map(|places| ("memmove", places));
    let cases: Vec<_> = moves.chain(apart.map(|places| ("memcpy", places))).collect();
    for mut routines in Routines::of_both_sizes() {
        for (count, &(name, (to, from))) in
            counts().flat_map(|n| cases.iter().map(move |case| (n, case)))
        {
            routines.set_scratch(&before);
            let [target, source] = [to, from].map(|offset| routines.pointer(offset));
            let size = routines.int(count as i32);
            assert_eq!(routines.call_for_pointer(name, &[&target, &source, &size]), target);
            let mut expected = before.clone();
            expected.copy_within(from..from + count, to);
            assert!(routines.scratch() == expected, "{name}({to}, {from}, {count})");
        }
    }
}

#[test]
fn fills_of_every_length_and_alignment_change_only_their_destination() {
    let before = noise();
    for mut routines in Routines::of_both_sizes() {
        for (count, to) in counts().flat_map(|count| [(count, 8), (count, 9)]) {
            routines.set_scratch(&before);
            let target = routines.pointer(to);
            let [value, size] = [0x12A5, count as i32].map(|number| routines.int(number));
            assert_eq!(routines.call_for_pointer("memset", &[&target, &value, &size]), target);
            let mut expected = before.clone();
            expected[to..to + count].fill(0xA5);
            assert!(routines.scratch() == expected, "memset({to}, {count})");
        }
    }
}

#[test]
fn a_comparison_finds_the_first_difference_within_its_count() {
    let before = noise();
    for mut routines in Routines::of_both_sizes() {
        for (left, right) in [(8, 64), (9, 65), (8, 65), (9, 64)] {
            for (count, differing) in (0..20).flat_map(|n| (0..=n).map(move |at| (n, at))) {
                let mut bytes = before[..128].to_vec();
                bytes.copy_within(left..left + differing, right);
                bytes[right + differing] = !bytes[left + differing];
                routines.set_scratch(&bytes);
                let [a, b] = [left, right].map(|start| i32::from(bytes[start + differing]));
                let arguments =
                    [routines.pointer(left), routines.pointer(right), routines.int(count as i32)];
                let got = routines.call_for_int("memcmp", &arguments.each_ref().map(Vec::as_slice));
                assert_eq!(
                    got,
                    if differing < count { a - b } else { 0 },
                    "{left}, {right}, {count}"
                );
            }
        }
    }
}
