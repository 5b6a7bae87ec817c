#include "capture/import/import.h"

#include "capture/import/importer.h"
#include "lib/util/alloc.h"
#include "lib/util/file.h"
#include "lib/util/log.h"

struct input {
    struct source source;
    const struct importer *importer;
};

static const struct importer *const importers[] = {
    [IMPORT_TRANSCRIPT] = &transcript_importer,
};

static bool open_input(const struct import_request *request, const char *path, struct input *input,
                       struct error *error)
{
    if (!source_open(&input->source, path, error))
        return false;
    if (file_is_same(path, request->tape))
        return FAIL(error, "a tape cannot be imported into itself");
    input->importer = importers[IMPORT_TRANSCRIPT];
    return true;
}

static bool write_tape(const struct import_request *request, const struct input *inputs,
                       struct import_result *result, struct error *error)
{
    const struct writer_options options = {.keeps_passwords = request->keeps_passwords};
    struct destination destination = {.writer = writer_open(request->tape, options, error)};

    if (destination.writer == NULL)
        return false;
    for (size_t i = 0; i < request->input_count; i++) {
        if (!inputs[i].importer->run(&inputs[i].source, &destination, error)) {
            writer_abandon(destination.writer);
            return FAIL_WRAP(error, "%s", inputs[i].source.name);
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
