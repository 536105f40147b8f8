/* stdout and stderr both go to the run's output, unbuffered. stdin is empty, and no file opens. */
#pragma once
#include "stddef.h"
#include "sys/cdefs.h"

typedef struct __File FILE;

/* Constants, so that a guest without globals can print. */
#define stdin ((FILE *)2)
#define stdout ((FILE *)4)
#define stderr ((FILE *)6)

#define EOF (-1)
#define BUFSIZ 512
#define FILENAME_MAX 256
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

__BEGIN_DECLS
int printf(const char *__restrict, ...);
int fprintf(FILE *__restrict, const char *__restrict, ...);
int sprintf(char *__restrict, const char *__restrict, ...);
int snprintf(char *__restrict, size_t, const char *__restrict, ...);
int vprintf(const char *__restrict, __builtin_va_list);
int vfprintf(FILE *__restrict, const char *__restrict, __builtin_va_list);
int vsprintf(char *__restrict, const char *__restrict, __builtin_va_list);
int vsnprintf(char *__restrict, size_t, const char *__restrict, __builtin_va_list);

int puts(const char *);
int fputs(const char *__restrict, FILE *__restrict);
int putchar(int);
int putc(int, FILE *);
int fputc(int, FILE *);
size_t fwrite(const void *__restrict, size_t, size_t, FILE *__restrict);
void perror(const char *);
int fflush(FILE *);
void setbuf(FILE *__restrict, char *__restrict);
int setvbuf(FILE *__restrict, char *__restrict, int, size_t);

/* These read integers, characters and words, but no floating-point numbers and no %[ sets. */
int sscanf(const char *__restrict, const char *__restrict, ...);
int vsscanf(const char *__restrict, const char *__restrict, __builtin_va_list);

FILE *fopen(const char *__restrict, const char *__restrict);
int fclose(FILE *);
size_t fread(void *__restrict, size_t, size_t, FILE *__restrict);
char *fgets(char *__restrict, int, FILE *__restrict);
int getchar(void);
int getc(FILE *);
int fgetc(FILE *);
int scanf(const char *__restrict, ...);
int fscanf(FILE *__restrict, const char *__restrict, ...);
int feof(FILE *);
int ferror(FILE *);
int fseek(FILE *, long, int);
long ftell(FILE *);
void rewind(FILE *);
__END_DECLS
