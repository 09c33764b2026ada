/* Seeded pictures of overlapping coloured boxes, made in integers so that every machine agrees. */
#pragma once

#include "image/image.h"

/* Packed RGB, for the caller to free. */
uint8_t *scene_paint(uint64_t seed, int width, int height);

/* The same scene as a decoder would give it. The caller frees `*memory`. */
Image scene_image(uint64_t seed, int width, int height, uint8_t **memory);
