#include "files/sofa.h"

#include <stdlib.h>

#ifdef HAVE_BINAURAL

#include <errno.h>
#include <mysofa.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"

enum { FILE_MB_MAX = 512, MEASURED_RATE_MAX_HZ = 768000 };

#define REMEDY "set sofa_file in [mix] to a SOFA file of the SimpleFreeFieldHRIR convention"

/* The measurement from nearest that direction. SOFA has x ahead, y to the left and z up. */
static size_t nearest_measurement(const struct MYSOFA_HRTF *sofa, const float direction[3])
{
    size_t nearest = 0;
    float best = -1;
    for (size_t i = 0; i < sofa->M; i++) {
        const float *xyz = sofa->SourcePosition.values + 3 * i;
        const float place[3] = {[AXIS_RIGHT] = -xyz[1], [AXIS_UP] = xyz[2], [AXIS_AHEAD] = xyz[0]};
        const float cosine = direction_dot(place, direction) / sqrtf(direction_dot(place, place));
        if (cosine > best) {
            best = cosine;
            nearest = i;
        }
    }
    return nearest;
}

static bool is_complete(const struct MYSOFA_HRTF *sofa)
{
    return sofa->R == 2 && sofa->M && sofa->N &&
           sofa->DataIR.elements == (uint64_t)sofa->M * 2 * sofa->N &&
           sofa->SourcePosition.elements == (uint64_t)sofa->M * 3 &&
           sofa->DataSamplingRate.elements && sofa->DataSamplingRate.values[0] >= RATE_MIN_HZ &&
           sofa->DataSamplingRate.values[0] <= MEASURED_RATE_MAX_HZ;
}

static bool design_from(struct MYSOFA_HRTF *sofa, int rate_hz, struct hrtf *hrtf)
{
    struct hrtf_measurements measured = {.rate_hz = sofa->DataSamplingRate.values[0],
                                         .frames = (int)sofa->N};
    float directions[HRTF_DIRECTIONS][3];
    hrtf_directions(directions);
    mysofa_tocartesian(sofa);
    for (int i = 0; i < HRTF_DIRECTIONS; i++) {
        const size_t nearest = nearest_measurement(sofa, directions[i]);
        for (size_t ear = 0; ear < 2; ear++) {
            measured.responses[i][ear] = sofa->DataIR.values + (2 * nearest + ear) * sofa->N;
            /* A file has a pair of delays for each measurement, or one pair for all. */
            if (sofa->DataDelay.elements)
                measured.delay_frames[i][ear] =
                    sofa->DataDelay.values[(2 * nearest + ear) % sofa->DataDelay.elements];
        }
    }
    return hrtf_design(hrtf, &measured, rate_hz);
}

static bool read_sofa(const char *path, int rate_hz, struct hrtf *hrtf, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return error_set(error, "%s; " REMEDY, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_set(error, "it is not a file; " REMEDY);
    if (status.st_size > (off_t)FILE_MB_MAX << 20)
        return error_set(error, "it is over %d MB; " REMEDY, FILE_MB_MAX);
    int error_code = MYSOFA_OK;
    struct MYSOFA_HRTF *sofa = mysofa_load(path, &error_code);
    if (sofa && error_code == MYSOFA_OK)
        error_code = mysofa_check(sofa);
    bool done = false;
    if (!sofa || error_code != MYSOFA_OK)
        error_set(error, "libmysofa cannot use it (error %d); " REMEDY, error_code);
    else if (!is_complete(sofa) || !design_from(sofa, rate_hz, hrtf))
        error_set(error, "its responses are missing, silent or damaged; " REMEDY);
    else
        done = true;
    if (sofa)
        mysofa_free(sofa);
    return done;
}

#else

static bool read_sofa(const char *path, int rate_hz, struct hrtf *hrtf, struct error *error)
{
    (void)path;
    (void)rate_hz;
    (void)hrtf;
    return error_set(error, "this build cannot read it; install libmysofa-dev and build again");
}

#endif

bool sofa_load(const struct settings *settings, const struct layout *layout, int rate_hz,
               struct hrtf **hrtf, struct error *error)
{
    *hrtf = NULL;
    if (layout->kind != MIX_LAYOUT_BINAURAL)
        return true;
    const char *path = settings_text(settings, PARAM_MIX_SOFA_FILE);
    if (!*path)
        path = DEFAULT_SOFA_FILE;
    struct hrtf *filters = calloc(1, sizeof *filters);
    if (!filters)
        return error_set(error, "there is no memory for the head-related filters");
    if (!read_sofa(path, rate_hz, filters, error)) {
        free(filters);
        return error_locate(error, "%s", path);
    }
    *hrtf = filters;
    return true;
}

void sofa_free(struct hrtf *hrtf)
{
    free(hrtf);
}
