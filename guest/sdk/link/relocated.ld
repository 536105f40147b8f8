/* A library with globals and absolute addresses. start/relocate.c copies it to the heap. */
ENTRY(_start)
INCLUDE optional.ld

SECTIONS
{
    .text 0x10000 : { KEEP(*(.text.entry)) *(.text.relocate*) *(.text .text.*) INCLUDE other_code.ld }
    /* The initialised globals are stored with the constants. */
    .rodata : ALIGN(2)
    {
        *(.rodata .rodata.* .data .data.*)
        INCLUDE other_constants.ld
        INCLUDE other_variables.ld
        . = ALIGN(2);
        INCLUDE constructors.ld
        SHORT(0)
        _contents_end = .;
    }
    .bss : ALIGN(2) { *(.bss .bss.* COMMON) _image_end = .; }
    .init : { KEEP(*(.init .fini)) }
    /* A chunk is only even, so the copy may have to start this much further on. */
    _alignment_slack = MAX(MAX(ALIGNOF(.text), ALIGNOF(.rodata)), ALIGNOF(.bss)) - 2;
    .guest.needs 0 (INFO) : { KEEP(*(.guest.needs)) }
    .guest.shape 0 (INFO) : { KEEP(*(.guest.shape)) }
    /DISCARD/ : { *(.comment .note.* .eh_frame) }
}
