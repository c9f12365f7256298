#include "files/sound_names.h"

#include <string.h>
#include <strings.h>

#include "base/numbers.h"

static const char *const common_extensions[] = {
    "wav", "wave", "bwf", "w64", "rf64", "amb", "aif", "aiff", "aifc",
    "caf", "flac", "ogg", "oga", "opus", "spx", "mp2", "mp3",  "m4a",
    "m4b", "aac",  "ac3", "amr", "wma",  "wv",  "ape", "mka"};

static const char *const rare_extensions[] = {"au",   "snd", "vox", "gsm", "sd2",  "paf", "svx",
                                              "8svx", "iff", "sf",  "voc", "nist", "sph", "mat",
                                              "pvf",  "xi",  "htk", "sds", "avr",  "mpc", "wve"};

static bool has_extension(const char *path, const char *const *extensions, int count)
{
    const char *dot = strrchr(path, '.');
    for (int i = 0; dot && i < count; i++)
        if (strcasecmp(dot + 1, extensions[i]) == 0)
            return true;
    return false;
}

bool sound_name_is_sound(const char *path)
{
    return has_extension(path, common_extensions, COUNT_OF(common_extensions)) ||
           sound_name_is_rare(path);
}

bool sound_name_is_rare(const char *path)
{
    return has_extension(path, rare_extensions, COUNT_OF(rare_extensions));
}
