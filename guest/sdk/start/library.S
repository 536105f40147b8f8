/* The entry point and dispatch table of a Palm OS system library that implements guest.h. */

        .section .text.entry, "ax"
        .globl  _start
        .type   _start, @function
/* Err _start(UInt16 library, SysLibTblEntryType *entry) */
#ifdef RELOCATED
_start: move.l  6(%sp),-(%sp)
        pea     layout(%pc)
        pea     _start(%pc)
        bsr.w   relocate
        lea     12(%sp),%sp
        rts
        .size   _start, . - _start

        .type   layout, @object
layout: .long   0x10000, _contents_end - _start, _image_end - _start, dispatch_table - _start
        .long   _alignment_slack, _constructors - _start, _destructors - _start
        .size   layout, . - layout
#else
_start: move.l  6(%sp),%a0
        lea     dispatch_table(%pc),%a1
        move.l  %a1,(%a0)+
        clr.l   (%a0)
        .size   _start, . - _start
#endif

/* Open, close, sleep and wake: all of a guest's state is in its caller's context. */
        .globl  library_no_action
        .type   library_no_action, @function
library_no_action:
        moveq   #0,%d0
        rts
        .size   library_no_action, . - library_no_action

/* A library call leaves the reference number in front of the arguments. Pushing them again without
 * it lets the guest's functions be plain C, with either size of int. */
        .macro  export name, arguments
        .type   library_\name, @function
library_\name:
        .cfi_startproc
        .cfi_undefined %pc /* A debugger's backtrace ends here. */
#ifdef RELOCATED
        /* GCC aligns a variable to 4 bytes by assuming that the stack is, and Palm OS's is only even. */
        move.l  %sp,%a0
        move.w  %sp,%d0
        and.w   #2,%d0
        sub.w   %d0,%sp
        pea     (%a0)
        lea     6 + 4 * \arguments(%a0),%a0
        .rept   \arguments
        move.l  -(%a0),-(%sp)
        .endr
        .cfi_adjust_cfa_offset 4 + 4 * \arguments
        .word   0x4EB9 /* JSR to an absolute address, which the assembler refuses here */
        .long   guest_\name
        move.l  4 * \arguments(%sp),%sp
#else
        .rept   \arguments
        move.l  2 + 4 * \arguments(%sp),-(%sp)
        .cfi_adjust_cfa_offset 4
        .endr
        bsr.w   guest_\name
        lea     4 * \arguments(%sp),%sp
#endif
        .cfi_def_cfa_offset 4
        rts
        .cfi_endproc
        .size   library_\name, . - library_\name
        .endm

        .cfi_sections .debug_frame
        export  prepare, 2
        export  setup, 2
        export  process, 3
        export  operate, 2
        export  finish, 2
        export  report, 2
        export  release, 2
        export  process_whole, 5

/* Word n serves trap 0xA800 + n. */
        .type   dispatch_table, @object
dispatch_table:
        .word   .Lname - dispatch_table
        .irp    name, no_action, no_action, no_action, no_action, prepare, setup, process, operate, finish, report, release, process_whole
        .word   library_\name - dispatch_table
        .endr
.Lname: .asciz  IMAGE_NAME
        .even
        .size   dispatch_table, . - dispatch_table
