/* Counts of requests, for GET /metrics. Thread-safe, without a lock. */
#pragma once

#include "http/request.h"

Metrics *metrics_create(void);
void metrics_free(Metrics *metrics);

/* `route` is NULL for a request that matched none. */
void metrics_count_request(Metrics *metrics, const Route *route, unsigned status, double seconds);
