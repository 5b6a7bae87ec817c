#include "lib/protocol/password.h"

#include "lib/protocol/types.h"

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
        } else if (mask->state == MASK_IN_NAME && *c == ' ') {
            mask->state = MASK_IN_SECRET;
        } else if ((mask->state == MASK_BEFORE_VALUE && *c != ' ') ||
                   (mask->state == MASK_IN_SECRET && *c != '}')) {
            /* Up to the line's end: a password can hold '}', or be sent without braces. */
            mask->state = MASK_IN_SECRET;
            *c = '*';
        }
    }
}
