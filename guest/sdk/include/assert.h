/* A failed assertion is an illegal instruction, which the run reports with its source line. */
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __extension__({ __asm__ __volatile__("illegal"); }))
#endif

#if !defined __cplusplus && !defined static_assert
#define static_assert _Static_assert
#endif
