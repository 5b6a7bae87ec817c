/* Tells a bot's data from its code, by name. Paths are relative to one of the user's folders. */
#ifndef GBTAPE_PRELOAD_FILE_NAMES_H
#define GBTAPE_PRELOAD_FILE_NAMES_H

#include <stdbool.h>
#include <string.h>

/* Whether the list, which has a space before and after each word, has this word. */
static inline bool word_list_has(const char *list, const char *word, size_t size)
{
    for (const char *at = list; (at = strchr(at, ' ')) != NULL; at++)
        if (size > 0 && strncmp(at + 1, word, size) == 0 && at[1 + size] == ' ')
            return true;
    return false;
}

static inline bool path_has_part(const char *path, const char *list)
{
    for (size_t size = 0; *path != '\0'; path += size + (path[size] == '/')) {
        size = strcspn(path, "/");
        if (word_list_has(list, path, size))
            return true;
    }
    return false;
}

/* A runtime does without these if it cannot write them. */
static inline bool file_name_is_of_cache(const char *path)
{
    return path_has_part(path, " __pycache__ .cache ");
}

/* Launchers put their output there, but some bots also keep data beside their program. */
static inline bool file_name_is_in_build_folder(const char *path)
{
    return path_has_part(path, " bin build classes dist obj out target ");
}

/* False for code, for what belongs to a tool, and for where keys are kept. */
static inline bool file_name_is_of_data(const char *path)
{
    static const char extensions[] =
        " a c cc cjs class cmake cpp cs csproj cxx d dll exe go gradle groovy h hpp jar java js kt "
        "lap lisp lua mjs mk node o pdb php pl pm pth py pyc rb rlib rs scala sh so ts "
        "env jks key p12 pem pfx gcda gcno ";
    static const char names[] =
        " .cargo .ccache .dotnet .git .gradle .hg .ivy2 .java .m2 .npm .nuget .svn .venv "
        "CMakeFiles "
        "Makefile node_modules package.json pom.xml site-packages .bashrc .gdbinit .profile "
        ".aws .azure .docker .gnupg .kube .netrc .ssh gcloud .bash_history .gdb_history "
        ".python_history .. ";
    const char *const dot = strrchr(path, '.');

    return !file_name_is_of_cache(path) && !path_has_part(path, names) &&
           (dot == NULL || !word_list_has(extensions, dot + 1, strlen(dot + 1)));
}

#endif
