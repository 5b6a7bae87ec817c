#include "lib/preload/keys.h"

#include <dlfcn.h>
#include <string.h>

#include "lib/preload/jvm_agent.h"
#include "lib/util/alloc.h"

bool keys_are_made_by(const void *caller)
{
    static const char *const libraries[] = {"libcrypto",  "libssl",    "libgnutls",  "libgcrypt",
                                            "libnss3",    "libfreebl", "libsodium",  "libmbed",
                                            "libwolfssl", "libbotan",  "_rust.abi3", "_sodium"};
    Dl_info code;

    if (dladdr(caller, &code) == 0 || code.dli_fname == NULL)
        return false;
    const char *const name = basename(code.dli_fname);
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (strncmp(name, libraries[i], strlen(libraries[i])) == 0)
            return true;
    return (strcmp(name, "libjava.so") == 0 || strcmp(name, "libnio.so") == 0) &&
           jvm_agent_is_making_keys();
}

bool keys_are_made_by_own_openssl(const void *caller)
{
    Dl_info code;
    Dl_info openssl;

    return dladdr(caller, &code) != 0 && dladdr(dlsym(RTLD_DEFAULT, "RAND_bytes"), &openssl) != 0 &&
           code.dli_fbase == openssl.dli_fbase;
}
