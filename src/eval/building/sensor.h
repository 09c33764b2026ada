/* What a cheap camera makes of light: a soft lens, automatic exposure, and noise in the dark. */
#pragma once

#include "base/random.h"
#include "eval/building/pattern.h"

/* Blurs `light` in place, and writes width x height pixels of packed RGB. */
void sensor_capture(Colour *light, int width, int height, Random *random, uint8_t *rgb);
