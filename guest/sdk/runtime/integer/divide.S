/* Division. DIVU's time depends on both operands, so these routines take every short cut. A divisor
 * of zero reaches a DIVU, and traps. They share one object, so that short branches join them. */
#include "../routine.h"

#include "divide32.h"
#include "divide64.h"
