#include "mixer/ambix.h"

#include "base/numbers.h"
#include "schema/layout.h"

/* How much more a speaker takes of the directions than of W. This weight gathers the most energy
 * towards the sound (max rE). */
#define FOCUS 1.7320508f

/* Ambisonics has x ahead, y to the left and z up. */
void ambix_encode(const float direction[3], float gains[AMBIX_CHANNELS])
{
    gains[AMBIX_W] = 1;
    gains[AMBIX_Y] = -direction[AXIS_RIGHT];
    gains[AMBIX_Z] = direction[AXIS_UP];
    gains[AMBIX_X] = direction[AXIS_AHEAD];
}

static void add_imaginary_speaker(const struct vbap *vbap, const float direction[3],
                                  float gains[AMBIX_CHANNELS][CHANNELS_MAX])
{
    float encoded[AMBIX_CHANNELS], panned[CHANNELS_MAX];
    ambix_encode(direction, encoded);
    vbap_pan(vbap, direction, panned);
    for (int channel = 0; channel < AMBIX_CHANNELS; channel++)
        for (int speaker = 0; speaker < vbap->speakers; speaker++)
            gains[channel][speaker] +=
                panned[speaker] * encoded[channel] * (channel == AMBIX_W ? 1 : FOCUS);
}

/* Decodes to imaginary speakers all over the sphere, and pans those (Zotter and Frank, 2012). */
void ambix_decoder(const struct vbap *vbap, float gains[AMBIX_CHANNELS][CHANNELS_MAX])
{
    enum { RINGS = 12, AZIMUTH_STEP_DEGREES = 5 };
    memset(gains, 0, AMBIX_CHANNELS * sizeof *gains);
    for (int ring = 0; ring < RINGS; ring++) {
        /* Equal steps of height cut a sphere into equal areas. */
        const float elevation_degrees =
            asinf((float)(2 * ring + 1) / RINGS - 1) / RADIANS_PER_DEGREE;
        for (int azimuth = 0; azimuth < 360; azimuth += AZIMUTH_STEP_DEGREES) {
            float direction[3];
            direction_from_angles((float)azimuth, elevation_degrees, direction);
            add_imaginary_speaker(vbap, direction, gains);
        }
    }
    float power = 0;
    for (int channel = 0; channel < AMBIX_CHANNELS; channel++)
        for (int speaker = 0; speaker < vbap->speakers; speaker++)
            power += gains[channel][speaker] * gains[channel][speaker] /
                     (channel == AMBIX_W ? 1.0f : 3.0f);
    for (int channel = 0; channel < AMBIX_CHANNELS; channel++)
        for (int speaker = 0; speaker < vbap->speakers; speaker++)
            gains[channel][speaker] /= sqrtf(power);
}

void ambix_beam_direction(int beam, float direction[3])
{
    memset(direction, 0, 3 * sizeof *direction);
    direction[beam / 2] = beam % 2 ? -1 : 1;
}

void ambix_beams(const float *const channels[AMBIX_CHANNELS], float (*beams)[QUANTUM_MAX],
                 int count)
{
    const float gain = AMBIX_BEAM_SUM / AMBIX_BEAMS;
    for (int i = 0; i < count; i++) {
        const float all = channels[AMBIX_W][i];
        const float along[3] = {[AXIS_RIGHT] = -channels[AMBIX_Y][i],
                                [AXIS_UP] = channels[AMBIX_Z][i],
                                [AXIS_AHEAD] = channels[AMBIX_X][i]};
        for (int axis = 0; axis < 3; axis++) {
            beams[2 * axis][i] = gain * (all + FOCUS * along[axis]);
            beams[2 * axis + 1][i] = gain * (all - FOCUS * along[axis]);
        }
    }
}
