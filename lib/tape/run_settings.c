#include "lib/tape/run_settings.h"

#include <inttypes.h>
#include <stddef.h>

#include "lib/tape/connection.h"
#include "lib/tape/record.h"
#include "lib/util/alloc.h"
#include "lib/util/parse.h"

static const struct {
    const char *name;
    size_t offset;
    int64_t least;
    int64_t most;
} numbers[] = {
    {"controls", offsetof(struct run_settings, controls), 0, CONTROL_ALL},
    {"processors", offsetof(struct run_settings, processors), 1, 8192},
    {"clock-spacing", offsetof(struct run_settings, clock_spacing_us), 0, 1000},
    {"oversleep", offsetof(struct run_settings, most_oversleep_us), 0, 1000},
    {"settle", offsetof(struct run_settings, settle_us), 0, TAPE_LATEST_US},
    {"compute-paths", offsetof(struct run_settings, computes_paths), 0, 1},
    {"derived", offsetof(struct run_settings, is_derived), 0, 1},
    {"simulated", offsetof(struct run_settings, is_simulated), 0, 1},
    {"opponent", offsetof(struct run_settings, is_opponent), 0, 1},
};

struct run_settings run_settings_unstored(void)
{
    return (struct run_settings){
        .controls = CONTROL_ALL, .processors = 1, .settle_us = SETTING_UNSET};
}

/* The same on every machine, so that a baseline can be saved on one and checked on another. */
struct run_settings run_settings_new(void)
{
    struct run_settings settings = run_settings_unstored();

    settings.processors = 4;
    settings.clock_spacing_us = 1;
    settings.most_oversleep_us = 1000;
    return settings;
}

static int64_t number_at(const struct run_settings *settings, size_t index)
{
    int64_t value = 0;

    memcpy(&value, (const char *)settings + numbers[index].offset, sizeof value);
    return value;
}

bool run_settings_append_row(const struct run_settings *settings, size_t index, struct buffer *out)
{
    const struct run_settings unstored = run_settings_unstored();

    if (index < COUNT_OF(numbers) && number_at(settings, index) != number_at(&unstored, index))
        buffer_printf(out, "%s %" PRId64, numbers[index].name, number_at(settings, index));
    if (index == COUNT_OF(numbers) && settings->pattern[0] != '\0')
        buffer_printf(out, "pattern %s", settings->pattern);
    return index <= COUNT_OF(numbers);
}

bool run_settings_read_row(struct run_settings *settings, struct span name, struct span value)
{
    int64_t number = 0;

    if (span_equal(name, SPAN("pattern"))) {
        span_copy(value, settings->pattern, sizeof settings->pattern);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (span_equal(name, span_of(numbers[i].name)) && parse_integer(value, &number) &&
            number >= numbers[i].least && number <= numbers[i].most) {
            memcpy((char *)settings + numbers[i].offset, &number, sizeof number);
            return true;
        }
    }
    return false;
}
