#include "lib/bot/process/shared_files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "lib/util/alloc.h"
#include "lib/util/embed.h"
#include "lib/util/file.h"

/* Inside the program, so that there is no second file to install or to find. */
EMBED(preload_library, "preload.so");
EMBED(node_script, "lib/preload/node_workers.js");

/* Not TMPDIR, which may be private, or have a name that LD_PRELOAD cannot hold. */
static const char *find_parent_folder(void)
{
    static const char *const folders[] = {"/tmp", "/var/tmp", "/dev/shm"};
    struct statvfs status;

    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (statvfs(folders[i], &status) == 0 && !(status.f_flag & ST_NOEXEC) &&
            access(folders[i], W_OK) == 0)
            return folders[i];
    return NULL;
}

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

bool shared_files_create(struct shared_files *files, const struct timing *timings,
                         size_t timing_count, struct error *error)
{
    const char *const parent = find_parent_folder();
    /* Only root can signal another user's threads. */
    const bool is_for_any_user = geteuid() == 0;
    uint64_t secret[2];

    if (parent == NULL)
        return FAIL(error, "none of /tmp, /var/tmp and /dev/shm can hold a library: each is "
                           "read-only or mounted noexec");
    files->folder = xasprintf("%s/gbtape-XXXXXX", parent);
    if (mkdtemp(files->folder) == NULL || getrandom(secret, sizeof secret, 0) < 0)
        return FAIL_ERRNO(error, "cannot make a folder in %s", parent);
    files->library_path = xasprintf("%s/preload.so", files->folder);
    files->page_path =
        xasprintf("%s/%016" PRIx64 "%016" PRIx64, files->folder, secret[0], secret[1]);
    files->node_script_path = xasprintf("%s/node_workers.js", files->folder);
    files->page_size = sizeof *files->page + timing_count * sizeof *timings;
    if (!write_public_file(files->library_path, EMBEDDED(preload_library)) ||
        !write_public_file(files->node_script_path, EMBEDDED(node_script)) ||
        !map_page(files, is_for_any_user ? 0666 : 0600) ||
        chmod(files->folder, is_for_any_user ? 0711 : 0700) != 0)
        return FAIL_ERRNO(error, "cannot write to %s", files->folder);
    files->page->timing_count = timing_count;
    for (size_t i = 0; i < timing_count; i++)
        files->page->timings[i] = timings[i];
    return true;
}

void shared_files_unlink(const struct shared_files *files)
{
    if (files->page_path == NULL)
        return;
    unlink(files->page_path);
    unlink(files->library_path);
    unlink(files->node_script_path);
    rmdir(files->folder);
}

void shared_files_free(struct shared_files *files)
{
    shared_files_unlink(files);
    if (files->page != NULL)
        munmap(files->page, files->page_size);
    free(files->folder);
    free(files->library_path);
    free(files->node_script_path);
    free(files->page_path);
}
