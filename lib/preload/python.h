/* What CPython needs. */
#ifndef GBTAPE_PRELOAD_PYTHON_H
#define GBTAPE_PRELOAD_PYTHON_H

#include <stdbool.h>

/* Whether threads wait on this condition variable for the global interpreter lock. */
bool python_is_interpreter_lock(const void *condition);

#endif
