#include "capture/import/sniff.h"

#include "lib/protocol/message.h"
#include "lib/util/text_file.h"

bool sniff_is_command(struct span line)
{
    const enum message_type type = message_type(line);
    struct span secret;

    /* The server's demand for a password has the same type as the answer. */
    return message_type_is_command(type) ||
           (type == GB_PASSWORD && message_find(line, SPAN("Password"), &secret));
}

static bool is_capitals(struct span word)
{
    for (size_t i = 0; i < word.size; i++)
        if ((word.data[i] < 'A' || word.data[i] > 'Z') && word.data[i] != '_')
            return false;
    return word.size > 0;
}

static void count_line(struct sniff *sniff, struct span line)
{
    const struct span word = message_word(line);
    const enum message_type type = message_type_named(word);
    const struct span rest = span_trim(span_skip(span_trim(line), word.size));
    const bool is_bare = rest.size == 0;
    const bool has_attribute =
        rest.size > 1 && rest.data[0] == '{' && is_capitals(span_head(span_skip(rest, 1), 1));

    if (!(is_bare || has_attribute) || (type == GB_UNKNOWN && !is_capitals(word))) {
        sniff->foreign++;
        return;
    }
    sniff->plausible++;
    if (type == GB_UNKNOWN || !is_capitals(word) || (is_bare && !role_is_hello(type)))
        return;
    if (sniff_is_command(line))
        sniff->from_client++;
    else
        sniff->from_server++;
}

struct sniff sniff_sample(struct span sample)
{
    struct sniff sniff = {0};

    for (struct text_line line; text_take_line(&sample, &line);) {
        if (span_trim(line.text).size == 0)
            continue;
        count_line(&sniff, line.text);
        if (sniff.plausible + sniff.foreign == 1) {
            sniff.starts_foreign = sniff.foreign > 0;
            sniff.first_type = sniff.starts_foreign ? GB_UNKNOWN : message_type(line.text);
        }
    }
    return sniff;
}

bool sniff_is_gamebots(const struct sniff *sniff)
{
    return role_is_hello(sniff->first_type) ||
           (sniff->from_server + sniff->from_client > 0 && sniff->plausible >= sniff->foreign);
}
