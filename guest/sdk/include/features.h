/* Of glibc's header, only what portable code asks of it. */
#ifndef FEATURES_H
#define FEATURES_H

#define __GNUC_PREREQ(major, minor) (__GNUC__ > (major) || (__GNUC__ == (major) && __GNUC_MINOR__ >= (minor)))

#endif
