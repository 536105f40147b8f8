/* One position-independent code resource, entered at its first byte.
 * It is linked away from 0, where the line tables of discarded functions end up. */
ENTRY(_start)
INCLUDE optional.ld

SECTIONS
{
    .text 0x10000 : { KEEP(*(.text.entry)) *(.text .text.*) }
    .rodata : ALIGN(2) { *(.rodata .rodata.*) }
    .data : { *(.data .data.* .bss .bss.* COMMON) }
    .guest.needs 0 (INFO) : { KEEP(*(.guest.needs)) }
    /DISCARD/ : { *(.comment .note.* .eh_frame) }
}
