/* A program for `bench-runner exec`: main is called as a subroutine, and may have globals.
 * The builder writes the files other_*.ld, which name any further sections. */
ENTRY(main)

SECTIONS
{
    .text 0x4000 : { *(.text .text.*) INCLUDE other_code.ld }
    .rodata : ALIGN(2) { *(.rodata .rodata.*) INCLUDE other_constants.ld }
    .constructors : ALIGN(2) { INCLUDE constructors.ld }
    .init : { KEEP(*(.init .fini)) }
    .data : ALIGN(2) { *(.data .data.*) INCLUDE other_variables.ld }
    .bss : ALIGN(2) { *(.bss .bss.* COMMON) }
    /DISCARD/ : { *(.comment .note.* .eh_frame .guest.needs) }
}
