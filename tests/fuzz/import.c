/* Any bytes as a file to import. A refusal leaves no tape; a success leaves one that reads whole.
 */
#include "capture/import/import.h"

#include <assert.h>
#include <unistd.h>

#include "lib/tape/read/merge.h"
#include "lib/util/alloc.h"
#include "lib/util/file.h"
#include "lib/util/log.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static char *folder;
static char *input_path;
static char *tape_file;

static void ignore_text(struct span text)
{
    (void)text;
}

static void remove_folder(void)
{
    unlink(input_path);
    rmdir(folder);
}

/* In memory, as every run commits a tape. */
static void make_folder(void)
{
    folder = mkdtemp(xstrdup("/dev/shm/gbtape-fuzz-XXXXXX"));
    assert(folder != NULL);
    input_path = xasprintf("%s/input", folder);
    tape_file = xasprintf("%s/tape.db", folder);
    setenv("TMPDIR", folder, 1);
    atexit(remove_folder);
    log_redirect(ignore_text);
}

/* Returns the server's bytes. */
static struct buffer check_tape(const struct import_result *result)
{
    struct error error;
    struct tape *const tape = tape_open(tape_file, &error);
    struct buffer from_server = {0};
    int64_t time_us = 0;
    size_t gaps = 0;

    assert(tape != NULL && tape_connection_count(tape) == result->connections);
    struct merge *const merge = merge_open(tape, &(struct selection){0});
    for (struct merge_item item; merge_next(merge, &item); time_us = item.record.time_us) {
        const struct connection *const connection = tape_connection_at(tape, item.index);

        assert(item.record.time_us >= time_us && item.record.time_us <= connection->end_us);
        gaps += item.record.kind == RECORD_GAP;
        if (item.record.side == SIDE_SERVER)
            buffer_append(&from_server, item.record.bytes);
    }
    assert(gaps > 0 ? result->flaws > 0 : tape_flaw_count(tape) == 0);
    merge_close(merge);
    tape_close(tape);
    return from_server;
}

static void check_import(struct span bytes, enum import_format format)
{
    const struct import_request request = {.tape = tape_file,
                                           .inputs = (const char *const[]){input_path},
                                           .input_count = 1,
                                           .format = format,
                                           .keeps_passwords = true,
                                           .keeps_line_ends = true};
    struct import_result result;
    struct error error = {0};

    if (!import_run(&request, &result, &error)) {
        assert(error.text[0] != '\0' && !file_exists(tape_file));
        return;
    }
    struct buffer from_server = check_tape(&result);
    assert(format != IMPORT_RAW || span_equal(buffer_span(&from_server), bytes));
    buffer_free(&from_server);
    unlink(tape_file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct span bytes = {(const char *)data, size};
    struct error error;

    if (folder == NULL)
        make_folder();
    const bool is_written = file_replace(input_path, bytes, &error);
    assert(is_written);
    check_import(bytes, span_starts_with(bytes, SPAN("NFO {Level ")) ? IMPORT_RAW : IMPORT_AUTO);
    return 0;
}
