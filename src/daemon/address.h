/* The socket that the daemon listens on. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <sys/socket.h>

typedef struct {
    struct sockaddr_storage storage;
    socklen_t size;
} Address;

/* Reads HOST:PORT, with an IPv6 address in brackets. */
Status address_parse(const char *text, Address *out, Error *error);

/* Can only this machine reach it? */
bool address_is_loopback(const Address *address);

/* HOST:PORT, for the caller to free. */
char *address_format(const Address *address);

/* Opens a listening socket, for the caller to close. */
Status address_listen(const Address *address, int *out, Error *error);

/* The address of a listening socket. Fails unless that is TCP. */
Status address_of_socket(int listener, Address *out, Error *error);
