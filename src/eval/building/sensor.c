#include "eval/building/sensor.h"

#include <math.h>

#define MEAN_EXPOSED 0.36F
#define LARGEST_GAIN 5.0F

/* Each pixel takes a share of its neighbours `step` before and after it. */
static void soften(Colour *light, size_t count, size_t step, Colour *before) {
    for (size_t start = 0; start + 2 * step <= count; start += step)
        for (size_t i = 0; i < step; i++) {
            Colour own = light[start + i];
            light[start + i] =
                own * 0.64F + ((start ? before[i] : own) + light[start + step + i]) * 0.18F;
            before[i] = own;
        }
}

static float gain_for(const Colour *light, size_t count) {
    float total = 0, samples = 0;
    for (size_t i = 0; i < count; i += 7) {
        total += light[i][1];
        samples++;
    }
    return fminf(LARGEST_GAIN, MEAN_EXPOSED * samples / total);
}

void sensor_capture(Colour *light, int width, int height, Random *random, uint8_t *rgb) {
    size_t count = (size_t)width * height;
    AUTO_FREE Colour *before = NEW(Colour, width);
    for (int y = 0; y < height; y++)
        soften(light + (size_t)y * width, width, 1, before);
    soften(light, count, width, before);

    float gain = gain_for(light, count), grain = 1.5F + 2.5F * gain;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = random_next(random);
        float noise = ((int)(bits & 255) - (int)(bits >> 8 & 255)) / 255.0F * grain;
        int levels[4]; /* all four lanes, so that the compiler makes the loop one vector */
        for (int lane = 0; lane < 4; lane++) {
            int level = 255 * sqrtf(fabsf(light[i][lane] * gain)) + noise;
            levels[lane] = level < 0 ? 0 : level > 255 ? 255 : level;
        }
        for (int channel = 0; channel < 3; channel++)
            *rgb++ = levels[channel];
    }
}
