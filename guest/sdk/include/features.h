/* Of glibc's header, only what portable code asks of it. */
#ifndef FEATURES_H
#define FEATURES_H

#define __GNUC_PREREQ(major, minor) (__GNUC__ > (major) || (__GNUC__ == (major) && __GNUC_MINOR__ >= (minor)))
/* GCC's C++ headers ask this. There is no glibc, of any version. */
#define __GLIBC_PREREQ(major, minor) 0

#endif
