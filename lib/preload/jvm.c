#include "lib/preload/jvm.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/preload/preload.h"

enum { LARGEST_FRAME = 4096 };

static atomic_bool has_jvm;
static _Atomic uintptr_t jvm_start;
static _Atomic uintptr_t jvm_end;

static bool is_jvm_library(const char *path)
{
    return path != NULL && strcmp(basename(path), "libjvm.so") == 0;
}

void jvm_note_library(const char *name)
{
    if (is_jvm_library(name))
        has_jvm = true;
}

static int find_jvm_code(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (size_t i = 0; i < library->dlpi_phnum && is_jvm_library(library->dlpi_name); i++) {
        if (library->dlpi_phdr[i].p_type == PT_LOAD && (library->dlpi_phdr[i].p_flags & PF_X)) {
            jvm_start = library->dlpi_addr + library->dlpi_phdr[i].p_vaddr;
            jvm_end = jvm_start + library->dlpi_phdr[i].p_memsz;
        }
    }
    return jvm_end != 0;
}

bool jvm_has_code_at(const void *address)
{
    if (has_jvm && jvm_end == 0)
        dl_iterate_phdr(find_jvm_code, NULL);
    return (uintptr_t)address >= jvm_start && (uintptr_t)address < jvm_end;
}

/*
 * Java code and the JVM's bookkeeping read a clock through one function, so its caller tells them
 * apart. HotSpot is built with frame pointers: a frame starts with the one before, and a return
 * address.
 */
const void *jvm_inner_caller(const void *caller, const void *const *frame)
{
    if (!jvm_has_code_at(caller))
        return NULL;
    const void *const *const outer = frame[0];
    return (uintptr_t)outer - (uintptr_t)frame < LARGEST_FRAME && jvm_has_code_at(outer[1])
               ? outer[1]
               : NULL;
}

/* In JAVA_TOOL_OPTIONS they would make the JVM print a line, which scripts take for its version. */
__attribute__((constructor(150))) static void give_options(int count, char **words)
{
    enum { MOST_OPTIONS = 32 };
    const char *const text = getenv(JAVA_OPTIONS_VARIABLE);
    char *options[MOST_OPTIONS + 1] = {NULL};

    if (count < 1 || text == NULL || strcmp(basename(words[0]), "java") != 0 ||
        dlsym(RTLD_DEFAULT, "JLI_Launch") == NULL || !preload_is_first_start())
        return;
    char *const copy = strdup(text);
    char *rest = copy;
    for (size_t i = 0; i < MOST_OPTIONS && rest != NULL; i++)
        options[i] = strsep(&rest, " ");
    preload_start_again(words, options, 0);
    free(copy);
}
