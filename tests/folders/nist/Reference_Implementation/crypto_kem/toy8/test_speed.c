int main(void) { __asm__("rdtsc"); }
