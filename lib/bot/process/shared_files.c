#include "lib/bot/process/shared_files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/bot/files/folders.h"
#include "lib/util/alloc.h"
#include "lib/util/embed.h"
#include "lib/util/file.h"

/* Inside the program, so that there is no second file to install or to find. */
EMBED(preload_library, "preload.so");
EMBED(node_script, "lib/preload/node_random.js");

/* Ruby mixes its process id and an address into its seeds. */
#define RUBY_SCRIPT                                                                                \
    "class << Random\n"                                                                            \
    "  def new_seed; urandom(16).unpack1('H*').to_i(16); end\n"                                    \
    "  def new(seed = new_seed); super; end\n"                                                     \
    "end\n"                                                                                        \
    "srand(Random.new_seed)\n"

static bool write_public_file(const char *path, struct span contents)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    const bool ok = fd >= 0 && file_write_all(fd, contents) && fchmod(fd, 0644) == 0;

    return (fd < 0 || close(fd) == 0) && ok;
}

static bool map_page(struct shared_files *files, mode_t mode)
{
    const int fd = open(files->page_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    void *page = MAP_FAILED;

    if (fd < 0)
        return false;
    /* A full disk is an error here, and not a SIGBUS later. */
    errno = posix_fallocate(fd, 0, (off_t)files->page_size);
    if (errno == 0 && fchmod(fd, mode) == 0)
        page = mmap(NULL, files->page_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    files->page = page != MAP_FAILED ? page : NULL;
    return files->page != NULL;
}

bool shared_files_create(struct shared_files *files, const struct user_files *user_files,
                         const struct timing *timings, size_t timing_count, struct error *error)
{
    uint64_t secret[2];

    files->folder = folder_make_temporary(user_files, FOLDER_FOR_LIBRARY, error);
    if (files->folder == NULL)
        return false;
    if (getrandom(secret, sizeof secret, 0) < 0)
        return FAIL_ERRNO(error, "cannot get random bytes");
    files->library_path = xasprintf("%s/preload.so", files->folder);
    files->page_path =
        xasprintf("%s/%016" PRIx64 "%016" PRIx64, files->folder, secret[0], secret[1]);
    files->node_script_path = xasprintf("%s/node_random.js", files->folder);
    files->ruby_script_path = xasprintf("%s/ruby_random.rb", files->folder);
    files->page_size = sizeof *files->page + timing_count * sizeof *timings;
    /* Only root can signal another user's threads. */
    if (!write_public_file(files->library_path, EMBEDDED(preload_library)) ||
        !write_public_file(files->node_script_path, EMBEDDED(node_script)) ||
        !write_public_file(files->ruby_script_path, SPAN(RUBY_SCRIPT)) ||
        !map_page(files, geteuid() == 0 ? 0666 : 0600))
        return FAIL_ERRNO(error, "cannot write to %s", files->folder);
    memcpy(files->page->files.folders, user_files->folders, sizeof user_files->folders);
    files->page->timing_count = timing_count;
    for (size_t i = 0; i < timing_count; i++)
        files->page->timings[i] = timings[i];
    return true;
}

void shared_files_free(struct shared_files *files)
{
    folder_remove(files->folder);
    if (files->page != NULL)
        munmap(files->page, files->page_size);
    free(files->folder);
    free(files->library_path);
    free(files->node_script_path);
    free(files->ruby_script_path);
    free(files->page_path);
}
