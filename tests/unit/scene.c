#include "scene.h"

#include "base/random.h"

static void paint_box(Random *random, uint8_t *rgb, int width, int height, bool whole) {
    int left = (int)random_below(random, width), top = (int)random_below(random, height);
    int right = left + 1 + (int)random_below(random, width / 3 + 1);
    int bottom = top + 1 + (int)random_below(random, height / 2 + 1);
    int grey = 20 + (int)random_below(random, 160), lean = (int)random_below(random, 3) - 1;
    int colour[3];
    for (int c = 0; c < 3; c++)
        colour[c] = grey + (int)random_below(random, 60);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            int column = x + lean * (y - top) / 2;
            if (!whole && (y < top || y >= bottom || column < left || column >= right))
                continue;
            int grain = (int)random_below(random, 8);
            for (int c = 0; c < 3; c++)
                rgb[3 * (y * width + x) + c] = colour[c] + grain;
        }
}

uint8_t *scene_paint(uint64_t seed, int width, int height) {
    Random random = {seed};
    uint8_t *rgb = NEW(uint8_t, 3 * width * height);
    for (int box = 0; box < 40; box++)
        paint_box(&random, rgb, width, height, box == 0);
    return rgb;
}

Image scene_image(uint64_t seed, int width, int height, uint8_t **memory) {
    AUTO_FREE uint8_t *rgb = scene_paint(seed, width, height);
    int size = width * height, half_width = (width + 1) / 2, half_height = (height + 1) / 2;
    uint8_t *luma = *memory = NEW(uint8_t, 4 * size + IMAGE_SLACK), *colour = luma + size;
    for (int i = 0; i < size; i++)
        luma[i] = rgb[3 * i + 1];
    for (int c = 0; c < 3; c++)
        for (int y = 0; y < half_height; y++)
            for (int x = 0; x < half_width; x++)
                colour[c * size + y * half_width + x] = rgb[6 * (y * width + x) + c];
    return (Image){width,      height,      luma,
                   half_width, half_height, {colour, colour + size, colour + 2 * size}};
}
