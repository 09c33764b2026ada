/* One HTML file that draws the results, and needs nothing else. */
#pragma once

#include "base/bytes.h"
#include "eval/output.h"

typedef struct {
    Buffer library; /* Chart.js */
    const json_t *results;
} Report;

/* Reads Chart.js from where it is installed. */
Status report_prepare(Report *report, Error *error);
Writer report_write;
