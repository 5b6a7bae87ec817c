#include "capture/import/import.h"

#include "capture/import/importer.h"
#include "lib/util/alloc.h"
#include "lib/util/file.h"
#include "lib/util/log.h"

struct input {
    struct source source;
    const struct importer *importer;
};

/* They are asked in this order, so that a broken transcript is never taken for a raw log. */
static const struct importer *const importers[] = {
    [IMPORT_TAPE] = &tape_importer,
    [IMPORT_PCAP] = &pcap_importer,
    [IMPORT_TRANSCRIPT] = &transcript_importer,
    [IMPORT_RAW] = &raw_importer,
};

static bool refuse_packed(struct span head, struct error *error)
{
    static const struct {
        const char *magic;
        const char *command;
    } packers[] = {{"\x28\xb5\x2f\xfd", "zstd -dc"},
                   {"\3757zXZ", "xz -dc"},
                   {"BZh", "bzip2 -dc"},
                   {"PK\3\4", "unzip -p"}};

    for (size_t i = 0; i < COUNT_OF(packers); i++)
        if (span_starts_with(head, span_of(packers[i].magic)))
            return FAIL(error, "it is compressed; unpack it with %s FILE | gbtape import TAPE -",
                        packers[i].command);
    return true;
}

static bool refuse_unknown(const struct source *source, struct span head, struct error *error)
{
    if (span_contains(span_head(head, 2), SPAN("\0")))
        return FAIL(error,
                    "it is no packet capture or tape, and as text it has " TEXT_ZERO_BYTE_HELP);
    if (transcript_importer_check(source, error))
        return FAIL(error, "it holds no traffic");
    const struct error cause = *error;
    return FAIL(
        error,
        "%s; nor is it a raw GameBots log, a packet capture or a tape ('--format raw' takes "
        "any file as a log)",
        cause.text);
}

/* NULL if none recognizes it. */
static const struct importer *find_importer(struct span head)
{
    for (size_t i = IMPORT_AUTO + 1; i < COUNT_OF(importers); i++)
        if (importers[i]->recognizes(head))
            return importers[i];
    return NULL;
}

static bool is_recognized(struct span head)
{
    return find_importer(head) != NULL;
}

static bool detect_importer(struct input *input, struct span head, struct error *error)
{
    input->importer = find_importer(head);
    return refuse_packed(head, error) &&
           (input->importer != NULL || refuse_unknown(&input->source, head, error));
}

static bool open_input(const struct import_request *request, const char *path, struct input *input,
                       struct error *error)
{
    input->source.is_wanted = request->format == IMPORT_AUTO ? is_recognized : NULL;
    if (!source_open(&input->source, path, error))
        return false;
    if (file_is_same(strcmp(path, "-") == 0 ? "/dev/stdin" : path, request->tape))
        return FAIL(error, "a tape cannot be imported into itself");
    if (input->source.size == 0)
        return FAIL(error, "it is empty");
    input->importer = importers[request->format];
    if (request->format != IMPORT_AUTO)
        return true;

    struct buffer head = {0};
    const bool is_ok = source_read_head(&input->source, &head, error) &&
                       detect_importer(input, buffer_span(&head), error);
    buffer_free(&head);
    return is_ok;
}

/* Looks only at the later inputs: the first gives its origin to destination_place. */
static int64_t find_earliest_origin(const struct input *inputs, size_t count)
{
    int64_t earliest_unix_us = 0;

    for (size_t i = 1; i < count; i++) {
        if (inputs[i].importer->find_origin_unix_us == NULL)
            continue;
        const int64_t unix_us = inputs[i].importer->find_origin_unix_us(&inputs[i].source);
        if (unix_us > 0 && (earliest_unix_us == 0 || unix_us < earliest_unix_us))
            earliest_unix_us = unix_us;
    }
    return earliest_unix_us;
}

static bool write_tape(const struct import_request *request, const struct input *inputs,
                       struct import_result *result, struct error *error)
{
    const struct writer_options options = {.keeps_passwords = request->keeps_passwords};
    struct destination destination = {.request = request,
                                      .writer = writer_open(request->tape, options, error)};

    if (destination.writer == NULL)
        return false;
    destination.earliest_origin_unix_us = find_earliest_origin(inputs, request->input_count);
    for (size_t i = 0; i < request->input_count; i++) {
        const struct source *const source = &inputs[i].source;

        if (!inputs[i].importer->run(source, &destination, error) ||
            !source_progress(source, "importing", 1, 1, error)) {
            writer_abandon(destination.writer);
            return FAIL_WRAP(error, "%s", source->name);
        }
    }
    *result = destination.result;
    return writer_close(destination.writer, error);
}

bool import_run(const struct import_request *request, struct import_result *result,
                struct error *error)
{
    struct input *const inputs = xcalloc(request->input_count, sizeof *inputs);
    bool is_ok = true;

    for (size_t i = 0; i < request->input_count && is_ok; i++)
        is_ok = open_input(request, request->inputs[i], &inputs[i], error) ||
                FAIL_WRAP(error, "%s", inputs[i].source.name);
    is_ok = is_ok && write_tape(request, inputs, result, error);
    log_clear_status();
    for (size_t i = 0; i < request->input_count; i++)
        source_close(&inputs[i].source);
    free(inputs);
    return is_ok;
}
