/* Keeps a kernel's variables off the pages of its code. QEMU would take each store for a change of code. */
static char first_variable __attribute__((aligned(8192), used, retain)) = 1;
