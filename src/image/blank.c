/* Brightness cannot tell a covered lens from a dark room, but structure can. Sensor noise averages
 * away over a large cell, while most of a real scene's variance, however dim, lies between cells.
 */
#include "image/image.h"

enum {
    CELLS = 8,   /* across and down */
    SAMPLES = 8, /* across and down each cell */
    LATTICE = CELLS * SAMPLES,
};

/* Variances, in grey levels squared. More than the first is a texture, not noise. The second is
 * what rounding and compression leave between the cells of a flat picture. */
static const double MOST_NOISE = 81, FLAT = 0.5;
static const double NOISE_SHARE_BETWEEN_CELLS = 0.125;

bool image_is_blank(const Image *image) {
    int cells[CELLS * CELLS] = {0};
    int64_t squares = 0;
    for (int row = 0; row < LATTICE; row++) {
        size_t y = (2 * row + 1) * image->height / (2 * LATTICE);
        const uint8_t *line = image->luma + y * image->width;
        /* Each row is shifted, so that the lattice cannot fall in step with stripes. */
        unsigned shift = row * 5 % SAMPLES * image->width / SAMPLES;
        for (unsigned column = 0; column < LATTICE; column++) {
            int sample = line[(column * image->width + shift) / LATTICE];
            cells[row / SAMPLES * CELLS + column / SAMPLES] += sample;
            squares += sample * sample;
        }
    }
    double mean = 0, cell_squares = 0;
    for (int i = 0; i < CELLS * CELLS; i++) {
        double cell = (double)cells[i] / (SAMPLES * SAMPLES);
        mean += cell / (CELLS * CELLS);
        cell_squares += cell * cell / (CELLS * CELLS);
    }
    double variance = (double)squares / (LATTICE * LATTICE) - mean * mean;
    double between = cell_squares - mean * mean;
    return variance <= MOST_NOISE && between <= FLAT + NOISE_SHARE_BETWEEN_CELLS * variance;
}
