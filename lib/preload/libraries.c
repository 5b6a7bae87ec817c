/* The libraries that a program loads tell which runtime it is. */
#include <dlfcn.h>
#include <string.h>

#include "lib/preload/dotnet.h"
#include "lib/preload/jdwp.h"
#include "lib/preload/jvm.h"
#include "lib/preload/preload.h"

/*
 * OpenJDK 8 looks clock_gettime up in librt, which would go past this library. It gets this one,
 * through which glibc's other functions are found as well. The last call must stay a tail call,
 * since glibc searches by who called.
 */
EXPORT void *dlopen(const char *name, int flags)
{
    FIND_REAL(dlopen);
    static const char inside = 0;
    static Dl_info self;

    jdwp_note_library(name);
    dotnet_note_library(name);
    jvm_note_library(name);
    if (name != NULL && strcmp(name, "librt.so.1") == 0 && preload_is_virtual() &&
        dladdr(&inside, &self) != 0)
        name = self.dli_fname;
    return real(name, flags);
}
