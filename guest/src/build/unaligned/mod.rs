//! Debian's GCC assumes that a word may lie at any address, and no flag changes that. So valid C,
//! such as a copy of a struct of bytes, would take address errors on a 68000.
//!
//! GCC does know the alignment of each access, and `-dP` prints it above each instruction. This pass
//! over its assembly turns every word and long access that may be at an odd address into byte accesses.

mod instruction;
mod rewrite;
mod rtl;

use instruction::Instruction;
use rtl::Accesses;

/// Takes the output of `gcc -S -dP`, and returns assembly that a 68000 can run.
pub fn split_unaligned_accesses(assembly: &str) -> String {
    let lines: Vec<_> = assembly.lines().collect();
    let mut output = String::new();
    let mut emit = |line: &str| output.extend([line, "\n"]);
    let (mut rtl, mut is_inline_assembly, mut is_ordinary_data) = (String::new(), false, false);

    for (index, &line) in lines.iter().enumerate() {
        match line {
            "#APP" => is_inline_assembly = true,
            "#NO_APP" => is_inline_assembly = false,
            _ if is_inline_assembly => {}
            _ if line.starts_with('|') => {
                if line.starts_with("|(") {
                    rtl.clear();
                }
                rtl.push_str(line);
                continue;
            }
            _ => {
                is_ordinary_data = starts_ordinary_data(line).unwrap_or(is_ordinary_data);
                // Much code casts its byte arrays to words, and other compilers align them too.
                if is_ordinary_data && line.starts_with("\t.type") && line.ends_with("@object") {
                    emit("\t.balign 2");
                }
                if let Some(replacement) = replacement(line, &rtl, &lines[index + 1..]) {
                    replacement.iter().for_each(|line| emit(&format!("\t{line}")));
                    continue;
                }
            }
        }
        emit(line);
    }
    output
}

/// `None` unless the line changes section. A section that the source names may be one packed array.
fn starts_ordinary_data(line: &str) -> Option<bool> {
    let name = line.strip_prefix("\t.section\t");
    let name = name.or_else(|| line.strip_prefix('\t').filter(|&name| name == ".data"))?;
    Some([".data", ".rodata", ".bss"].iter().any(|ordinary| name.starts_with(ordinary)))
}

fn replacement(line: &str, rtl: &str, following: &[&str]) -> Option<Vec<String>> {
    let instruction = Instruction::parse(line)?;
    let bytes = instruction.word_access_bytes()?;
    let accesses = Accesses::of(rtl);
    let may_be_odd: Vec<_> =
        instruction.operands.iter().map(|operand| accesses.may_be_odd(operand)).collect();
    may_be_odd.contains(&true).then(|| {
        let flags_are_read = instruction::flags_are_read(following);
        rewrite::by_bytes(instruction, bytes, &may_be_odd, flags_are_read)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What becomes of `code`, whose first instruction accesses these registers with these alignments.
    fn split(accesses: &[(&str, u32)], code: &str) -> String {
        let access = |&(base, bits): &(&str, u32)| {
            format!("|  (mem:SI (reg/f:SI 8 {base} [34]) [1 MEM[(char *)p]+0 S4 A{bits}])\n")
        };
        let rtl: String = accesses.iter().map(access).collect();
        let code = code.replacen("; ", "\n|(insn 2\n\t", 1).replace("; ", "\n\t");
        let output = split_unaligned_accesses(&format!("|(insn 1 (set\n{rtl}\t{code}\n"));
        output.trim().replace("\n\t", "; ")
    }

    #[test]
    fn aligned_and_byte_accesses_stay() {
        for (accesses, code) in [
            (&[("%a0", 16)][..], "move.l (%a0),%d0"),
            (&[("%a0", 8)], "move.b 1(%a0),%d0"),
            (&[("%a0", 8)], "lea 1(%a0),%a1"),
            (&[("%sp", 8)], "move.l %a2,-(%sp)"),
            (&[("%a6", 8)], "move.l -24(%fp),%a2"),
            (&[("%a6", 8)], "movem.l -16(%fp,%a1.l),#12"),
        ] {
            assert_eq!(split(accesses, code), code);
        }
        let inline = "|(insn (mem:SI (reg %a0) [0 S4 A8])\n#APP\n\tmove.l (%a0),%d0\n#NO_APP\n";
        assert!(split_unaligned_accesses(inline).contains("move.l (%a0),%d0"));
    }

    #[test]
    fn a_constant_is_stored_directly() {
        assert_eq!(
            split(&[], "move.w #-2,-17(%fp); rts"),
            "move.b #255,-17(%fp); move.b #254,-16(%fp); rts"
        );
    }

    #[test]
    fn a_symbol_loses_its_size() {
        for operand in ["x.0.l", "(x.0).l", "x.0"] {
            let rtl = "|(insn (mem:HI (symbol_ref:SI (\"x.0\")) [0 S2 A8])";
            let output = split_unaligned_accesses(&format!("{rtl}\n\tclr.w {operand}\n"));
            assert_eq!(output, "\tmove.b #0,x.0+0\n\tmove.b #0,x.0+1\n");
        }
    }

    #[test]
    fn a_number_that_is_no_address_is_left_for_the_assembler_to_refuse() {
        let huge = i64::MAX;
        assert_eq!(
            split(&[("%a0", 8)], &format!("clr.w {huge}(%a0); rts")),
            format!("move.b #0,{huge}+0(%a0); move.b #0,{huge}+1(%a0); rts")
        );
    }

    #[test]
    fn only_the_doubtful_operand_goes_through_the_stack() {
        assert_eq!(
            split(&[("%a0", 8), ("%a1", 16)], "move.w (%a0)+,(%a1)+; rts"),
            "move.b 0(%a0),-(%sp); move.b 1(%a0),1(%sp); addq.l #2,%a0; move.w 0(%sp),(%a1)+; \
             addq.l #2,%sp; rts"
        );
    }

    #[test]
    fn flags_that_a_branch_reads_are_kept() {
        assert_eq!(
            split(&[("%a0", 8)], "move.w %d0,(%a0); addq.l #1,%a0; jeq .L1"),
            "subq.l #2,%sp; move.w %d0,0(%sp); move.w %sr,-(%sp); move.b 2(%sp),0(%a0); \
             move.b 3(%sp),1(%a0); move.w (%sp)+,%ccr; addq.l #2,%sp; addq.l #1,%a0; jeq .L1"
        );
    }

    #[test]
    fn a_displacement_at_the_end_of_its_range_does_not_overflow() {
        assert_eq!(
            split(&[("%a0", 8)], "clr.w 127(%a0,%d0.l); rts"),
            "move.l %a1,-(%sp); lea 127(%a0,%d0.l),%a1; move.b #0,0(%a1); move.b #0,1(%a1); \
             move.l (%sp)+,%a1; rts"
        );
    }
}
