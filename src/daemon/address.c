#include "daemon/address.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

typedef struct addrinfo Candidates;
DEFINE_AUTO(Candidates, freeaddrinfo);

Status address_parse(const char *text, Address *out, Error *error) {
    const char *colon = strrchr(text, ':'), *port = colon ? colon + 1 : "";
    bool bracketed = *text == '[' && colon && colon[-1] == ']';
    if (!*port || port[strspn(port, "0123456789")] || strtol(port, NULL, 10) > UINT16_MAX ||
        colon == text || (!bracketed && colon != strchr(text, ':')))
        return error_set(error, STATUS_INVALID,
                         "listen must be an address and a port, such as 127.0.0.1:7450, "
                         "0.0.0.0:7450 or [::1]:7450, not \"%s\"",
                         text);
    AUTO_FREE char *host =
        text_format("%.*s", (int)(colon - text) - 2 * bracketed, text + bracketed);
    AUTO(Candidates) *found = NULL;
    int fault = getaddrinfo(host, port, &(Candidates){.ai_socktype = SOCK_STREAM}, &found);
    if (fault)
        return error_set(error, STATUS_INVALID, "cannot listen on %s: %s", host,
                         gai_strerror(fault));
    /* A name such as localhost has both kinds, and every client tries IPv4. */
    const Candidates *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next)
        chosen = chosen->ai_next;
    out->size = chosen->ai_addrlen;
    memcpy(&out->storage, chosen->ai_addr, chosen->ai_addrlen);
    return STATUS_OK;
}

bool address_is_loopback(const Address *address) {
    const struct sockaddr_in *four = (const void *)&address->storage;
    const struct sockaddr_in6 *six = (const void *)&address->storage;
    return address->storage.ss_family == AF_INET
               ? ntohl(four->sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET
               : IN6_IS_ADDR_LOOPBACK(&six->sin6_addr);
}

char *address_format(const Address *address) {
    char host[NI_MAXHOST] = "?", port[NI_MAXSERV] = "?";
    getnameinfo((const struct sockaddr *)&address->storage, address->size, host, sizeof host, port,
                sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    return text_format(address->storage.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
}

Status address_listen(const Address *address, int *out, Error *error) {
    /* SO_REUSEADDR allows a prompt restart; unlike SO_REUSEPORT, it lets no two daemons share. */
    int listener = socket(address->storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener >= 0 && !setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) &&
        !bind(listener, (const struct sockaddr *)&address->storage, address->size) &&
        !listen(listener, SOMAXCONN)) {
        *out = listener;
        return STATUS_OK;
    }
    int cause = errno;
    if (listener >= 0)
        close(listener);
    AUTO_FREE char *text = address_format(address);
    return error_set(error, STATUS_UNAVAILABLE, "cannot listen on %s: %s%s", text, strerror(cause),
                     cause == EADDRINUSE ? "; stop what uses it, or choose another with --listen"
                                         : "");
}

Status address_of_socket(int listener, Address *out, Error *error) {
    *out = (Address){.size = sizeof out->storage};
    if (getsockname(listener, (struct sockaddr *)&out->storage, &out->size) ||
        (out->storage.ss_family != AF_INET && out->storage.ss_family != AF_INET6))
        return error_set(error, STATUS_INVALID, "the socket to listen on must be TCP");
    return STATUS_OK;
}
