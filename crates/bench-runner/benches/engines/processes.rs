//! Whole processes against each other: `bench-runner exec`, QEMU, and the same C built for the host.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use crate::kernel::Kernel;

/// Each process repeats its kernel for about so many instructions.
const INSTRUCTIONS: u64 = 2_000_000_000;
/// The whole program gets fewer, so that compiling and cold code count.
const INSTRUCTIONS_OF_MLKEM: u64 = 100_000_000;
/// The contenders take turns, and each one's best time counts.
const ROUNDS: usize = 4;
const PAGE: u32 = 8192;

const NATIVE_MAIN: &str = "#undef main
#include <stdint.h>
#include <stdlib.h>
uint32_t kernel(void);
int main(int count, char **words) { for (long left = atol(words[1]); left > 0; left--) kernel(); }";

/// An ELF file that calls the kernel `passes` times, and then runs the code of `ending`.
fn repeating(kernel: &Kernel, passes: u32, ending: &[u16]) -> Vec<u8> {
    let (start, entry) = (kernel.extent.start, kernel.extent.end.next_multiple_of(PAGE));
    let words = |words: &[u16]| Vec::from_iter(words.iter().flat_map(|word| word.to_be_bytes()));
    let longs = |longs: &[u32]| Vec::from_iter(longs.iter().flat_map(|long| long.to_be_bytes()));
    let contents = [
        kernel.memory[start as usize..entry as usize].to_vec(),
        words(&[0x2F3C]), // move.l #passes,-(sp)
        longs(&[passes]),
        words(&[0x4EB9]), // jsr kernel
        longs(&[kernel.entry]),
        words(&[0x5397, 0x66F6, 0x588F]), // subq.l #1,(sp); bne the jsr; addq.l #4,sp
        words(ending),
    ];
    let (contents, for_68000) = (contents.concat(), 0x0100_0000);
    let size = contents.len() as u32;
    let mut file = [
        b"\x7FELF\x01\x02\x01\0\0\0\0\0\0\0\0\0\0\x02\0\x04".to_vec(),
        longs(&[1, entry, 52, 0, for_68000]),
        words(&[52, 32, 1, 40, 0, 0]),
        longs(&[1, PAGE + start % PAGE, start, start, size, size, 7, PAGE]),
    ]
    .concat();
    file.resize((PAGE + start % PAGE) as usize, 0);
    [file, contents].concat()
}

fn output_of(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap_or_else(|error| {
        panic!("{:?}: {error}; this benchmark needs qemu-user and cc", command.get_program())
    });
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

struct Process {
    name: &'static str,
    command: Command,
    /// The kernel's result, from what the process printed.
    result: Option<fn(&[u8]) -> u32>,
}

fn ours(kernel: &Kernel, passes: u32, device: &'static str, folder: &Path) -> Process {
    let program = folder.join("palm.elf");
    std::fs::write(&program, repeating(kernel, passes, &[0x4E75])).expect("the folder is ours");
    let mut command = Command::new(env!("CARGO_BIN_EXE_bench-runner"));
    command.arg("exec").arg(program);
    command.args(["--device", device, "--max-cycles", "100000000000", "--format", "json"]);
    let result = |json: &[u8]| {
        let json: serde_json::Value = serde_json::from_slice(json).expect("it prints JSON");
        json["results"][0]["d0"].as_u64().expect("it has a result") as u32
    };
    Process { name: device, command, result: Some(result) }
}

fn qemu(kernel: &Kernel, passes: u32, folder: &Path) -> Process {
    // Pushes D0, and makes Linux's calls write(1, sp, 4) and exit(0).
    const ENDING: [u16; 9] =
        [0x2F00, 0x7004, 0x7201, 0x240F, 0x7604, 0x4E40, 0x7001, 0x7200, 0x4E40];
    let program = folder.join("linux.elf");
    std::fs::write(&program, repeating(kernel, passes, &ENDING)).expect("the folder is ours");
    output_of(Command::new("chmod").arg("+x").arg(&program));
    let mut command = Command::new("qemu-m68k");
    command.args(["-cpu", "m68000"]).arg(program);
    let result = |bytes: &[u8]| u32::from_be_bytes(bytes.try_into().expect("it writes a long"));
    Process { name: "QEMU", command, result: Some(result) }
}

/// Its result is not compared, as the checksums depend on the byte order.
fn native(kernel: &Kernel, passes: u32, folder: &Path) -> Process {
    let guest = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../guest");
    let (main, program) = (folder.join("main.c"), folder.join("native"));
    std::fs::write(&main, NATIVE_MAIN).expect("the folder is ours");
    let mut cc = Command::new("cc");
    cc.current_dir(guest).args(["-O2", "-w", "-Dmain=kernel", "-iquote", "."]);
    cc.args(["-I", "sdk/host/include", "-idirafter", "sdk/include"]);
    output_of(cc.arg(format!("{}.c", kernel.source)).arg(main).arg("-o").arg(&program));
    let mut command = Command::new(program);
    command.arg(passes.to_string());
    Process { name: "host C", command, result: None }
}

/// The 68000's instructions per second for each contender.
pub(crate) fn speeds(kernel: &Kernel) -> Vec<(&'static str, f64)> {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let wanted = if kernel.name == "mlkem" { INSTRUCTIONS_OF_MLKEM } else { INSTRUCTIONS };
    let passes = wanted.div_ceil(kernel.instructions) as u32;
    let mut processes = [
        qemu(kernel, passes, folder.path()),
        ours(kernel, passes, "ideal", folder.path()),
        ours(kernel, passes, "palm-v", folder.path()),
        native(kernel, passes, folder.path()),
    ];
    let mut best = [f64::INFINITY; 4];
    for _ in 0..ROUNDS {
        for (Process { name, command, result }, best) in processes.iter_mut().zip(&mut best) {
            let start = Instant::now();
            let output = output_of(command);
            *best = best.min(start.elapsed().as_secs_f64());
            let is_right = result.is_none_or(|result| result(&output) == kernel.result);
            assert!(is_right, "{name} got {} wrong", kernel.name);
        }
    }
    let instructions = (u64::from(passes) * kernel.instructions) as f64;
    processes
        .iter()
        .zip(best)
        .map(|(process, seconds)| (process.name, instructions / seconds))
        .collect()
}
