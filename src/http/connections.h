/* The open connections, and the time by which each must make progress. libmicrohttpd's own
 * timeout counts only silence, so a client that trickles would keep its thread for ever.
 * Thread-safe. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Connections Connections;
typedef struct Connection Connection;

/* `timeout` is in seconds. */
Connections *connections_create(size_t limit, double timeout);
void connections_free(Connections *connections);

/* At the limit, hangs up on the connection that has waited longest for a request. If all are at
 * work, the new one is surplus: it is there only to be told so. */
Connection *connections_add(Connections *connections, int socket);

/* Must come before the socket is closed. */
void connection_remove(Connection *connection);

bool connection_is_surplus(const Connection *connection);

/* It has one timeout in which to send a request's headers. */
void connection_await_request(Connection *connection);

/* It has one timeout, and another for each TRANSFER_STEP of `bytes`. */
enum {
    TRANSFER_STEP = 32 << 10
};
void connection_await_transfer(Connection *connection, size_t bytes);

/* The server is at work for it, however long that takes. */
void connection_await_server(Connection *connection);

/* Discards what the client still sends, until it hangs up or its time is over. Closing at once
 * would reset the connection, and lose the refusal that the client has yet to read. */
void connection_drain(Connection *connection);

bool connection_has_hung_up(const Connection *connection);

/* Hangs up on those whose time is over. */
void connections_sweep(Connections *connections);

typedef struct {
    size_t open, busy;
} ConnectionCounts;
ConnectionCounts connections_count(Connections *connections);
