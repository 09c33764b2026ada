/* The server's rows of the configuration file. */
#include "http/server.h"

#define ROW(field, kind, ...) \
    { #field, kind, offsetof(ServerConfig, field), __VA_ARGS__ }

const Setting server_settings[] = {
    ROW(tls_certificate, SETTING_TEXT, "",
        .help = "a PEM file of the certificate chain, to serve HTTPS"),
    ROW(tls_key, SETTING_TEXT, "", .help = "a PEM file of its private key"),
    ROW(cors_origins, SETTING_TEXT, "", .help = "origins of web pages that may call the API"),
    ROW(max_connections, SETTING_INTEGER, "1024", "open connections, each with a thread",
        .least = 8, .most = 65536),
    ROW(timeout_seconds, SETTING_INTEGER, "30",
        "for a request's headers, and for each 32 KB of a body", .least = 1, .most = 86400),
    ROW(max_body_mb, SETTING_INTEGER, "64", "a JSON batch or a single picture", .least = 1,
        .most = 2047),
    ROW(max_form_mb, SETTING_INTEGER, "1024", "a multipart batch", .least = 1, .most = 1 << 20),
    ROW(max_memory_mb, SETTING_INTEGER, "1024", "all bodies in flight, with their parsed JSON",
        .least = 8, .most = 1 << 20),
    ROW(max_spool_mb, SETTING_INTEGER, "8192", "all large bodies in flight, which wait on disk",
        .least = 1, .most = 1 << 24),
    {0},
};
