/* For the runtime's assembly, which is built for both sizes of int and size_t. */
#pragma once
#include <asm.h>

#define INT_BYTES __SIZEOF_INT__

/* Loads the size_t at `offset`(SP) into all of a data register. */
        .macro  load_size offset, register
#if INT_BYTES == 2
        moveq   #0,\register
        move.w  \offset(%sp),\register
#else
        move.l  \offset(%sp),\register
#endif
        .endm

/* A function with a section of its own, inside a macro of the assembler. */
        .macro  function name
        .section .text.\name, "ax"
        .even
        .globl  \name
        .type   \name, @function
\name:
        .endm

        .macro  end_function name
        .size   \name, . - \name
        .endm
