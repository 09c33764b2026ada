/* Taking frames in: checking, describing and storing them, before anything is acknowledged. */
#pragma once

#include "service/internal.h"
#include "service/teach.h"

/* Start with the first two fields. */
typedef struct {
    Environment *environment;
    const Teaching *teaching;
    Receipt receipt;           /* its key is NULL if a repeat is not to be noticed */
    Description *descriptions; /* one for each frame, once they are described */
} Intake;

#define AUTO_INTAKE __attribute__((cleanup(intake_clear))) Intake

void intake_clear(Intake *intake);

/* Checks the counts and names. */
Status intake_check(const Intake *intake, Error *error);

/* Sets the receipt's fingerprint from all that was sent. */
void intake_fingerprint(Intake *intake);

/* Describes the frames on the pool. Fails, naming the first frame that cannot be read. */
Status intake_describe(Intake *intake, Timings *timings, Error *error);

/* Stores the frames that are not blank, in a batch or, if that is 0, to be gathered; and then the
 * receipt. Within a transaction. */
Status intake_store(Intake *intake, int64_t batch, Error *error);
