#include "analyze/base/names.h"

#include "lib/protocol/message.h"
#include "lib/util/text.h"

enum { LONGEST_NAME = 255 };

struct name {
    char *text;
    struct game_class as_class; /* zeroed until it is used as one */
    size_t size;
    char bytes[];
};

uint64_t names_hash(struct span text)
{
    const uint64_t case_bits = UINT64_C(0x2020202020202020);
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = text.size;
    uint64_t word = 0;

    for (; text.size >= sizeof word; text = span_skip(text, sizeof word)) {
        memcpy(&word, text.data, sizeof word);
        hash = (hash ^ (word | case_bits)) * odd;
        hash ^= hash >> 32;
    }
    for (size_t i = 0; i < text.size; i++)
        word = word << 8 | (uint8_t)text.data[i];
    return (hash ^ (word | case_bits)) * odd;
}

static struct name *add_name(struct names *names, struct span bytes)
{
    struct name *const name = xcalloc(1, sizeof *name + bytes.size);
    struct buffer text = {0};

    name->size = bytes.size;
    memcpy(name->bytes, bytes.data, bytes.size);
    for (bool has_nul = true; has_nul;) {
        struct span part;

        has_nul = span_cut(&bytes, '\0', &part);
        text_append_utf8(&text, part);
        buffer_append(&text, has_nul ? SPAN("\\x00") : SPAN(""));
    }
    name->text = span_dup(buffer_span(&text));
    buffer_free(&text);
    ARRAY_PUSH(&names->all, name);
    return name;
}

static struct name *find_name(struct names *names, struct span value)
{
    if (value_is_none(value))
        return NULL;
    value = span_head(span_trim(value), LONGEST_NAME);

    /* Should two ids share a hash, the second takes the key after it; the third is not kept. */
    const uint64_t hash = names_hash(value);
    for (uint64_t key = hash; key - hash < 2; key++) {
        const size_t index = lookup_add(&names->by_hash, key, names->all.count);

        if (index == names->all.count)
            return add_name(names, value);
        struct name *const name = names->all.items[index];
        const struct span known = {name->bytes, name->size};
        if (span_equal(known, value) || span_equal_nocase(known, value))
            return name;
    }
    return NULL;
}

const char *names_id(struct names *names, struct span value)
{
    const struct name *const name = find_name(names, value);

    return name ? name->text : NULL;
}

const struct game_class *names_class(struct names *names, struct span value)
{
    struct name *const name = find_name(names, value);

    if (name == NULL)
        return NULL;
    if (name->as_class.name == NULL)
        name->as_class = class_describe(name->text);
    return &name->as_class;
}

const char *names_text(struct names *names, struct span text)
{
    return add_name(names, span_head(text, LONGEST_NAME))->text;
}

void names_free(struct names *names)
{
    for (size_t i = 0; i < names->all.count; i++) {
        free(names->all.items[i]->text);
        free(names->all.items[i]);
    }
    free(names->all.items);
    lookup_free(&names->by_hash);
}
