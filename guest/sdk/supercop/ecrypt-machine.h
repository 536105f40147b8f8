/* eSTREAM's place for a processor's own rotations. GCC finds the 68000's by itself. */
