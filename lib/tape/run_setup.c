#include "lib/tape/run_setup.h"

#include <zstd.h>

#include "lib/util/clock.h"

#define HEX_DIGITS "0123456789abcdef"

enum { MOST_TIMING_BYTES = 256 << 20, MOST_PACKED_BYTES = 2 * MOST_STORED_FILE_BYTES };

struct run_setup run_setup_new(struct run_settings settings)
{
    return (struct run_setup){.settings = settings, .unrepeatable_us = NEVER};
}

void run_write_event(struct run_event_sink sink, int64_t time_us, enum run_event_kind kind,
                     int64_t amount, struct span text)
{
    struct run_event event = {.time_us = time_us, .kind = kind, .amount = amount};

    span_copy(text, event.text, sizeof event.text);
    sink.take(sink.context, &event);
}

void run_write_settings(struct run_event_sink sink, int64_t time_us,
                        const struct run_settings *settings)
{
    struct buffer row = {0};

    for (size_t i = 0; run_settings_append_row(settings, i, &row); i++, row.size = 0)
        if (row.size > 0)
            run_write_event(sink, time_us, RUN_SETTING, 0, buffer_span(&row));
    buffer_free(&row);
}

void run_write_with_data(struct run_event_sink sink, int64_t time_us, enum run_event_kind kind,
                         struct span text, struct span data)
{
    const size_t bytes_in_a_row = (sizeof(struct run_event){0}.text - 1) / 2;
    uint8_t *const packed = xmalloc(ZSTD_compressBound(data.size));
    const size_t size = ZSTD_compress(packed, ZSTD_compressBound(data.size), data.data, data.size,
                                      ZSTD_CLEVEL_DEFAULT);
    struct buffer row = {0};

    for (size_t i = 0; !ZSTD_isError(size) && i < size; i++) {
        buffer_push(&row, HEX_DIGITS[packed[i] >> 4]);
        buffer_push(&row, HEX_DIGITS[packed[i] & 15]);
        if ((i + 1) % bytes_in_a_row == 0 || i + 1 == size) {
            run_write_event(sink, time_us, RUN_DATA, 0, buffer_span(&row));
            row.size = 0;
        }
    }
    run_write_event(sink, time_us, kind, (int64_t)data.size, text);
    buffer_free(&row);
    free(packed);
}

void run_write_setup(struct run_event_sink sink, int64_t start_us, const struct run_setup *setup)
{
    run_write_settings(sink, start_us, &setup->settings);
    for (size_t i = 0; i < setup->files.count; i++) {
        const struct stored_file *const file = &setup->files.items[i];

        if (file->was_created)
            run_write_event(sink, start_us, RUN_CREATED_FILE, 0, span_of(file->path));
        else
            run_write_with_data(sink, start_us, RUN_CHANGED_FILE, span_of(file->path),
                                buffer_span(&file->contents));
    }
    if (setup->timings.size > 0)
        run_write_with_data(sink, start_us, RUN_TIMINGS, SPAN(""), buffer_span(&setup->timings));
    for (size_t i = 0; i < setup->endless_work.count; i++)
        run_write_event(sink, start_us, RUN_ENDLESS_WORK, setup->endless_work.items[i], SPAN(""));
    /* A slip that is made up for a microsecond later was an early read. */
    for (size_t i = 0; i < setup->slips.count; i++) {
        const struct slip slip = setup->slips.items[i];
        const bool is_early_read =
            i + 1 < setup->slips.count && setup->slips.items[i + 1].amount_us < 0;

        if (slip.amount_us >= 0)
            run_write_event(sink, slip.time_us, is_early_read ? RUN_EARLY_READ : RUN_SLIP,
                            slip.amount_us, SPAN(""));
    }
}

static bool add_data(struct run_setup *setup, const char *hex)
{
    if (strspn(hex, HEX_DIGITS) != strlen(hex) || strlen(hex) % 2 != 0 ||
        setup->data.size > MOST_PACKED_BYTES)
        return false;
    for (; *hex != '\0'; hex += 2)
        buffer_push(&setup->data, (char)(strcspn(HEX_DIGITS, (char[]){hex[0], 0}) << 4 |
                                         strcspn(HEX_DIGITS, (char[]){hex[1], 0})));
    return true;
}

/* Appends the bytes that belong to the event, if they fit in `room`. */
static bool take_data(struct run_setup *setup, const struct run_event *event, size_t room,
                      struct buffer *out)
{
    const size_t size = (size_t)event->amount;
    const bool ok = size <= room && ZSTD_decompress(buffer_reserve(out, size), size,
                                                    setup->data.data, setup->data.size) == size;

    out->size += ok ? size : 0;
    setup->data.size = 0;
    return ok;
}

static bool add_file(struct run_setup *setup, const struct run_event *event)
{
    struct stored_file file = {.was_created = event->kind == RUN_CREATED_FILE};

    if (setup->files.count == MOST_STORED_FILES ||
        (!file.was_created &&
         !take_data(setup, event, MOST_STORED_FILE_BYTES - setup->file_bytes, &file.contents))) {
        buffer_free(&file.contents);
        return false;
    }
    file.path = xstrdup(event->text);
    setup->file_bytes += file.contents.size;
    ARRAY_PUSH(&setup->files, file);
    return true;
}

bool run_setup_add_event(struct run_setup *setup, const struct run_event *event)
{
    struct span value = span_of(event->text);
    struct span name;

    switch (event->kind) {
    case RUN_SLIP:
    case RUN_EARLY_READ:
        ARRAY_PUSH(&setup->slips, (struct slip){event->time_us, event->amount});
        if (event->kind == RUN_EARLY_READ)
            ARRAY_PUSH(&setup->slips, (struct slip){event->time_us + 1, -event->amount});
        return true;
    case RUN_TIMINGS:
        return take_data(setup, event, MOST_TIMING_BYTES - setup->timings.size, &setup->timings);
    case RUN_ENDLESS_WORK:
        ARRAY_PUSH(&setup->endless_work, event->amount);
        return true;
    case RUN_UNREPEATABLE:
        if (event->time_us < setup->unrepeatable_us) {
            free(setup->unrepeatable_reason);
            setup->unrepeatable_reason = xstrdup(event->text);
            setup->unrepeatable_us = event->time_us;
        }
        return true;
    case RUN_SETTING:
        return span_cut(&value, ' ', &name) && run_settings_read_row(&setup->settings, name, value);
    case RUN_CHANGED_FILE:
    case RUN_CREATED_FILE:
        return add_file(setup, event);
    case RUN_DATA:
        return add_data(setup, event->text);
    default:
        return true;
    }
}

void run_setup_free(struct run_setup *setup)
{
    for (size_t i = 0; i < setup->files.count; i++) {
        free(setup->files.items[i].path);
        buffer_free(&setup->files.items[i].contents);
    }
    free(setup->files.items);
    free(setup->slips.items);
    free(setup->endless_work.items);
    free(setup->unrepeatable_reason);
    buffer_free(&setup->timings);
    buffer_free(&setup->data);
}
