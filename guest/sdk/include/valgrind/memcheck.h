/* Memcheck's client requests, as ctgrind and TIMECOP use them: undefined means secret. */
#ifndef VALGRIND_MEMCHECK_H
#define VALGRIND_MEMCHECK_H

#include <secret.h>
#include <valgrind/valgrind.h>

#define VALGRIND_MAKE_MEM_UNDEFINED(address, length) __extension__({ CLASSIFY(address, length); 0UL; })
#define VALGRIND_MAKE_MEM_DEFINED(address, length) __extension__({ DECLASSIFY(address, length); 0UL; })
#define VALGRIND_MAKE_MEM_DEFINED_IF_ADDRESSABLE(address, length) VALGRIND_MAKE_MEM_DEFINED(address, length)

/* These look for memory errors, which `leakage` does not. */
#define VALGRIND_MAKE_MEM_NOACCESS(address, length) __extension__({ (void)(address); (void)(length); 0UL; })
#define VALGRIND_CHECK_MEM_IS_ADDRESSABLE(address, length) VALGRIND_MAKE_MEM_NOACCESS(address, length)
#define VALGRIND_CHECK_MEM_IS_DEFINED(address, length) VALGRIND_MAKE_MEM_NOACCESS(address, length)
#define VALGRIND_CHECK_VALUE_IS_DEFINED(value) VALGRIND_MAKE_MEM_NOACCESS(&(value), sizeof(value))

#endif
