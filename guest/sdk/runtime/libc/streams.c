/* Two streams that lead to the run's output, one that is empty, and no files or environment. */
#include <fcntl.h>
#include <palmos.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "private.h"

/* Through HostControl, the services of Palm's desktop emulator. A real Palm OS ignores them. */
void __write_output(const void *bytes, size_t count)
{
    if (count > 0)
        HostFWrite(bytes, count, HostLogFile());
}

static int fail(int code)
{
    SET_ERRNO(code);
    return -1;
}

static bool put(const void *bytes, size_t count, FILE *file)
{
    if (file != stdout && file != stderr)
        return !fail(EBADF);
    __write_output(bytes, count);
    return true;
}

size_t fwrite(const void *items, size_t size, size_t count, FILE *file)
{
    return size > 0 && put(items, size * count, file) ? count : 0;
}

int fputc(int character, FILE *file)
{
    unsigned char byte = character;
    return put(&byte, 1, file) ? byte : EOF;
}

int putc(int character, FILE *file) { return fputc(character, file); }
int putchar(int character) { return fputc(character, stdout); }
int fputs(const char *text, FILE *file) { return put(text, strlen(text), file) ? 0 : EOF; }
int puts(const char *text) { return fputs(text, stdout) == EOF ? EOF : fputc('\n', stdout); }

ssize_t write(int descriptor, const void *bytes, size_t count)
{
    bool is_output = descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO;
    return put(bytes, count, is_output ? stdout : stdin) ? (ssize_t)count : -1;
}

int fflush(UNUSED FILE *file) { return 0; }
int fclose(UNUSED FILE *file) { return 0; }
int ferror(UNUSED FILE *file) { return 0; }
int feof(FILE *file) { return file == stdin; }
void setbuf(UNUSED FILE *file, UNUSED char *buffer) {}
int setvbuf(UNUSED FILE *file, UNUSED char *buffer, UNUSED int mode, UNUSED size_t size) { return 0; }

size_t fread(UNUSED void *items, UNUSED size_t size, UNUSED size_t count, UNUSED FILE *file) { return 0; }
char *fgets(UNUSED char *line, UNUSED int size, UNUSED FILE *file) { return NULL; }
int fgetc(UNUSED FILE *file) { return EOF; }
int getc(UNUSED FILE *file) { return EOF; }
int getchar(void) { return EOF; }
int scanf(UNUSED const char *format, ...) { return EOF; }
int fscanf(UNUSED FILE *file, UNUSED const char *format, ...) { return EOF; }
ssize_t read(int descriptor, UNUSED void *bytes, UNUSED size_t count) { return descriptor ? fail(EBADF) : 0; }

int fseek(UNUSED FILE *file, UNUSED long offset, UNUSED int origin) { return fail(EBADF); }
long ftell(UNUSED FILE *file) { return fail(EBADF); }
void rewind(UNUSED FILE *file) {}

FILE *fopen(UNUSED const char *name, UNUSED const char *mode)
{
    fail(ENOENT);
    return NULL;
}

int open(UNUSED const char *name, UNUSED int flags, ...) { return fail(ENOENT); }
int close(int descriptor) { return (unsigned)descriptor <= STDERR_FILENO ? 0 : fail(EBADF); }
char *getenv(UNUSED const char *name) { return NULL; }
pid_t getpid(void) { return 1; }
