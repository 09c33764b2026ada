/* PBM, PGM and PPM: a raw frame after a short text header, or the same as decimal numbers. */
#include "image/source.h"

#include <ctype.h>
#include <sys/param.h>

typedef struct {
    const uint8_t *at, *end;
    bool plain, bitmap; /* samples are text; samples are bits, with 1 for black */
    int64_t white;
    size_t row_samples;
} Pnm;

enum {
    LONGEST_NUMBER = 12
};

static void skip_comment(Pnm *pnm) {
    if (pnm->at < pnm->end && *pnm->at == '#')
        while (pnm->at < pnm->end && *pnm->at != '\n' && *pnm->at != '\r')
            pnm->at++;
}

/* Gives -1 if no number comes next. */
static int64_t read_number(Pnm *pnm, int most_digits) {
    for (skip_comment(pnm); pnm->at < pnm->end && isspace(*pnm->at); skip_comment(pnm))
        pnm->at++;
    int64_t number = -1;
    for (; most_digits && pnm->at < pnm->end && isdigit(*pnm->at); most_digits--)
        number = MAX(number, 0) * 10 + *pnm->at++ - '0';
    return number;
}

static size_t row_bytes(const Pnm *pnm) {
    if (pnm->plain)
        return pnm->row_samples; /* at the least */
    return pnm->bitmap ? howmany(pnm->row_samples, 8) : pnm->row_samples << (pnm->white > 255);
}

static int64_t read_sample(Pnm *pnm, size_t i) {
    if (pnm->plain)
        return read_number(pnm, pnm->bitmap ? 1 : LONGEST_NUMBER);
    if (pnm->bitmap)
        return pnm->at[i / 8] >> (7 - i % 8) & 1;
    return pnm->white > 255 ? pnm->at[2 * i] << 8 | pnm->at[2 * i + 1] : pnm->at[i];
}

static Status convert_samples(Pnm *pnm, int height, uint8_t *to, Error *error) {
    uint32_t white = pnm->white;
    for (int y = 0; y < height; y++) {
        for (size_t i = 0; i < pnm->row_samples; i++) {
            int64_t sample = read_sample(pnm, i);
            if (sample < 0 || sample > white)
                return error_set(error, STATUS_INVALID, "the PNM is damaged or cut short in row %d",
                                 y + 1);
            *to++ = pnm->bitmap ? 255 * !sample : ((uint32_t)sample * 255 + white / 2) / white;
        }
        if (!pnm->plain)
            pnm->at += row_bytes(pnm);
    }
    return STATUS_OK;
}

Status pnm_read(Bytes file, Source *source, Error *error) {
    int kind = file.data[1] - '1', channels = kind % 3 == 2 ? 3 : 1;
    Pnm pnm = {file.data + 2, file.data + file.size, .plain = kind < 3, .bitmap = kind % 3 == 0};
    int64_t width = read_number(&pnm, LONGEST_NUMBER), height = read_number(&pnm, LONGEST_NUMBER);
    pnm.white = pnm.bitmap ? 1 : read_number(&pnm, LONGEST_NUMBER);
    skip_comment(&pnm);
    if (pnm.at == pnm.end)
        return error_cut(error, "PNM");
    if (width < 0 || height < 0 || pnm.white < 1 || pnm.white > UINT16_MAX || !isspace(*pnm.at++))
        return error_set(error, STATUS_INVALID, "the PNM's header is damaged");
    TRY(source_set_size(source, width, height, error));
    pnm.row_samples = width * channels;

    size_t size = row_bytes(&pnm) * height, left = pnm.end - pnm.at;
    if (left < size)
        return error_cut(error, "PNM");
    /* One byte ends the header. A line feed after a carriage return is a pixel, unless there is
     * a byte to spare. */
    if (left > size && pnm.at[-1] == '\r' && *pnm.at == '\n')
        pnm.at++;

    TRY(source_claim(source, channels == 1 ? 1 : 6, error));
    Plane pixels = {pnm.at, source->width, source->height, (ptrdiff_t)pnm.row_samples};
    if (pnm.plain || pnm.white != 255) {
        TRY(scratch_reserve(&source->interleaved, pnm.row_samples * height, error));
        TRY(convert_samples(&pnm, source->height, source->interleaved.data, error));
        pixels.data = source->interleaved.data;
    }
    return source_split(source, pixels, channels == 1 ? ENCODING_MONO8 : ENCODING_RGB8, error);
}
