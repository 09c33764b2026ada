#include "client.h"

#include "base/clock.h"
#include "base/text.h"

#include <curl/curl.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "output.h"

enum {
    PAGE_ITEMS = 1000,
    CONNECT_SECONDS = 10,
    LONGEST_PAUSE_SECONDS = 5,
};

struct Client {
    Server server;
    CURL *curl;
    char *url;    /* with its scheme, and no slash at the end */
    bool reached; /* it has answered before, so silence is an outage and not a wrong address */
    char failure[CURL_ERROR_SIZE];
};

/* One try of a call. */
typedef struct {
    CURL *curl;
    FILE *download;
    Buffer reply;
    bool downloading;
    int write_errno;
} Attempt;

typedef struct curl_slist Headers;
DEFINE_AUTO(Headers, curl_slist_free_all);
DEFINE_AUTO(CURLU, curl_url_cleanup);

static char *url_part(const char *url, CURLUPart part) {
    AUTO(CURLU) *parsed = curl_url();
    char *text = NULL;
    if (!curl_url_set(parsed, CURLUPART_URL, url, 0))
        curl_url_get(parsed, part, &text, CURLU_DEFAULT_PORT);
    char *copy = text_copy(text);
    curl_free(text);
    return copy;
}

Status client_create(Server server, Client **out, Error *error) {
    AUTO(Client) *client = NEW(Client, 1);
    client->server = server;
    client->url = text_format("%s%s", strstr(server.url, "://") ? "" : "http://", server.url);
    for (size_t end = strlen(client->url); end && client->url[end - 1] == '/';)
        client->url[--end] = 0;
    AUTO_FREE char *scheme = url_part(client->url, CURLUPART_SCHEME);
    if (!text_equal(scheme, "http") && !text_equal(scheme, "https"))
        return error_set(error, STATUS_INVALID,
                         "\"%s\" is not a server's URL, such as http://127.0.0.1:7450", server.url);
    for (const char *at = server.token; at && *at; at++)
        if (*at <= ' ' || *at > '~')
            return error_set(error, STATUS_INVALID,
                             "the token has a space or another character that no token has");
    client->curl = curl_easy_init();
    if (!client->curl)
        return error_set(error, STATUS_INTERNAL, "libcurl did not start");
    *out = TAKE(client);
    return STATUS_OK;
}

void client_free(Client *client) {
    curl_easy_cleanup(client->curl);
    free(client->url);
    free(client);
}

char *client_address(const Client *client) {
    AUTO_FREE char *host = url_part(client->url, CURLUPART_HOST);
    AUTO_FREE char *port = url_part(client->url, CURLUPART_PORT);
    return text_format("%s:%s", host, port);
}

void client_sleep(double seconds) {
    nanosleep(&(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}, NULL);
}

static void append_escaped(Buffer *url, const char *text) {
    char *escaped = curl_easy_escape(NULL, text, 0);
    buffer_append_format(url, "%s", escaped);
    curl_free(escaped);
}

static char *make_url(const Client *client, const Call *call) {
    Buffer url = {0};
    buffer_append_format(&url, "%s", client->url);
    for (const char *at = call->route; *at; at++)
        if (*at == '{') {
            append_escaped(&url, call->segments[at[1] - '0']);
            at += 2;
        } else {
            buffer_append(&url, at, 1);
        }
    const char *separator = "?", *key;
    json_t *value;
    json_object_foreach(call->query, key, value) {
        AUTO_FREE char *literal = json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY);
        buffer_append_format(&url, "%s%s=", separator, key);
        append_escaped(&url, literal ? literal : json_string_value(value));
        separator = "&";
    }
    buffer_append(&url, "", 1);
    return (char *)url.data;
}

static Headers *add_header(Headers *headers, const char *name, const char *value) {
    AUTO_FREE char *line = value ? text_format("%s%s", name, value) : NULL;
    return line ? curl_slist_append(headers, line) : headers;
}

static Headers *make_headers(const Client *client, const Call *call) {
    /* The key is random: teaching the same frames again, say after a rollback, is a new batch. */
    uint64_t random[2];
    arc4random_buf(random, sizeof random);
    AUTO_FREE char *key = text_format("%016" PRIx64 "%016" PRIx64, random[0], random[1]);
    Headers *headers = add_header(NULL, "Idempotency-Key: ", call->keyed ? key : NULL);
    headers = add_header(headers, "Authorization: Bearer ", client->server.token);
    return add_header(
        headers, "Content-Type: ", call->upload ? "application/octet-stream" : call->content_type);
}

static size_t receive(char *data, size_t size, size_t count, void *context) {
    Attempt *attempt = context;
    long code = 0;
    curl_easy_getinfo(attempt->curl, CURLINFO_RESPONSE_CODE, &code);
    attempt->downloading = attempt->download && code == 200;
    if (!attempt->downloading)
        buffer_append(&attempt->reply, data, size * count);
    else if (fwrite(data, size, count, attempt->download) != count)
        attempt->write_errno = errno;
    return attempt->write_errno ? 0 : size * count;
}

static void set_body(CURL *curl, const Call *call) {
    struct stat file;
    if (call->upload) {
        bool sized = !fstat(fileno(call->upload), &file) && S_ISREG(file.st_mode);
        curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
        curl_easy_setopt(curl, CURLOPT_READDATA, call->upload);
        curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, (curl_off_t)(sized ? file.st_size : -1));
    } else if (call->body.size || !strcmp(call->method, "POST")) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)call->body.size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, call->body.size ? (char *)call->body.data : "");
    }
    curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE, 1L << 19);
}

static bool is_harmless(const Call *call) {
    return call->harmless || call->keyed || !strcmp(call->method, "GET") ||
           !strcmp(call->method, "PUT");
}

static void set_options(Client *client, const Call *call, const char *url, Headers *headers) {
    CURL *curl = client->curl;
    curl_easy_reset(curl); /* which keeps the connection */
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L); /* a place may be named ".." */
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, call->method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "toposctl/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, client->failure);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    /* libcurl sends any request again if a connection that it reused closes without a reply. */
    curl_easy_setopt(curl, CURLOPT_FRESH_CONNECT, (long)!is_harmless(call));
    if (client->server.cacert)
        curl_easy_setopt(curl, CURLOPT_CAINFO, client->server.cacert);
    /* A proxy's loopback is not ours. */
    AUTO_FREE char *host = url_part(client->url, CURLUPART_HOST);
    if (text_equal(host, "localhost") || text_equal(host, "127.0.0.1") || text_equal(host, "[::1]"))
        curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    set_body(curl, call);
}

static Status status_of(long code) {
    static const struct {
        long code;
        Status status;
    } statuses[] = {
        {400, STATUS_INVALID},     {401, STATUS_UNAUTHORIZED},  {403, STATUS_FORBIDDEN},
        {404, STATUS_NOT_FOUND},   {409, STATUS_CONFLICT},      {413, STATUS_TOO_LARGE},
        {415, STATUS_UNSUPPORTED}, {422, STATUS_UNPROCESSABLE}, {429, STATUS_UNAVAILABLE},
        {502, STATUS_UNAVAILABLE}, {503, STATUS_UNAVAILABLE},   {504, STATUS_UNAVAILABLE},
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (statuses[i].code == code)
            return statuses[i].status;
    return STATUS_INTERNAL;
}

static Status read_reply(const Client *client, const Attempt *attempt, long code, json_t **reply,
                         Error *error) {
    const Buffer *text = &attempt->reply;
    AUTO(json_t) *json =
        text->size ? json_loadb((const char *)text->data, text->size, 0, NULL) : json_object();
    if (code / 100 == 2 && json_is_object(json)) {
        if (reply)
            *reply = TAKE(json);
        return STATUS_OK;
    }
    const char *detail = json_string_value(json_object_get(json, "detail"));
    if (code == 401 && !client->server.token)
        return error_set(error, STATUS_UNAUTHORIZED, "%s needs a token; put one in TOPOS_TOKEN",
                         client->url);
    if (detail)
        return error_set(error, status_of(code), "%s", detail);
    return error_set(error, status_of(code), "%s answered with status %ld, and not as Topos does",
                     client->url, code);
}

static Status explain_failure(const Client *client, const Attempt *attempt, CURLcode result,
                              Error *error) {
    const char *cause = *client->failure ? client->failure : curl_easy_strerror(result);
    if (attempt->write_errno)
        return error_set(error, STATUS_NO_SPACE, "cannot write: %s",
                         strerror(attempt->write_errno));
    if (result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE)
        return error_set(error, STATUS_FORBIDDEN,
                         "cannot trust %s (%s); --cacert names a certificate to trust", client->url,
                         cause);
    return error_set(error, STATUS_UNAVAILABLE, "no answer from %s (%s)%s", client->url, cause,
                     client->reached ? ""
                                     : "; is toposd running there? --url or TOPOS_URL says where");
}

/* Sets `*again` if the call may be tried again. */
static Status try_once(Client *client, const Call *call, json_t **reply, bool *again,
                       Error *error) {
    Attempt attempt = {.curl = client->curl, .download = call->download};
    curl_easy_setopt(client->curl, CURLOPT_WRITEDATA, &attempt);
    CURLcode result = curl_easy_perform(client->curl);
    long code = 0;
    curl_easy_getinfo(client->curl, CURLINFO_RESPONSE_CODE, &code);
    client->reached |= code != 0;
    /* A refusal may arrive while the body is still being sent, which then fails. */
    bool answered = !result || (code >= 400 && attempt.reply.size);
    Status status = answered ? read_reply(client, &attempt, code, reply, error)
                             : explain_failure(client, &attempt, result, error);
    buffer_clear(&attempt.reply);

    bool not_done = code == 429 || code == 503 || result == CURLE_COULDNT_CONNECT;
    bool connected = result != CURLE_COULDNT_CONNECT && result != CURLE_COULDNT_RESOLVE_HOST &&
                     result != CURLE_SSL_CONNECT_ERROR;
    *again = status == STATUS_UNAVAILABLE && (is_harmless(call) || not_done) &&
             !attempt.downloading && (client->reached || (connected && call->keyed)) &&
             (!call->upload || !fseek(call->upload, 0, SEEK_SET));
    return status;
}

Status client_call(Client *client, Call call, json_t **reply, Error *error) {
    AUTO_FREE char *json = call.json ? json_dumps(call.json, JSON_COMPACT) : NULL;
    if (json) {
        call.body = (Bytes){(const uint8_t *)json, strlen(json)};
        call.content_type = "application/json";
    }
    AUTO_FREE char *url = make_url(client, &call);
    AUTO(Headers) *headers = make_headers(client, &call);
    set_options(client, &call, url, headers);

    double deadline = 0, backoff = 0.25;
    for (;;) {
        bool again;
        Status status = try_once(client, &call, reply, &again, error);
        if (!again)
            return status;
        curl_off_t asked = 0;
        curl_easy_getinfo(client->curl, CURLINFO_RETRY_AFTER, &asked);
        double pause = asked > 0 ? (double)asked : backoff;
        bool first = deadline == 0;
        if (first)
            deadline = clock_seconds() + client->server.patience;
        if (clock_seconds() + pause > deadline)
            return status;
        if (first)
            output_note("%s; retrying for up to %g s", error->message, client->server.patience);
        client_sleep(pause);
        backoff = fmin(2 * backoff, LONGEST_PAUSE_SECONDS);
    }
}

Status client_list(Client *client, Call call, size_t most, json_t **reply, Error *error) {
    AUTO(json_t) *items = json_array();
    AUTO(json_t) *query = call.query ? json_copy(call.query) : json_object();
    call.query = query;
    while (json_array_size(items) < most) {
        size_t wanted = most - json_array_size(items);
        json_object_set_new(query, "limit",
                            json_integer(wanted < PAGE_ITEMS ? wanted : PAGE_ITEMS));
        AUTO(json_t) *page = NULL;
        TRY(client_call(client, call, &page, error));
        json_array_extend(items, json_object_get(page, "items"));
        if (!json_is_string(json_object_get(page, "next")))
            break;
        json_object_set(query, "after", json_object_get(page, "next"));
    }
    *reply = json_pack("{s:O}", "items", items);
    return STATUS_OK;
}
