/* Each pattern is a function on the unit square, with v upwards, that a box's colour then tints. */
#include "eval/building/pattern.h"

#include "base/random.h"

#include <math.h>
#include <stdbool.h>

Colour colour_of(unsigned rgb) {
    Colour shown = (Colour){rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255} / 255;
    return shown * shown;
}

static Colour grey(float level) {
    return (Colour){level, level, level};
}

/* A fixed number from 0 to 1 for each cell of a grid. */
static float chance(int column, int row) {
    Random random = {(uint64_t)column * 73856093U ^ (uint64_t)row * 19349663U << 20};
    return random_between(&random, 0, 1);
}

static float fraction(float value) {
    return value - floorf(value);
}

/* Smooth noise from 0 to 1 that tiles. */
static float noise(float u, float v, int columns, int rows) {
    int x = u * columns, y = v * rows, right = (x + 1) % columns, above = (y + 1) % rows;
    return colour_blend(grey(chance(x, y)), grey(chance(right, y)), grey(chance(x, above)),
                        grey(chance(right, above)), fraction(u * columns), fraction(v * rows))[0];
}

static bool within(float value, float low, float high) {
    return value >= low && value < high;
}

static Colour dye(float choice) {
    static const unsigned dyes[] = {0xb5403a, 0x35598f, 0xe9e4d6, 0x3f7a58, 0xdcae45,
                                    0x2d2f36, 0xf1efe9, 0x8a5a3c, 0x5c93b5, 0xcf7a3c};
    return colour_of(dyes[(int)(choice * 997) % COUNT_OF(dyes)]);
}

static Colour plain(float u, float v) {
    return grey(0.96F + 0.04F * noise(u, v, 16, 16));
}

static Colour wood(float u, float v) {
    return grey(0.7F + 0.2F * noise(u, v, 32, 2) + 0.1F * noise(u, v, 64, 8));
}

static Colour parquet(float u, float v) {
    int board = u * 12;
    float along = fraction(v + chance(board, 1));
    bool joint = fraction(u * 12) < 0.08F || fraction(along * 2) < 0.015F;
    return grey((joint ? 0.5F : 0.68F) + 0.22F * chance(board, along * 2) +
                0.1F * noise(u, v, 64, 6));
}

static Colour linoleum(float u, float v) {
    bool joint = fraction(u * 2) < 0.015F || fraction(v * 2) < 0.015F;
    return grey((joint ? 0.62F : 0.8F) + 0.08F * chance(u * 2, v * 2) +
                0.12F * noise(u, v, 32, 32));
}

static Colour ceiling(float u, float v) {
    return grey(fraction(u * 2) < 0.035F || fraction(v * 2) < 0.035F ? 0.68F : 1);
}

static Colour tiles(float u, float v) {
    return grey(fraction(u * 4) < 0.06F || fraction(v * 4) < 0.06F ? 0.55F : 1);
}

static Colour fabric(float u, float v) {
    return grey(0.75F + 0.15F * noise(u, v, 64, 64) + 0.1F * noise(u, v, 4, 4));
}

static Colour pleats(float u, float v) {
    (void)v;
    return grey(0.72F + 0.28F * sinf((u * 8 + noise(u, 0, 5, 1)) * 2 * (float)M_PI));
}

static Colour slats(float u, float v) {
    (void)u;
    return grey(fraction(v * 8) < 0.25F ? 0.4F : 1);
}

static Colour doors(float u, float v) {
    bool gap = fraction(u * 2) < 0.025F;
    bool handle = within(fabsf(u - 0.5F), 0.05F, 0.07F) && within(v, 0.4F, 0.55F);
    return grey(gap || handle ? 0.2F : 1);
}

static Colour drawers(float u, float v) {
    bool gap = fraction(v * 2) < 0.05F;
    bool handle = within(u, 0.35F, 0.65F) && within(fraction(v * 2), 0.65F, 0.73F);
    return grey(gap || handle ? 0.2F : 1);
}

static Colour books(float u, float v) {
    int shelf = v * 4, book = u * 32 + 2 * noise(u, 0, 16, 1);
    float up = fraction(v * 4), height = 0.6F + 0.3F * chance(book / 2, shelf + 9);
    if (up < 0.09F)
        return colour_of(0xc9a472);
    if (up > height || chance(book / 4, shelf + 20) < 0.2F)
        return colour_of(0x45382a);
    return dye(chance(book, shelf)) * (within(up, 0.42F, 0.5F) ? 1 : 0.75F);
}

static Colour notices(float u, float v) {
    int column = u * 4, row = v * 3;
    float across = fraction(u * 4) - 0.2F * chance(column, row + 4);
    float up = fraction(v * 3) - 0.2F * chance(column, row + 8);
    if (!within(across, 0, 0.76F) || !within(up, 0, 0.8F) || chance(column, row + 30) < 0.15F)
        return colour_of(0xa87c4f);
    if (within(across, 0.1F, 0.66F) && within(up, 0.1F, 0.7F) && fraction(up * 9) < 0.35F)
        return grey(0.4F);
    return chance(column, row) < 0.7F ? grey(0.9F) : dye(chance(row, column));
}

static Colour writing(float u, float v) {
    bool written = noise(u, v, 3, 4) > 0.45F && fraction(v * 12) < 0.55F;
    return written && noise(u, v, 64, 48) > 0.58F ? colour_of(0x3a4f8f) : grey(1);
}

static Colour painting(float u, float v) {
    return dye(floorf(noise(u, v, 4, 4) * 7) / 997);
}

static Colour leaves(float u, float v) {
    float depth = noise(u, v, 12, 12);
    return grey(0.15F + 1.2F * depth * depth);
}

static Colour view(float u, float v) {
    if (v < 0.08F + 0.22F * noise(u, v, 10, 10))
        return colour_of(0x6f9058) * (0.4F + noise(u, v, 32, 32));
    if (v < 0.15F + 0.3F * chance(u * 5, 3))
        return colour_of(fraction(u * 25) < 0.5F && fraction(v * 16) < 0.5F ? 0x707886 : 0xb89c88);
    return colour_of(0xc4dcff) + 0.2F * noise(u, v, 4, 8);
}

static const struct {
    Colour (*at)(float u, float v);
    float metres;
} patterns[PATTERN_COUNT] = {
    [PATTERN_PLAIN] = {plain, 2},         [PATTERN_WOOD] = {wood, 1},
    [PATTERN_PARQUET] = {parquet, 1.6F},  [PATTERN_LINOLEUM] = {linoleum, 1.2F},
    [PATTERN_CEILING] = {ceiling, 1.2F},  [PATTERN_TILES] = {tiles, 0.6F},
    [PATTERN_FABRIC] = {fabric, 1},       [PATTERN_PLEATS] = {pleats, 1.2F},
    [PATTERN_SLATS] = {slats, 0.55F},     [PATTERN_DOORS] = {doors, 1.2F},
    [PATTERN_DRAWERS] = {drawers, 0.45F}, [PATTERN_BOOKS] = {books, 1.4F},
    [PATTERN_NOTICES] = {notices, 1.1F},  [PATTERN_WRITING] = {writing, 1.3F},
    [PATTERN_PAINTING] = {painting, 2},   [PATTERN_LEAVES] = {leaves, 0.6F},
    [PATTERN_VIEW] = {view, 2.6F},        [PATTERN_LAMP] = {plain, 2},
};

/* Halves `finer`, to `side` texels a side. */
static void shrink(const Colour *finer, int side, Colour *out) {
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            const Colour *low = finer + 4 * y * side + 2 * x, *high = low + 2 * side;
            out[y * side + x] = (low[0] + low[1] + high[0] + high[1]) / 4;
        }
}

Textures *textures_create(void) {
    Textures *textures = NEW(Textures, 1);
    for (int i = 0; i < PATTERN_COUNT; i++) {
        Texture *texture = &textures->of[i];
        texture->texels_per_metre = PATTERN_SIDE / patterns[i].metres;
        Colour *texels = texture->levels[0] = NEW(Colour, 2 * PATTERN_SIDE * PATTERN_SIDE);
        for (int y = 0; y < PATTERN_SIDE; y++)
            for (int x = 0; x < PATTERN_SIDE; x++)
                *texels++ = patterns[i].at((x + 0.5F) / PATTERN_SIDE, (y + 0.5F) / PATTERN_SIDE);
        for (int level = 1; level < PATTERN_LEVELS; level++) {
            int side = PATTERN_SIDE >> level;
            shrink(texture->levels[level - 1], side, texture->levels[level] = texels);
            texels += side * side;
        }
    }
    return textures;
}

void textures_free(Textures *textures) {
    for (int i = 0; i < PATTERN_COUNT; i++)
        free(textures->of[i].levels[0]);
    free(textures);
}
