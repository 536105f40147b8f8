/* One position-independent code resource, entered at its first byte.
 * It is linked away from 0, where the line tables of discarded functions end up. */
ENTRY(_start)
INCLUDE optional.ld

SECTIONS
{
    .text 0x10000 : { KEEP(*(.text.entry)) *(.text .text.*) INCLUDE other_code.ld }
    .rodata : ALIGN(2) { *(.rodata .rodata.*) INCLUDE other_constants.ld }
    /* The builder refuses an image with any of these three. */
    .data : { *(.data .data.* .bss .bss.* COMMON) INCLUDE other_variables.ld }
    .constructors : { INCLUDE constructors.ld }
    .init : { KEEP(*(.init .fini)) }
    .guest.needs 0 (INFO) : { KEEP(*(.guest.needs)) }
    /DISCARD/ : { *(.comment .note.* .eh_frame) }
}
