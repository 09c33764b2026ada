/* Joins libmicrohttpd to request.h.
 *
 * The library takes a reply only when the headers have come or when the whole body has, and in the
 * first case it then closes the connection. So a request that is refused from its headers has its
 * body read and dropped if that is short, and otherwise is answered at once. */
#include "http/server.h"

#include "base/text.h"
#include "http/access.h"
#include "http/metrics.h"

#include <microhttpd.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CONNECTION_BUFFER = 64 << 10, /* also the limit on a request's headers */
    THREAD_STACK = 512 << 10,
    LEAST_SURPLUS = 64,
    SHORT_BODY = 256 << 10,
    LONG_BODY = 2 << 20, /* copying it would hold up predictions */
    MAX_PEM_FILE = 1 << 20,
    STOP_SECONDS = 5,
};

struct Server {
    Site site;
    struct MHD_Daemon *daemon;
    atomic_bool stopping;
    pthread_t starter;
    char complaint[256]; /* the library's first, while it starts */
};

typedef struct {
    Request request;
    Connection *connection;
    double began, last_pause;
    size_t progress;  /* bytes of the body since the deadline last moved */
    bool body_unread; /* it was answered from its headers */
} Exchange;

static enum MHD_Result take_value(void *request, enum MHD_ValueKind kind, const char *name,
                                  const char *value) {
    (kind == MHD_HEADER_KIND ? request_add_header : request_add_parameter)(request, name, value);
    return MHD_YES;
}

static ssize_t read_stream(void *context, uint64_t position, char *out, size_t room) {
    (void)position;
    Exchange *exchange = context;
    const Stream *stream = &exchange->request.reply.stream;
    AUTO_BUFFER piece = {0};
    connection_await_server(exchange->connection);
    while (!piece.size) {
        if (connection_has_hung_up(exchange->connection) || !stream->next(stream->state, &piece) ||
            access_has_lapsed(&exchange->request))
            return MHD_CONTENT_READER_END_OF_STREAM;
    }
    if (piece.size > room)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    connection_await_transfer(exchange->connection, piece.size);
    memcpy(out, piece.data, piece.size);
    return (ssize_t)piece.size;
}

static struct MHD_Response *create_response(Exchange *exchange) {
    Reply *reply = &exchange->request.reply;
    struct stat file = {0};
    if (reply->has_file && fstat(reply->file, &file))
        return NULL;
    connection_await_transfer(exchange->connection, reply->body.size + file.st_size);
    if (reply->stream.next)
        return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_PIECE_SIZE, read_stream,
                                                 exchange, NULL);
    if (!reply->has_file)
        return MHD_create_response_from_buffer(reply->body.size, reply->body.data,
                                               MHD_RESPMEM_PERSISTENT);
    struct MHD_Response *response = MHD_create_response_from_fd64(file.st_size, reply->file);
    reply->has_file = !response; /* the response closes it */
    return response;
}

static enum MHD_Result respond(Server *server, Exchange *exchange, struct MHD_Connection *link) {
    Request *request = &exchange->request;
    const Reply *reply = &request->reply;
    access_share_reply(request);
    metrics_count_request(server->site.metrics, request->route, reply->status,
                          clock_seconds() - exchange->began);
    struct MHD_Response *response = create_response(exchange);
    if (!response)
        return MHD_NO;
    if (reply->type)
        MHD_add_response_header(response, "Content-Type", reply->type);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    if (connection_is_surplus(exchange->connection) || server->stopping)
        MHD_add_response_header(response, "Connection", "close");
    for (size_t i = 0; i < reply->header_count; i++)
        MHD_add_response_header(response, reply->headers[i].name, reply->headers[i].value);
    enum MHD_Result result = MHD_queue_response(link, reply->status, response);
    MHD_destroy_response(response);
    return result;
}

static Status check_room(const Server *server, const Connection *connection, Error *error) {
    if (server->stopping)
        return error_set(error, STATUS_UNAVAILABLE, "the server is stopping; try again shortly");
    if (connection_is_surplus(connection))
        return error_set(error, STATUS_UNAVAILABLE,
                         "all of the server's %d connections (max_connections) are in use; try "
                         "again shortly",
                         (int)server->site.config->max_connections);
    return STATUS_OK;
}

static enum MHD_Result on_headers(Server *server, Exchange *exchange, struct MHD_Connection *link) {
    Request *request = &exchange->request;
    exchange->began = clock_seconds();
    exchange->connection =
        MHD_get_connection_info(link, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    connection_await_transfer(exchange->connection, 0);
    MHD_get_connection_values(link, MHD_HEADER_KIND | MHD_GET_ARGUMENT_KIND, take_value, request);

    Error error;
    if (check_room(server, exchange->connection, &error))
        request_refuse(request, &error);
    request_begin(request);
    if (request->reply.status) /* what is left of it is worth no more than an idle connection */
        connection_await_request(exchange->connection);
    exchange->body_unread =
        request->reply.status && (request_length(request) > SHORT_BODY || request->headers.expect);
    return exchange->body_unread ? respond(server, exchange, link) : MHD_YES;
}

static void on_data(Exchange *exchange, const char *data, size_t size) {
    request_receive(&exchange->request, data, size);
    if (exchange->request.body.size > LONG_BODY)
        pool_give_way(exchange->request.site->pool, &exchange->last_pause);
    exchange->progress += size;
    if (exchange->progress >= TRANSFER_STEP && !exchange->request.reply.status) {
        exchange->progress = 0;
        connection_await_transfer(exchange->connection, 0);
    }
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *link, const char *path,
                                  const char *method, const char *version, const char *data,
                                  size_t *size, void **state) {
    (void)version;
    Server *server = context;
    Exchange *exchange = *state;
    if (!exchange) {
        *state = exchange = NEW(Exchange, 1);
        exchange->request.site = &server->site;
        exchange->request.method = method;
        exchange->request.path = path;
        return on_headers(server, exchange, link);
    }
    if (*size) {
        on_data(exchange, data, *size);
        *size = 0;
        return MHD_YES;
    }
    connection_await_server(exchange->connection);
    request_finish(&exchange->request);
    return respond(server, exchange, link);
}

static void on_completed(void *context, struct MHD_Connection *link, void **state,
                         enum MHD_RequestTerminationCode how) {
    (void)context, (void)link;
    AUTO_FREE Exchange *exchange = TAKE(*state);
    if (!exchange)
        return;
    request_clear(&exchange->request);
    if (exchange->body_unread && how == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        connection_drain(exchange->connection);
    connection_await_request(exchange->connection);
}

static void on_connection(void *context, struct MHD_Connection *link, void **state,
                          enum MHD_ConnectionNotificationCode event) {
    Server *server = context;
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
        connection_remove(*state);
        return;
    }
    int socket = MHD_get_connection_info(link, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    /* A peer that vanishes, or stops reading, is let go in the middle of a long reply too. */
    int milliseconds = (int)server->site.config->timeout_seconds * 1000;
    setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &milliseconds, sizeof milliseconds);
    *state = connections_add(server->site.connections, socket);
}

static size_t leave_escaped(void *context, struct MHD_Connection *link, char *text) {
    (void)context, (void)link;
    return strlen(text);
}

/* Once it serves, the library speaks only of what clients do wrong, which would flood the log. */
__attribute__((format(printf, 2, 0))) static void on_complaint(void *context, const char *format,
                                                               va_list arguments) {
    Server *server = context;
    if (!pthread_equal(pthread_self(), server->starter) || *server->complaint)
        return;
    vsnprintf(server->complaint, sizeof server->complaint, format, arguments);
    server->complaint[strcspn(server->complaint, "\n")] = '\0';
}

static Status read_pem(const char *path, Buffer *out, Error *error) {
    TRY(buffer_append_file(out, path, MAX_PEM_FILE, error));
    buffer_append(out, "", 1);
    return STATUS_OK;
}

/* A `listener` of -1 starts the library with no socket. */
static Status start_library(Server *server, int listener, Error *error) {
    const ServerConfig *config = server->site.config;
    bool secure = *config->tls_certificate;
    if (secure != (*config->tls_key != '\0'))
        return error_set(error, STATUS_INVALID,
                         "give both tls_certificate and tls_key, or neither");
    AUTO_BUFFER certificate = {0};
    AUTO_BUFFER key = {0};
    if (secure) {
        TRY(read_pem(config->tls_certificate, &certificate, error));
        TRY(read_pem(config->tls_key, &key, error));
    }
    /* So many are accepted past the limit, to be told of it. */
    int64_t surplus = MAX(config->max_connections, LEAST_SURPLUS);
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_CONNECTION_LIMIT, config->max_connections + surplus, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BUFFER, NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, THREAD_STACK, NULL},
        {secure ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, certificate.data},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, key.data},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END, 0, NULL},
    };
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
                     MHD_USE_ERROR_LOG | (secure ? MHD_USE_TLS : 0) |
                     (listener < 0 ? MHD_USE_NO_LISTEN_SOCKET : 0);
    server->starter = pthread_self();
    server->daemon = MHD_start_daemon(
        flags, 0, NULL, NULL, on_request, server, MHD_OPTION_EXTERNAL_LOGGER, on_complaint, server,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, server, MHD_OPTION_NOTIFY_CONNECTION,
        on_connection, server, MHD_OPTION_UNESCAPE_CALLBACK, leave_escaped, server,
        MHD_OPTION_ARRAY, options, listener < 0 ? MHD_OPTION_END : MHD_OPTION_LISTEN_SOCKET,
        listener, MHD_OPTION_END);
    if (server->daemon)
        return STATUS_OK;
    if (secure)
        return error_set(error, STATUS_INVALID,
                         "cannot serve with %s and %s, which must be a certificate and its "
                         "unencrypted key, in PEM: %s",
                         config->tls_certificate, config->tls_key, server->complaint);
    return error_set(error, STATUS_INTERNAL, "cannot serve: %s", server->complaint);
}

Status server_check_config(const ServerConfig *config, Error *error) {
    TRY(access_check_origins(config->cors_origins, error));
    Server trial = {.site.config = config};
    TRY(start_library(&trial, -1, error));
    MHD_stop_daemon(trial.daemon);
    return STATUS_OK;
}

Status server_start(const ServerConfig *config, const ServiceConfig *limits, int listener,
                    Service *service, Tokens *tokens, Server **out, Error *error) {
    json_object_seed(0); /* before there are threads to race for it */
    AUTO(Server) *server = NEW(Server, 1);
    server->site = (Site){
        .config = config,
        .limits = limits,
        .service = service,
        .pool = service_pool(service),
        .tokens = tokens,
        .admission = admission_create(config->max_connections, (size_t)config->max_memory_mb << 20,
                                      (size_t)config->max_spool_mb << 20),
        .connections = connections_create(config->max_connections, (double)config->timeout_seconds),
        .metrics = metrics_create(),
    };
    TRY(start_library(server, listener, error));
    *out = TAKE(server);
    return STATUS_OK;
}

void server_tick(Server *server) {
    connections_sweep(server->site.connections);
}

void server_stop(Server *server) {
    server->stopping = true;
    service_interrupt(server->site.service);
    if (server->daemon) {
        /* This leaves the listener open, so that systemd can keep it for the next daemon. */
        MHD_quiesce_daemon(server->daemon);
        double deadline = clock_seconds() + STOP_SECONDS;
        while (connections_count(server->site.connections).busy && clock_seconds() < deadline)
            usleep(2000);
        MHD_stop_daemon(server->daemon);
    }
    metrics_free(server->site.metrics);
    connections_free(server->site.connections);
    admission_free(server->site.admission);
    free(server);
}
