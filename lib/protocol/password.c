#include "lib/protocol/password.h"

#include "lib/protocol/types.h"
#include "lib/util/buffer.h"
#include "lib/util/secrets.h"

static void read_type(struct password_mask *mask, char c)
{
    if (c != ' ' && c != '\t' && c != '\0' && c != '{') {
        if (mask->word_size < sizeof mask->word)
            mask->word[mask->word_size++] = c;
        return;
    }
    if (mask->word_size == 0)
        return;
    const enum message_type type = message_type_named((struct span){mask->word, mask->word_size});
    if (type != GB_PASSWORD && type != GB_SETPASS)
        mask->state = MASK_IN_OTHER_LINE;
    else
        mask->state = c == '{' ? MASK_IN_NAME : MASK_BEFORE_VALUE;
    mask->word_size = 0;
}

/* Whether the byte goes on spelling "Password ". In a mistyped command, the rest is the secret. */
static bool read_name(struct password_mask *mask, char c)
{
    static const char name[] = "PASSWORD ";
    const bool is_name = ascii_upper(c) == name[mask->word_size++];

    if (!is_name || name[mask->word_size] == '\0')
        mask->state = MASK_IN_SECRET;
    return is_name;
}

void password_mask(struct password_mask *mask, char *bytes, size_t size)
{
    for (char *c = bytes; c < bytes + size; c++) {
        if (*c == '\r' || *c == '\n') {
            *mask = (struct password_mask){0};
        } else if (mask->state == MASK_IN_TYPE) {
            read_type(mask, *c);
        } else if (mask->state == MASK_BEFORE_VALUE && *c == '{') {
            mask->state = MASK_IN_NAME;
        } else if (mask->state == MASK_IN_NAME && read_name(mask, *c)) {
            continue;
        } else if ((mask->state == MASK_BEFORE_VALUE && *c != ' ') ||
                   (mask->state == MASK_IN_SECRET && *c != '}')) {
            /* Up to the line's end: a password can hold '}', or be sent without braces. */
            mask->state = MASK_IN_SECRET;
            *c = '*';
        }
    }
}

void password_note(struct span command)
{
    struct buffer masked = {0};
    size_t start = 0;
    size_t end = command.size;

    buffer_append(&masked, command);
    password_mask(&(struct password_mask){0}, masked.data, masked.size);
    while (start < end && masked.data[start] == command.data[start])
        start++;
    while (start < end && masked.data[end - 1] == command.data[end - 1])
        end--;
    secrets_add(span_skip(span_head(command, end), start));
    buffer_free(&masked);
}
