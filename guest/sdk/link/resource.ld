/* One position-independent code resource, entered at its first byte.
 * It is linked away from 0, where the line tables of discarded functions end up. */
ENTRY(_start)

/* The functions that a guest library may leave out. */
PROVIDE(guest_prepare = library_no_action);
PROVIDE(guest_setup = library_no_action);
PROVIDE(guest_process = library_no_action);
PROVIDE(guest_operate = library_no_action);
PROVIDE(guest_finish = library_no_action);
PROVIDE(guest_report = library_no_action);
PROVIDE(guest_release = library_no_action);

SECTIONS
{
    .text 0x10000 : { KEEP(*(.text.entry)) *(.text .text.*) }
    .rodata : ALIGN(2) { *(.rodata .rodata.*) }
    .data : { *(.data .data.* .bss .bss.* COMMON) }
    .guest.needs 0 (INFO) : { KEEP(*(.guest.needs)) }
    /DISCARD/ : { *(.comment .note.* .eh_frame .debug_frame) }
}
