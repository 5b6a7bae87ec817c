/* The seed is on the tape, so a key that followed from it would be no secret. */
#ifndef GBTAPE_PRELOAD_KEYS_H
#define GBTAPE_PRELOAD_KEYS_H

#include <stdbool.h>

/* Whether the code at `caller` asks for random bytes in order to make keys. */
bool keys_are_made_by(const void *caller);

/* The same for a program or library that has OpenSSL linked in, as Node has. It may allocate. */
bool keys_are_made_by_own_openssl(const void *caller);

#endif
