#include "lib/game/names.h"

#include "lib/protocol/message.h"
#include "lib/util/text.h"

enum { LONGEST_NAME = 255, MOST_PROBES = 64 };

struct name {
    /* In the pool. */
    char *text;
    struct game_class as_class; /* zeroed until it is used as one */
    bool is_respelled;

    /* In a thread's table. */
    struct name *pooled;
    bool is_described;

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

static struct span bytes_of(const struct name *name)
{
    return (struct span){name->bytes, name->size};
}

static struct name *add_name(struct name_table *table, struct span bytes)
{
    struct name *const name = xcalloc(1, sizeof *name + bytes.size);

    name->size = bytes.size;
    memcpy(name->bytes, bytes.data, bytes.size);
    ARRAY_PUSH(&table->names, name);
    return name;
}

/* Ids that share a hash take the keys after it. Only a hostile tape has more than a few. */
static struct name *find_or_add(struct name_table *table, struct span bytes)
{
    const uint64_t hash = names_hash(bytes);

    for (uint64_t probe = 0;; probe++) {
        const size_t index = lookup_add(&table->by_hash, hash + probe, table->names.count);

        if (index >= table->names.count)
            return add_name(table, bytes);
        struct name *const name = table->names.items[index];
        if (span_equal(bytes_of(name), bytes) || span_equal_nocase(bytes_of(name), bytes) ||
            probe == MOST_PROBES)
            return name;
    }
}

void names_append_text(struct buffer *out, struct span text)
{
    text = span_head(text, LONGEST_NAME);
    for (bool has_nul = true; has_nul;) {
        struct span part;

        has_nul = span_cut(&text, '\0', &part);
        text_append_utf8(out, part);
        buffer_append(out, has_nul ? SPAN("\\x00") : SPAN(""));
    }
    buffer_push(out, '\0');
}

/* Spellings differ only in case, so a new one fits in the place of the old. */
static void spell(struct name *name)
{
    struct buffer text = {0};

    names_append_text(&text, bytes_of(name));
    if (name->text == NULL)
        name->text = xmalloc(text.size);
    memcpy(name->text, text.data, text.size);
    buffer_free(&text);
}

static struct name *find_in_pool(struct name_pool *pool, struct span bytes)
{
    pthread_mutex_lock(&pool->lock);
    struct name *const name = find_or_add(&pool->table, bytes);
    if (name->text == NULL)
        spell(name);
    else if (span_equal_nocase(bytes_of(name), bytes) &&
             memcmp(bytes.data, name->bytes, bytes.size) < 0) {
        memcpy(name->bytes, bytes.data, bytes.size);
        name->is_respelled = true;
    }
    pthread_mutex_unlock(&pool->lock);
    return name;
}

struct name *names_find(struct names *names, struct span value)
{
    if (value_is_none(value))
        return NULL;
    struct name *const name = find_or_add(&names->found, span_head(span_trim(value), LONGEST_NAME));
    if (name->pooled == NULL)
        name->pooled = find_in_pool(names->pool, bytes_of(name));
    return name;
}

const char *name_id(const struct name *name)
{
    return name ? name->pooled->text : NULL;
}

const char *names_id(struct names *names, struct span value)
{
    return name_id(names_find(names, value));
}

const struct game_class *name_class(struct names *names, struct name *name)
{
    if (name == NULL)
        return NULL;
    if (!name->is_described) {
        pthread_mutex_lock(&names->pool->lock);
        if (name->pooled->as_class.name == NULL)
            name->pooled->as_class = class_describe(name->pooled->text);
        pthread_mutex_unlock(&names->pool->lock);
        name->is_described = true;
    }
    return &name->pooled->as_class;
}

const struct game_class *names_class(struct names *names, struct span value)
{
    return name_class(names, names_find(names, value));
}

const char *names_text(struct names *names, struct span text)
{
    pthread_mutex_lock(&names->pool->lock);
    struct name *const name = add_name(&names->pool->table, span_head(text, LONGEST_NAME));
    pthread_mutex_unlock(&names->pool->lock);
    spell(name);
    return name->text;
}

static void free_table(struct name_table *table)
{
    for (size_t i = 0; i < table->names.count; i++) {
        free(table->names.items[i]->text);
        free(table->names.items[i]);
    }
    free(table->names.items);
    lookup_free(&table->by_hash);
}

void names_free(struct names *names)
{
    free_table(&names->found);
}

void name_pool_fix_spellings(struct name_pool *pool)
{
    for (size_t i = 0; i < pool->table.names.count; i++)
        if (pool->table.names.items[i]->is_respelled)
            spell(pool->table.names.items[i]);
}

void name_pool_free(struct name_pool *pool)
{
    free_table(&pool->table);
}
