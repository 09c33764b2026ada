/* COLD's list of places, and the times, poses and rooms in its pictures' names. */
#include "fuzz.h"

#include "dataset/layouts.h"
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *text = NEW(char, size + 1);
    memcpy(text, data, size);
    AUTO(Dataset) *dataset = NEW(Dataset, 1);
    if (!kth_parse_cold_list(text, "sequence", dataset, &(Error){0}))
        kth_read_names(dataset);
    return 0;
}
