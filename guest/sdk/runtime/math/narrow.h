/* Each function of math.h is written for long double. These give its float and double forms. */
#pragma once
#include <math.h>

#define NARROW(name, result_f, result, parameters_f, parameters, arguments) \
    result_f name##f parameters_f { return name##l arguments; }             \
    result name parameters { return name##l arguments; }

#define NARROW_UNARY(name) NARROW(name, float, double, (float x), (double x), (x))
#define NARROW_BINARY(name) NARROW(name, float, double, (float x, float y), (double x, double y), (x, y))
#define NARROW_SCALING(name) NARROW(name, float, double, (float x, int n), (double x, int n), (x, n))
#define NARROW_TO_INTEGER(type, name) NARROW(name, type, type, (float x), (double x), (x))

#define LN_2 0.693147180559945309417232121458176568L
#define PI 3.14159265358979323846264338327950288L
