/* A library with globals and absolute addresses. start/relocate.c copies it to the heap. */
ENTRY(_start)
INCLUDE optional.ld

SECTIONS
{
    .text 0x10000 : { KEEP(*(.text.entry)) *(.text.relocate*) *(.text .text.*) }
    /* The initialised globals are stored with the constants. */
    .rodata : ALIGN(2) { *(.rodata .rodata.* .data .data.*) . = ALIGN(2); SHORT(0) _contents_end = .; }
    .bss : ALIGN(2) { *(.bss .bss.* COMMON) _image_end = .; }
    .guest.needs 0 (INFO) : { KEEP(*(.guest.needs)) }
    .guest.shape 0 (INFO) : { KEEP(*(.guest.shape)) }
    /DISCARD/ : { *(.comment .note.* .eh_frame) }
}
