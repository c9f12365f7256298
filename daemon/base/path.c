#include "base/path.h"

#include <errno.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *join(const char *folder, const char *rest)
{
    while (strncmp(rest, "./", 2) == 0)
        rest += 2;
    char *path;
    return asprintf(&path, "%s%s%s", folder, *rest && *rest != '/' ? "/" : "", rest) < 0 ? NULL
                                                                                         : path;
}

/* NULL for an unknown user, whose ~name is then an ordinary file name. */
static char *expand_home(const char *path)
{
    char user[LOGIN_NAME_MAX], room[4096];
    const int length = (int)strcspn(path + 1, "/");
    const char *home = length ? NULL : getenv("HOME");
    struct passwd entry, *found = NULL;
    snprintf(user, sizeof user, "%.*s", length, path + 1);
    if (length)
        getpwnam_r(user, &entry, room, sizeof room, &found);
    else if (!home || !*home)
        getpwuid_r(getuid(), &entry, room, sizeof room, &found);
    home = found ? found->pw_dir : home;
    return home ? join(home, path + 1 + length) : NULL;
}

char *path_absolute(const char *path, const char *folder)
{
    char working[PATH_MAX];
    char *expanded = *path == '~' ? expand_home(path) : NULL;
    if (expanded)
        return expanded;
    if (*path == '/' || !*path)
        return strdup(path);
    return join(folder ? folder : getcwd(working, sizeof working) ? working : ".", path);
}

char *path_folder(const char *path)
{
    char *folder = path_absolute(path, NULL);
    char *slash = folder ? strrchr(folder, '/') : NULL;
    if (slash)
        *slash = '\0';
    return folder;
}

char *path_xdg(const char *variable, const char *fallback, const char *rest)
{
    const char *base = getenv(variable);
    char path[PATH_MAX];
    if (base && *base == '/')
        return join(base, rest);
    snprintf(path, sizeof path, "~/%s/%s", fallback, rest);
    return path_absolute(path, NULL);
}

bool path_make_folder(const char *path)
{
    char partial[PATH_MAX];
    snprintf(partial, sizeof partial, "%s/", path);
    for (char *slash = partial; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (access(partial, F_OK) != 0 && mkdir(partial, 0777) != 0 && errno != EEXIST)
            return false;
    }
    return true;
}

bool path_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
