/* For assembly sources (.S). Functions need a type and a size to be named in errors and profiles. */
#ifndef ASM_H
#define ASM_H

#define FUNCTION(name) .section .text.name, "ax"; .even; .globl name; .type name, @function; name:
#define END(name) .size name, . - name

/* GUEST_NEEDS of guest.h, for a guest without C. */
#define ASM_GUEST_NEEDS(context_bytes, stack_bytes) .section .guest.needs, "a"; .long context_bytes, stack_bytes

#endif
