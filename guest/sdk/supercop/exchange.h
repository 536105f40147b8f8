/* How the host has a folder's functions called, on operands of any size.
 * crates/bench-measure/src/run/folder/exchange.rs is the other side. */
#ifndef EXCHANGE_H
#define EXCHANGE_H

#include <stdint.h>

/* The status of a function that the folder leaves out. */
#define FOLDER_ABSENT (-0x4142)

typedef struct {
    uint8_t *data;
    uint32_t length; /* an output's is its room before the call, and what was written after it */
} FolderOperand;

/* Calls the interface's function of this number. The outputs come first. */
int folder_call(uint32_t function, FolderOperand *operands);

/* Has the host fill these bytes from its seeded generator, which takes no time. */
void folder_random(uint8_t *bytes, uint32_t count);

#endif
