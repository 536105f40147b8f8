/* Drives guest.h on the host, as the driver does on a Palm. It reads a job from standard input, and
 * writes every ciphertext and result to standard output.
 * crates/bench-measure/src/run/on_host.rs is the other side. */
#include <guest.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma weak guest_prepare
#pragma weak guest_setup
#pragma weak guest_process
#pragma weak guest_operate
#pragma weak guest_finish
#pragma weak guest_report
#pragma weak guest_release
#pragma weak guest_process_whole

/* A failed call exits with EXIT_STATUS plus its status. */
enum { EXIT_DRIVER = 100, EXIT_STATUS = 110 };

#define CALL(function, ...) check(function ? function(__VA_ARGS__) : STATUS_OK)

static uint32_t is_operation, is_cipher, has_own_output, calls, piece_bytes, result_bytes;
static Parameters parameters;
static Bytes message;
static Context *context;
static uint8_t *work, *output, *result;
static FILE *results;

static void check(Status status)
{
    if (status != STATUS_OK)
        exit(EXIT_STATUS + (status < STATUS_FAILED ? status : STATUS_FAILED));
}

static void *allocate(size_t size)
{
    void *bytes = calloc(size + 1, 1);
    if (!bytes)
        exit(EXIT_DRIVER);
    return bytes;
}

static void read_exactly(void *bytes, size_t count)
{
    if (fread(bytes, 1, count, stdin) != count)
        exit(EXIT_DRIVER);
}

static uint32_t read_number(void)
{
    uint8_t bytes[4];
    read_exactly(bytes, sizeof bytes);
    return load32_be(bytes);
}

static Bytes read_bytes(void)
{
    uint32_t length = read_number();
    uint8_t *data = allocate(length);
    read_exactly(data, length);
    return (Bytes){data, length};
}

static void give(const uint8_t *bytes, size_t count)
{
    if (fwrite(bytes, 1, count, results) != count || fflush(results) != 0)
        exit(EXIT_DRIVER);
}

static void finish(void)
{
    if (!guest_finish)
        return;
    check(guest_finish(context, memset(result, 0, result_bytes)));
    give(result, result_bytes);
}

static void process_message(void)
{
    for (uint32_t done = 0, length; guest_process && done < message.length; done += length) {
        length = message.length - done < piece_bytes ? message.length - done : piece_bytes;
        check(guest_process(context, memcpy(work, message.data + done, length), length));
        give(work, is_cipher ? length : 0);
    }
    finish();
    if (guest_process_whole) {
        memcpy(work, message.data, message.length);
        check(guest_process_whole(&parameters, work, message.length, output, memset(result, 0, result_bytes)));
        give(output, is_cipher ? message.length : 0);
        give(result, result_bytes);
    }
}

static void run_sample(uint32_t *figures)
{
    CALL(guest_prepare, context, &parameters);
    for (uint32_t call = 0; call < calls; call++) {
        CALL(guest_setup, context, &parameters);
        if (is_operation)
            CALL(guest_operate, context, &parameters);
        else
            process_message();
    }
    if (is_operation)
        finish();
    CALL(guest_report, context, figures);
    CALL(guest_release, context, &parameters);
}

int main(void)
{
    /* Whatever the guest prints is kept out of its results. */
    results = fdopen(dup(STDOUT_FILENO), "wb");
    if (!results || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return EXIT_DRIVER;

    is_operation = read_number(), is_cipher = read_number(), has_own_output = read_number();
    uint32_t samples = read_number();
    calls = read_number(), piece_bytes = read_number(), result_bytes = read_number();
    uint32_t *figures = allocate(4 * read_number());
    parameters.decrypt = read_number();
    for (size_t slot = 0; slot < sizeof parameters.option / sizeof *parameters.option; slot++)
        parameters.option[slot] = read_number();
    uint32_t input_count = read_number();
    Bytes *inputs = allocate(3 * input_count * sizeof *inputs);
    for (uint32_t index = 0; index < 3 * input_count; index++)
        inputs[index] = read_bytes();
    message = read_bytes();

    context = allocate(guest_needs[0]);
    work = allocate(message.length);
    output = has_own_output ? allocate((size_t)message.length + result_bytes) : work;
    result = allocate(result_bytes);
    for (uint32_t sample = 0; sample < samples; sample++) {
        const Bytes *own = inputs + 3 * (sample % input_count);
        parameters.key = own[0], parameters.iv = own[1], parameters.extra = own[2];
        run_sample(figures);
    }
    return 0;
}
