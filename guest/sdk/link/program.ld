/* A program for `bench-runner exec`: main is called as a subroutine, and may have globals. */
ENTRY(main)

SECTIONS
{
    .text 0x4000 : { *(.text .text.*) }
    .rodata : ALIGN(2) { *(.rodata .rodata.*) }
    .data : ALIGN(2) { *(.data .data.*) }
    .bss : ALIGN(2) { *(.bss .bss.* COMMON) }
    /DISCARD/ : { *(.comment .note.* .eh_frame .guest.needs) }
}
