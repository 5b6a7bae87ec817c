/* Compiles a file into the program. The Makefile finds the dependency by this macro's name. */
#ifndef GBTAPE_UTIL_EMBED_H
#define GBTAPE_UTIL_EMBED_H

#include "lib/util/span.h"

/* Declares `name` as the file's contents with a NUL after them. Use it once, at file scope. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n"                                                               \
            ".globl " #name ", " #name "_end\n"                                                    \
            ".hidden " #name ", " #name "_end\n" #name ": .incbin \"" path "\"\n" #name            \
            "_end: .byte 0\n"                                                                      \
            ".popsection");                                                                        \
    extern const char name[], name##_end[] /* NOLINT(bugprone-macro-parentheses) */

#define EMBEDDED(name) ((struct span){(name), (size_t)(name##_end - (name))})

#endif
