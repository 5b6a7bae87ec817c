/*
 * Overwrites the password in a client's PASSWORD and SETPASS commands with '*', byte for byte, so
 * that reads keep their lengths. It works on a stream: a read may end anywhere.
 */
#ifndef GBTAPE_PROTOCOL_PASSWORD_H
#define GBTAPE_PROTOCOL_PASSWORD_H

#include <stddef.h>

#include "lib/util/span.h"

/* Zeroed at the start of a stream. */
struct password_mask {
    enum {
        MASK_IN_TYPE,
        MASK_BEFORE_VALUE,
        MASK_IN_NAME,
        MASK_IN_SECRET,
        MASK_IN_OTHER_LINE
    } state;
    char word[12];
    size_t word_size;
};

void password_mask(struct password_mask *mask, char *bytes, size_t size);

/* Adds what it would mask in one command to the secrets of this process. */
void password_note(struct span command);

#endif
