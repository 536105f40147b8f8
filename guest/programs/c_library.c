/* Checks the C library against what C defines. Returns 0, or the line of the first failure. */
#include <ctype.h>
#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#if defined __unix__ || defined __linux__ || defined unix || defined linux
#error "a guest does not run on Unix"
#endif

#define EXPECT(condition) \
    if (!(condition))     \
    exit(__LINE__)
#define PRINTS(expected, ...) EXPECT(sprintf(text, __VA_ARGS__) == sizeof expected - 1 && !strcmp(text, expected))

static char text[80];

static void check_printf(void)
{
    PRINTS("-12|   34|5    |-0006|+7| 8|%", "%d|%5i|%-5u|%05d|%+d|% d|%%", -12, 34, 5u, -6, 7, 8);
    PRINTS("0a|BEEF|0x1f|017|0||  007", "%02x|%X|%#x|%#o|%#x|%.0d|%05.3d", 10, 0xBEEFu, 31, 15, 0, 0, 7);
    PRINTS("ff|-1|deadbeef|3", "%hhx|%hd|%" PRIx32 "|%zu", -1, 65535u, UINT32_C(0xDEADBEEF), (size_t)3);
    PRINTS("-9223372036854775808 1777777777777777777777", "%lld %llo", LLONG_MIN, ULLONG_MAX);
    PRINTS("ab|  c|d  |x|0x10", "%.2s|%*s|%*s|%c|%p", "abc", 3, "c", -3, "d", 'x', (void *)16);
    PRINTS("0.500000|2|-001.50|1.0e+01|1E-05|100000|1e+06", "%f|%.0f|%07.2f|%.1e|%G|%g|%g", 0.5, 2.5, -1.5, 9.96, 1e-5,
           1e5, 999999.5);
    PRINTS("0.0001|1.00|0|  inf|NAN|0x1.8p+1|0.25", "%g|%#.3g|%g|%05f|%F|%a|%.2Lf", 1e-4, 1.0, 0.0, HUGE_VAL, NAN, 3.0,
           0.25L);
    EXPECT(snprintf(text, 4, "%s", "abcdef") == 6 && !strcmp(text, "abc") && snprintf(NULL, 0, "%d", 123) == 3);
}

static void check_parsing(void)
{
    char *end, word[8];
    unsigned char bytes[2];
    long number;
    int used;

    EXPECT(strtol(" -0x1Fz", &end, 0) == -31 && *end == 'z' && strtoul("0777", NULL, 0) == 511 && atoi("+42") == 42);
    EXPECT(strtol("0x", &end, 16) == 0 && *end == 'x' && strtol(" -", &end, 10) == 0 && *end == ' ');
    EXPECT(strtoull("18446744073709551615", NULL, 10) == ULLONG_MAX && strtol("-2147483648", NULL, 10) == LONG_MIN);
    EXPECT(errno == 0 && strtol("2147483648", NULL, 10) == LONG_MAX && errno == ERANGE);
    EXPECT(sscanf("0aff n=-70000 end", "%2hhx%2hhx n=%ld %7s%n", bytes, bytes + 1, &number, word, &used) == 4);
    EXPECT(bytes[0] == 10 && bytes[1] == 255 && number == -70000 && !strcmp(word, "end") && used == 17);
    EXPECT(sscanf("", "%ld", &number) == EOF && sscanf("x", "%ld", &number) == 0);
    EXPECT(isxdigit('F') && !isxdigit('g') && ispunct('~') && !isalpha(EOF) && toupper('q') == 'Q');
}

static void check_strings(void)
{
    EXPECT(!strcmp(strncat(strcat(strcpy(text, ",a,"), ",bc"), ",def", 2), ",a,,bc,d"));
    EXPECT(strchr(text, 'a') == text + 1 && strrchr(text, ',') == text + 6 && strstr(text, "bc") == text + 4);
    EXPECT(!strstr(text, "dd") && strpbrk(text, "cb") == text + 4 && strspn(text, "a,") == 4);
    EXPECT(!strcmp(strtok(text, ","), "a") && !strcmp(strtok(NULL, ","), "bc") && !strcmp(strtok(NULL, ","), "d"));
    EXPECT(!strtok(NULL, ",") && !strcasecmp("aB", "Ab") && strnlen("abc", 2) == 2 && ffs(0x50) == 5);
    EXPECT(htole32(UINT32_C(0x01020304)) == 0x04030201 && be16toh(0x0102) == 0x0102 && le64toh(1) == 1ull << 56);
}

static void check_heap(void)
{
    /* More than the heap holds, unless every block is given back. */
    for (int round = 0; round < 40; round++) {
        char *block = aligned_alloc(256, 4000);
        EXPECT(block && (uintptr_t)block % 256 == 0);
        block = realloc(strcpy(block, "kept"), 5000);
        EXPECT(block && !strcmp(block, "kept"));
        free(block);
    }
    char *zeros = calloc(3, 5);
    EXPECT(zeros && zeros[0] == 0 && zeros[14] == 0 && !calloc(SIZE_MAX / 2, 3) && errno == ENOMEM);
}

static int compare_triples(const void *a, const void *b)
{
    return memcmp(a, b, 3);
}

static void check_sorting(void)
{
    for (size_t count = 0; count < 25; count++) {
        unsigned sum = 0;
        for (size_t i = 0; i < 3 * count; i++)
            sum += text[i] = rand() % 4;
        qsort(text, count, 3, compare_triples);
        for (char *item = text; item < text + 3 * count; item += 3) {
            EXPECT(item + 3 == text + 3 * count || compare_triples(item, item + 3) <= 0);
            EXPECT(bsearch(item, text, count, 3, compare_triples));
            sum -= item[0] + item[1] + item[2];
        }
        EXPECT(sum == 0 && !bsearch("\4\4\4", text, count, 3, compare_triples));
    }
}

static void check_the_rest(void)
{
    static jmp_buf place;
    static int passes;
    int value = setjmp(place);
    if (passes++ == 0)
        longjmp(place, 0);
    EXPECT(value == 1 && passes == 2);

    time_t now = time(NULL), leap_day = 951782400 + 86399;
    EXPECT(gmtime(&now)->tm_year == 101 && gmtime(&now)->tm_yday == 0 && gmtime(&now)->tm_wday == 1);
    EXPECT(gmtime(&leap_day)->tm_mon == 1 && gmtime(&leap_day)->tm_mday == 29 && gmtime(&leap_day)->tm_hour == 23);
    EXPECT(!fopen("/dev/urandom", "rb") && errno == ENOENT && getchar() == EOF);

    volatile double eight = 8;
    volatile _Complex double z = __builtin_complex(3.0, 4.0);
    int power;
    EXPECT(log2(eight) == 3 && pow(10, eight) == 1e8 && log10(1000) == 3 && cbrt(eight) == 2);
    EXPECT(frexp(eight, &power) == 0.5 && power == 4 && lround(-2.5) == -3 && __builtin_powi(eight, -1) == 0.125);
    EXPECT(signbit(-eight) && isinf(eight / 0.0) && isnan(sqrt(-eight)) && z * z / z == z);

    static uint32_t shared = 5;
    EXPECT(__sync_fetch_and_add(&shared, 2) == 5 && __sync_bool_compare_and_swap(&shared, 7, 1) && shared == 1);
}

static void say_goodbye(void)
{
    puts("goodbye");
}

int32_t main(void)
{
    check_printf();
    check_parsing();
    check_strings();
    check_heap();
    check_sorting();
    check_the_rest();

    atexit(say_goodbye);
    printf("%-40s|\n", "a line longer than printf's buffer");
    fputs("to stderr\n", stderr);
    write(STDOUT_FILENO, "written\n", 8);
    exit(0);
}
