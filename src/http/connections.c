#include "http/connections.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/memory.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/queue.h>
#include <sys/socket.h>

/* A client that has just connected, or just been answered, is probably about to ask. */
#define IDLE_GRACE_SECONDS 1.0
#define SURPLUS_SECONDS 2.0

struct Connection {
    Connections *all;
    int socket;
    bool surplus;
    bool dropped; /* under the lock */
    atomic_bool idle;
    _Atomic double deadline;
    LIST_ENTRY(Connection) link;
};

struct Connections {
    pthread_mutex_t lock;
    size_t limit, count; /* not counting the surplus or the dropped */
    double timeout;
    LIST_HEAD(, Connection) list;
};

Connections *connections_create(size_t limit, double timeout) {
    Connections *connections = NEW(Connections, 1);
    *connections =
        (Connections){.lock = PTHREAD_MUTEX_INITIALIZER, .limit = limit, .timeout = timeout};
    return connections;
}

void connections_free(Connections *connections) {
    pthread_mutex_destroy(&connections->lock);
    free(connections);
}

static bool is_counted(const Connection *connection) {
    return !connection->surplus && !connection->dropped;
}

/* Its own thread then sees the end of the stream, and closes it. */
static void drop(Connection *connection) {
    shutdown(connection->socket, SHUT_RDWR);
    connection->all->count -= is_counted(connection);
    connection->dropped = true;
}

static void drop_longest_idle(Connections *connections) {
    double earliest = clock_seconds() + connections->timeout - IDLE_GRACE_SECONDS;
    Connection *longest = NULL, *connection;
    LIST_FOREACH(connection, &connections->list, link) {
        if (is_counted(connection) && connection->idle && connection->deadline < earliest) {
            earliest = connection->deadline;
            longest = connection;
        }
    }
    /* On a busy machine a request may have come, and its thread not yet have run. */
    if (longest && poll(&(struct pollfd){.fd = longest->socket, .events = POLLIN}, 1, 0) == 0)
        drop(longest);
}

Connection *connections_add(Connections *connections, int socket) {
    Connection *connection = NEW(Connection, 1);
    connection->all = connections;
    connection->socket = socket;
    LOCK(&connections->lock);
    if (connections->count >= connections->limit)
        drop_longest_idle(connections);
    connection->surplus = connections->count >= connections->limit;
    connections->count += is_counted(connection);
    connection_await_request(connection);
    LIST_INSERT_HEAD(&connections->list, connection, link);
    return connection;
}

void connection_remove(Connection *connection) {
    Connections *connections = connection->all;
    LOCK(&connections->lock);
    connections->count -= is_counted(connection);
    LIST_REMOVE(connection, link);
    free(connection);
}

bool connection_is_surplus(const Connection *connection) {
    return connection->surplus;
}

static void allow(Connection *connection, double timeouts, bool idle) {
    double seconds = connection->surplus ? SURPLUS_SECONDS : timeouts * connection->all->timeout;
    connection->deadline = clock_seconds() + seconds;
    connection->idle = idle;
}

void connection_await_request(Connection *connection) {
    allow(connection, 1, true);
}

void connection_await_transfer(Connection *connection, size_t bytes) {
    allow(connection, 1 + (double)bytes / TRANSFER_STEP, false);
}

void connection_await_server(Connection *connection) {
    allow(connection, INFINITY, false);
}

void connection_drain(Connection *connection) {
    connection_await_request(connection);
    char discarded[1 << 16];
    struct pollfd readable = {.fd = connection->socket, .events = POLLIN};
    while (poll(&readable, 1, -1) > 0 && clock_seconds() < connection->deadline) {
        ssize_t got = recv(connection->socket, discarded, sizeof discarded, MSG_DONTWAIT);
        if (got == 0 || (got < 0 && errno != EAGAIN))
            break;
    }
}

bool connection_has_hung_up(const Connection *connection) {
    return poll(&(struct pollfd){.fd = connection->socket, .events = POLLRDHUP}, 1, 0) > 0;
}

void connections_sweep(Connections *connections) {
    double now = clock_seconds();
    Connection *connection;
    LOCK(&connections->lock);
    LIST_FOREACH(connection, &connections->list, link) {
        if (!connection->dropped && connection->deadline < now)
            drop(connection);
    }
}

ConnectionCounts connections_count(Connections *connections) {
    ConnectionCounts counts = {0};
    Connection *connection;
    LOCK(&connections->lock);
    LIST_FOREACH(connection, &connections->list, link) {
        counts.open++;
        counts.busy += !connection->idle;
    }
    return counts;
}
