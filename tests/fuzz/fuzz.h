/* A target is run by libFuzzer (scripts/fuzz), or by replay.c in any other build. It aborts if the
 * code that it calls breaks a promise. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
