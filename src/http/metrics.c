/* The Prometheus text format. Labels come from the route table and from environments' names, so
 * they need no escaping, and clients cannot multiply them. */
#include "http/metrics.h"

#include "base/text.h"
#include "http/access.h"
#include "http/handlers.h"
#include "service/environment.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <unistd.h>

static const double bucket_ends[] = {0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025,   0.05,
                                     0.1,    0.25,  1,      5,     30,   INFINITY};
static const unsigned statuses[] = {200, 201, 202, 204, 304, 400, 401, 403, 404,
                                    405, 409, 413, 415, 422, 429, 500, 503, 507};

typedef struct {
    _Atomic int64_t by_status[COUNT_OF(statuses)], by_bucket[COUNT_OF(bucket_ends)], nanoseconds;
} RouteCounts;

struct Metrics {
    Time started;
    RouteCounts *routes; /* one for each, then one for requests that matched none */
};

Metrics *metrics_create(void) {
    Metrics *metrics = NEW(Metrics, 1);
    *metrics = (Metrics){time_now(), NEW(RouteCounts, route_count + 1)};
    return metrics;
}

void metrics_free(Metrics *metrics) {
    free(metrics->routes);
    free(metrics);
}

void metrics_count_request(Metrics *metrics, const Route *route, unsigned status, double seconds) {
    RouteCounts *counts = &metrics->routes[route ? (size_t)(route - routes) : route_count];
    size_t code = 0, bucket = 0;
    while (code + 1 < COUNT_OF(statuses) && statuses[code] < status)
        code++;
    while (seconds > bucket_ends[bucket])
        bucket++;
    counts->by_status[code]++;
    counts->by_bucket[bucket]++;
    counts->nanoseconds += (int64_t)(seconds * 1e9);
}

static void declare(Buffer *out, const char *name, const char *type, const char *help) {
    buffer_append_format(out, "# HELP topos_%s %s.\n# TYPE topos_%s %s\n", name, help, name, type);
}

static void write_single(Buffer *out, const char *name, const char *type, const char *help,
                         double value) {
    declare(out, name, type, help);
    buffer_append_format(out, "topos_%s %.15g\n", name, value);
}

static char *route_labels(size_t index) {
    return index < route_count
               ? text_format("method=\"%s\",route=\"%s\"", routes[index].method, routes[index].path)
               : text_copy("method=\"other\",route=\"other\"");
}

static void write_statuses(Buffer *out, const Metrics *metrics) {
    declare(out, "http_requests_total", "counter", "Requests answered");
    for (size_t i = 0; i <= route_count; i++) {
        AUTO_FREE char *labels = route_labels(i);
        for (size_t code = 0; code < COUNT_OF(statuses); code++) {
            int64_t count = metrics->routes[i].by_status[code];
            if (count)
                buffer_append_format(out, "topos_http_requests_total{%s,code=\"%u\"} %" PRId64 "\n",
                                     labels, statuses[code], count);
        }
    }
}

#define DURATION "http_request_duration_seconds"

static void write_durations(Buffer *out, const Metrics *metrics) {
    declare(out, DURATION, "histogram", "From a request's headers until its reply is ready");
    for (size_t i = 0; i <= route_count; i++) {
        const RouteCounts *counts = &metrics->routes[i];
        if (!counts->nanoseconds)
            continue;
        AUTO_FREE char *labels = route_labels(i);
        int64_t total = 0;
        for (size_t bucket = 0; bucket < COUNT_OF(bucket_ends); bucket++) {
            AUTO_FREE char *end = text_format("%g", bucket_ends[bucket]);
            total += counts->by_bucket[bucket];
            buffer_append_format(out, "topos_" DURATION "_bucket{%s,le=\"%s\"} %" PRId64 "\n",
                                 labels, isinf(bucket_ends[bucket]) ? "+Inf" : end, total);
        }
        buffer_append_format(out, "topos_" DURATION "_sum{%s} %.9f\n", labels,
                             (double)counts->nanoseconds * 1e-9);
        buffer_append_format(out, "topos_" DURATION "_count{%s} %" PRId64 "\n", labels, total);
    }
}

static void write_server(Buffer *out, const Site *site) {
    write_single(out, "start_time_seconds", "gauge", "When the daemon started, since 1970",
                 (double)site->metrics->started / TIME_SECOND);
    write_single(out, "http_connections", "gauge", "Open connections",
                 (double)connections_count(site->connections).open);
    write_single(out, "http_body_memory_bytes", "gauge", "Memory held for requests in flight",
                 (double)admission_held(site->admission, RESOURCE_MEMORY));
    write_single(out, "http_body_spool_bytes", "gauge", "Disk held for requests in flight",
                 (double)admission_held(site->admission, RESOURCE_SPOOL));
    write_statuses(out, site->metrics);
    write_durations(out, site->metrics);
}

static void write_stages(Buffer *out, const char *work, const Timings *timings) {
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        buffer_append_format(out, "topos_stage_seconds_total{work=\"%s\",stage=\"%s\"} %.9f\n",
                             work, stage_name(stage), timings->seconds[stage]);
}

static void write_service(Buffer *out, Service *service) {
    ServiceCounts counts;
    service_count(service, &counts);
    const struct {
        const char *name, *type, *help;
        int64_t value;
    } singles[] = {
        {"predictions_total", "counter", "Frames asked about", counts.predictions},
        {"unrecognised_total", "counter", "Frames that were given no place", counts.unrecognised},
        {"frames_received_total", "counter", "Frames sent to be learned", counts.frames_received},
        {"versions_total", "counter", "Versions made", counts.versions},
        {"storage_faults_total", "counter", "Failures of the disk", counts.storage_faults},
        {"cache_bytes", "gauge", "Cached distances", counts.cache_bytes},
        {"event_listeners", "gauge", "Open streams of events", counts.listeners},
    };
    for (size_t i = 0; i < COUNT_OF(singles); i++)
        write_single(out, singles[i].name, singles[i].type, singles[i].help,
                     (double)singles[i].value);
    declare(out, "batches_total", "counter", "Batches, by the state that they reached");
    for (BatchState state = 0; state < STATE_COUNT; state++)
        buffer_append_format(out, "topos_batches_total{state=\"%s\"} %" PRId64 "\n",
                             batch_states[state], counts.batches[state]);
    declare(out, "stage_seconds_total", "counter", "Time spent in each stage of the work");
    write_stages(out, "predict", &counts.predicting);
    write_stages(out, "teach", &counts.teaching);
}

static const struct {
    const char *name, *help;
    size_t offset; /* of an int64_t in Summary */
} environment_gauges[] = {
    {"version", "The version in use", offsetof(Summary, version)},
    {"support_vectors", "Vectors that a frame is compared with",
     offsetof(Summary, support_vectors)},
    {"max_vectors", "The cap on vectors", offsetof(Summary, learning.max_vectors)},
    {"frames_taught", "Frames of all batches in effect", offsetof(Summary, frames_taught)},
    {"model_bytes", "The model's size in memory", offsetof(Summary, model_bytes)},
    {"queued_batches", "Operations that wait", offsetof(Summary, queued)},
    {"pending_frames", "Streamed frames that are in no batch", offsetof(Summary, pending_frames)},
    {"robots_online", "Robots heard from lately", offsetof(Summary, robots_online)},
};

static void write_environments(Buffer *out, Request *request) {
    const char **names;
    size_t count, loaded = 0;
    environment_names(request->site->service, &request->arena, &names, &count);
    Summary *summaries = ARENA_NEW(&request->arena, Summary, count);
    declare(out, "environment_up", "gauge", "Whether the environment's store could be loaded");
    for (size_t i = 0; i < count; i++) {
        if (!access_sees(&request->caller, names[i]))
            continue;
        Error ignored;
        AUTO(Environment) *environment = NULL;
        bool up = !environment_find(request->site->service, names[i], &environment, &ignored);
        if (up)
            environment_summarise(environment, &request->arena, &summaries[loaded++]);
        buffer_append_format(out, "topos_environment_up{environment=\"%s\"} %d\n", names[i], up);
    }
    for (size_t gauge = 0; gauge < COUNT_OF(environment_gauges); gauge++) {
        const char *name = environment_gauges[gauge].name;
        declare(out, name, "gauge", environment_gauges[gauge].help);
        for (size_t i = 0; i < loaded; i++)
            buffer_append_format(
                out, "topos_%s{environment=\"%s\"} %" PRId64 "\n", name, summaries[i].name,
                *(int64_t *)((char *)&summaries[i] + environment_gauges[gauge].offset));
    }
}

Status get_metrics(Request *request, Error *error) {
    (void)error;
    Reply *reply = &request->reply;
    write_server(&reply->body, request->site);
    write_service(&reply->body, request->site->service);
    write_environments(&reply->body, request);
    reply->status = 200;
    reply->type = "text/plain; version=0.0.4; charset=utf-8";
    return STATUS_OK;
}
