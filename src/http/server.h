/* The HTTP server. Each connection has a thread, on which its requests are handled. */
#pragma once

#include "base/bytes.h"
#include "base/memory.h"
#include "service/service.h"
#include "store/tokens.h"

typedef struct {
    char tls_certificate[SETTING_TEXT_SIZE], tls_key[SETTING_TEXT_SIZE];
    char cors_origins[SETTING_TEXT_SIZE];
    int64_t max_connections, timeout_seconds;
    int64_t max_body_mb, max_form_mb, max_memory_mb, max_spool_mb;
} ServerConfig;

/* One row for each field, for the configuration file. */
extern const Setting server_settings[];

/* Checks what no single row can: the origins, and that the certificate and its key load. */
Status server_check_config(const ServerConfig *config, Error *error);

typedef struct Server Server;

/* Serves on `listener`, a listening socket. It borrows all that it is given until it is stopped. */
Status server_start(const ServerConfig *config, const ServiceConfig *limits, int listener,
                    Service *service, Tokens *tokens, Server **out, Error *error);

/* Call it a few times a second: it hangs up on clients whose time is over. */
void server_tick(Server *server);

/* Interrupts the service, lets replies in progress finish for a few seconds, and frees it. */
void server_stop(Server *server);
DEFINE_AUTO(Server, server_stop);
