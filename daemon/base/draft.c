#include "base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUFFIX ".draft"

static bool is_at_path(int descriptor, const char *path)
{
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && lstat(path, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

/* The writer whose lock we waited for has renamed or removed its file, so we then open anew. A
 * file system that has no locks is written to without one. */
static int open_locked(const char *path)
{
    for (;;) {
        const int descriptor = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (descriptor < 0 || flock(descriptor, LOCK_EX) != 0 || is_at_path(descriptor, path))
            return descriptor;
        close(descriptor);
    }
}

bool draft_open(struct draft *draft, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const int folder_length = (int)(name - path);
    const int name_length_max = NAME_MAX - (int)strlen("." SUFFIX);
    *draft = (struct draft){.path = path};
    snprintf(draft->folder, PATH_MAX, "%.*s.", folder_length, path);
    if (snprintf(draft->hidden_path, PATH_MAX, "%.*s.%.*s" SUFFIX, folder_length, path,
                 name_length_max, name) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    const int descriptor = open_locked(draft->hidden_path);
    if (descriptor < 0)
        return false;
    if (ftruncate(descriptor, 0) == 0)
        draft->out = fdopen(descriptor, "wb");
    if (draft->out)
        return true;
    const int cause = errno;
    unlink(draft->hidden_path);
    close(descriptor);
    errno = cause;
    return false;
}

static void sync_folder(const char *folder)
{
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    fsync(descriptor);
    close(descriptor);
}

/* A network file system tells of a failed write only at a close. Closing a copy keeps the lock. */
static bool flush(FILE *out, enum draft_sync sync)
{
    if (fflush(out) != 0 || ferror(out))
        return false;
    if (sync == DRAFT_SYNCED)
        return fsync(fileno(out)) == 0;
    const int copy = fcntl(fileno(out), F_DUPFD_CLOEXEC, 0);
    return copy >= 0 && close(copy) == 0;
}

bool draft_commit(struct draft *draft, enum draft_sync sync)
{
    if (!flush(draft->out, sync) || rename(draft->hidden_path, draft->path) != 0) {
        draft_discard(draft);
        return false;
    }
    fclose(draft->out);
    if (sync == DRAFT_SYNCED)
        sync_folder(draft->folder);
    return true;
}

void draft_discard(struct draft *draft)
{
    const int cause = errno;
    unlink(draft->hidden_path);
    fclose(draft->out);
    errno = cause;
}
