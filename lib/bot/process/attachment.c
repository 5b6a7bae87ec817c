#include "lib/bot/process/attachment.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "lib/util/clock.h"
#include "lib/util/embed.h"
#include "lib/util/file.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"

EMBED(attach_library, "attach.so");

/* It must outlast a restart of the machine. */
static char *find_folder(void)
{
    const char *const data = getenv("XDG_DATA_HOME");
    const char *const home = getenv("HOME");

    if (data != NULL && data[0] == '/')
        return xasprintf("%s/gbtape/", data);
    return home != NULL && home[0] == '/' ? xasprintf("%s/.local/share/gbtape/", home) : NULL;
}

/* Whoever could replace the library could get into the bot. */
static bool make_private_folder(char *folder, struct error *error)
{
    struct stat status;

    for (char *slash = folder; (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        const bool is_there =
            (mkdir(folder, 0700) == 0 || errno == EEXIST) && stat(folder, &status) == 0;
        if (!is_there)
            return FAIL_ERRNO(error, "cannot make the folder %s", folder);
        if ((status.st_uid != geteuid() && (status.st_uid != 0 || slash[1] == '\0')) ||
            (slash[1] != '\0' && (status.st_mode & S_IWOTH) && !(status.st_mode & S_ISVTX)))
            return FAIL(error,
                        "another user can change %s; set XDG_DATA_HOME to a folder of your own",
                        folder);
        *slash = '/';
    }
    return chmod(folder, 0700) == 0 || FAIL_ERRNO(error, "cannot make %s private", folder);
}

char *attachment_install_library(struct error *error)
{
    char *const folder = find_folder();

    if (folder == NULL) {
        error_set(error, "neither XDG_DATA_HOME nor HOME names a folder");
        return NULL;
    }
    char *const path = xasprintf("%s" ATTACH_LIBRARY, folder);
    const bool fits = strpbrk(folder, " :") == NULL && strlen(folder) + strlen(ATTACH_SOCKET) <
                                                           sizeof(struct sockaddr_un){0}.sun_path;
    const bool ok = (fits || FAIL(error,
                                  "%s is too long, or has a space or a colon; set XDG_DATA_HOME to "
                                  "another folder",
                                  folder)) &&
                    make_private_folder(folder, error) &&
                    file_replace(path, EMBEDDED(attach_library), error);
    free(folder);
    if (ok)
        return path;
    free(path);
    return NULL;
}

static bool listen_in(struct attachment *attachment, const char *folder, struct error *error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};

    attachment->folder_fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (flock(attachment->folder_fd, LOCK_EX | LOCK_NB) != 0)
        return errno == EWOULDBLOCK ? FAIL(error, "another gbtape is waiting for a program already")
                                    : FAIL_ERRNO(error, "cannot lock %s", folder);
    attachment->socket_path = xasprintf("%s" ATTACH_SOCKET, folder);
    span_copy(span_of(attachment->socket_path), address.sun_path, sizeof address.sun_path);
    unlink(attachment->socket_path);
    attachment->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    return (bind(attachment->listener, (const struct sockaddr *)&address, sizeof address) == 0 &&
            listen(attachment->listener, 1) == 0) ||
           FAIL_ERRNO(error, "cannot listen on %s", attachment->socket_path);
}

bool attachment_open(struct attachment *attachment, struct error *error)
{
    char *const library = attachment_install_library(error);

    *attachment =
        (struct attachment){.folder_fd = -1, .listener = -1, .fd = -1, .outputs = {-1, -1}};
    if (library == NULL)
        return false;
    library[strlen(library) - strlen(ATTACH_LIBRARY)] = '\0';
    const bool ok = listen_in(attachment, library, error);
    free(library);
    return ok;
}

static void close_if_open(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void stop_listening(struct attachment *attachment)
{
    if (attachment->listener >= 0)
        unlink(attachment->socket_path);
    close_if_open(&attachment->listener);
    close_if_open(&attachment->folder_fd);
}

static bool read_list(struct attachment *attachment, size_t list, const char *name,
                      struct error *error)
{
    struct buffer *const text = &attachment->texts[list];
    char *const path = xasprintf("/proc/%d/%s", attachment->process, name);
    const bool ok = file_read(path, text, error);

    free(path);
    buffer_text(text);
    for (size_t at = 0; at < text->size; at += strlen(text->data + at) + 1)
        ARRAY_PUSH(&attachment->lists[list], text->data + at);
    ARRAY_PUSH(&attachment->lists[list], NULL);
    return ok;
}

bool attachment_await(struct attachment *attachment, struct error *error)
{
    log_note("waiting for a program that is started with the variables of 'gbtape env'");
    while (attachment->process == 0 ||
           !attach_receive(attachment->fd, attachment->outputs, ATTACH_REQUEST_FDS)) {
        close_if_open(&attachment->fd);
        interrupt_poll(&(struct pollfd){.fd = attachment->listener, .events = POLLIN}, 1, NEVER);
        if (interrupt_requested())
            return FAIL(error, "no program came");
        attachment->fd = accept4(attachment->listener, NULL, NULL, SOCK_CLOEXEC);
        attachment->process = attach_peer(attachment->fd);
    }
    stop_listening(attachment);
    if (!read_list(attachment, ATTACHMENT_WORDS, "cmdline", error) ||
        !read_list(attachment, ATTACHMENT_VARIABLES, "environ", error))
        return false;
    const char *const name = attachment->lists[ATTACHMENT_WORDS].items[0];
    if (name == NULL)
        return FAIL(error, "the program ended at once");
    log_note("taking charge of %s, process %d", name, attachment->process);
    return true;
}

void attachment_free(struct attachment *attachment)
{
    stop_listening(attachment);
    close_if_open(&attachment->fd);
    for (size_t i = 0; i < 2; i++) {
        close_if_open(&attachment->outputs[i]);
        buffer_free(&attachment->texts[i]);
        free((void *)attachment->lists[i].items);
    }
    free(attachment->socket_path);
}
