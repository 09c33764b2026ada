/* The ways in which frames are laid out on disk. Each reader adds to a dataset. */
#pragma once

#include "dataset/dataset.h"

/* Adds the file `name` within `folder`, unless `name` is absolute. Copies its arguments; `place`
 * may be NULL. The sample has no time or pose, and is the dataset's last. */
Status dataset_add(Dataset *dataset, const char *folder, const char *name, const char *place,
                   Error *error);

Status manifest_read(const char *path, bool labelled, Dataset *dataset, Error *error);

/* Adds every picture under `folder`, with the name of its outermost subfolder as its place. */
Status folder_read(const char *folder, Dataset *dataset, Error *error);
bool folder_is_picture_name(const char *name);

/* COLD's list of places within a sequence's folder, and the folder of its pictures. */
#define COLD_LIST "localization/places.lst"
#define COLD_CAMERA "std_cam"

/* Adds the frames of a COLD list. `text` is cut into words. */
Status kth_parse_cold_list(char *text, const char *folder, Dataset *dataset, Error *error);
/* Gives each sample whose file is named as in IDOL2 or COLD its time and pose, and in IDOL2 its
 * place. If all are so named, puts them in the order of time. */
void kth_read_names(Dataset *dataset);
