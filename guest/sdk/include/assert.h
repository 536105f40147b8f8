/* A failed assertion is an illegal instruction, which the run reports with its source line. */
#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : ({ __asm__ volatile("illegal"); }))
#endif

#define static_assert _Static_assert
