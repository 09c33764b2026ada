/* What surfaces are made of: small tiling pictures, each at every level of detail. */
#pragma once

#include "base/memory.h"

/* Linear red, green and blue; the fourth lane is unused. */
typedef float Colour __attribute__((vector_size(16)));

typedef enum {
    PATTERN_PLAIN,
    PATTERN_WOOD,
    PATTERN_PARQUET,
    PATTERN_LINOLEUM,
    PATTERN_CEILING,
    PATTERN_TILES,
    PATTERN_FABRIC,
    PATTERN_PLEATS,
    PATTERN_SLATS,
    PATTERN_DOORS,
    PATTERN_DRAWERS,
    PATTERN_BOOKS,
    PATTERN_NOTICES,
    PATTERN_WRITING,
    PATTERN_PAINTING,
    PATTERN_LEAVES,
    PATTERN_VIEW, /* a window: it shines by day */
    PATTERN_LAMP, /* it shines when its room's lamps are on */
    PATTERN_COUNT,
} Pattern;

enum {
    PATTERN_SIDE = 128,
    PATTERN_LEVELS = 8
};

/* Level n has PATTERN_SIDE >> n texels a side. */
typedef struct {
    Colour *levels[PATTERN_LEVELS];
    float texels_per_metre;
} Texture;

typedef struct {
    Texture of[PATTERN_COUNT];
} Textures;

Textures *textures_create(void);
void textures_free(Textures *textures);
DEFINE_AUTO(Textures, textures_free);

/* From 0xRRGGBB as it looks on a screen. */
Colour colour_of(unsigned rgb);

/* Between four samples; `across` and `up` run from 0 to 1. */
static inline Colour colour_blend(Colour a, Colour b, Colour c, Colour d, float across, float up) {
    Colour low = a + (b - a) * across, high = c + (d - c) * across;
    return low + (high - low) * up;
}
