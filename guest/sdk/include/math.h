/* Software floating point. These functions never set errno. */
#pragma once
#include "sys/cdefs.h"

typedef float float_t;
typedef double double_t;

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf_sign(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
/* The built-in returns the bit in its place, which a 16-bit int does not have. */
#define signbit(x) (__builtin_copysignl(1, x) < 0)

/* Declares a function for float, double and long double. */
#define __EACH_PRECISION(declare, name) declare(float, name##f) declare(double, name) declare(long double, name##l)
#define __UNARY(type, name) type name(type);
#define __BINARY(type, name) type name(type, type);
#define __SCALING(type, name) type name(type, int);
#define __TO_LONG(type, name) long name(type);
#define __TO_LONG_LONG(type, name) __extension__ long long name(type);
#define __WITH_EXPONENT(type, name) type name(type, int *);
#define __WITH_WHOLE(type, name) type name(type, type *);

__BEGIN_DECLS
__EACH_PRECISION(__UNARY, acos)
__EACH_PRECISION(__UNARY, asin)
__EACH_PRECISION(__UNARY, atan)
__EACH_PRECISION(__UNARY, cbrt)
__EACH_PRECISION(__UNARY, ceil)
__EACH_PRECISION(__UNARY, cos)
__EACH_PRECISION(__UNARY, cosh)
__EACH_PRECISION(__UNARY, exp)
__EACH_PRECISION(__UNARY, exp2)
__EACH_PRECISION(__UNARY, expm1)
__EACH_PRECISION(__UNARY, fabs)
__EACH_PRECISION(__UNARY, floor)
__EACH_PRECISION(__UNARY, log)
__EACH_PRECISION(__UNARY, log10)
__EACH_PRECISION(__UNARY, log1p)
__EACH_PRECISION(__UNARY, log2)
__EACH_PRECISION(__UNARY, nearbyint)
__EACH_PRECISION(__UNARY, rint)
__EACH_PRECISION(__UNARY, round)
__EACH_PRECISION(__UNARY, sin)
__EACH_PRECISION(__UNARY, sinh)
__EACH_PRECISION(__UNARY, sqrt)
__EACH_PRECISION(__UNARY, tan)
__EACH_PRECISION(__UNARY, tanh)
__EACH_PRECISION(__UNARY, trunc)
__EACH_PRECISION(__BINARY, atan2)
__EACH_PRECISION(__BINARY, copysign)
__EACH_PRECISION(__BINARY, fmax)
__EACH_PRECISION(__BINARY, fmin)
__EACH_PRECISION(__BINARY, fmod)
__EACH_PRECISION(__BINARY, hypot)
__EACH_PRECISION(__BINARY, pow)
__EACH_PRECISION(__SCALING, ldexp)
__EACH_PRECISION(__SCALING, scalbn)
__EACH_PRECISION(__TO_LONG, lrint)
__EACH_PRECISION(__TO_LONG, lround)
__EACH_PRECISION(__TO_LONG_LONG, llrint)
__EACH_PRECISION(__TO_LONG_LONG, llround)
__EACH_PRECISION(__WITH_EXPONENT, frexp)
__EACH_PRECISION(__WITH_WHOLE, modf)
__END_DECLS
