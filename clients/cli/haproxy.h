/* Routing an environment to a daemon in an HAProxy that runs etc/haproxy.cfg. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *socket; /* HAProxy's admin socket */
    const char *map;    /* the file, named as in HAProxy's configuration */
    const char *environment;
    const char *backend;
} Route;

/* Fails if haproxy_route() could not work. Changes nothing. */
Status haproxy_check(const Route *route, Error *error);

/* Sets the route in the map file, so that it outlasts a reload, and then in the running proxy. */
Status haproxy_route(const Route *route, Error *error);
