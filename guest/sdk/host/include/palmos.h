/* The builder looks for these words. */
#error "the host has no Palm OS"
