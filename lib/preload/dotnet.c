#include "lib/preload/dotnet.h"

#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/prctl.h>

#include "lib/preload/preload.h"

static atomic_bool has_runtime;

void dotnet_note_library(const char *name)
{
    if (name != NULL && strcmp(basename(name), "libcoreclr.so") == 0)
        has_runtime = true;
}

bool dotnet_is_inner_thread(void)
{
    char name[16] = "";

    return has_runtime && prctl(PR_GET_NAME, name) == 0 &&
           (strcmp(name, ".NET Finalizer") == 0 ||
            strncmp(name, ".NET Tiered", strlen(".NET Tiered")) == 0);
}

/* Where this call fails, .NET does not time it. Managed code lies in no library. */
EXPORT int sched_getcpu(void)
{
    FIND_REAL(sched_getcpu);
    Dl_info caller;

    if (!has_runtime || !preload_is_virtual() ||
        (dladdr(CALLER, &caller) != 0 &&
         strcmp(basename(caller.dli_fname), "libSystem.Native.so") != 0))
        return real();
    errno = ENOSYS;
    return -1;
}
