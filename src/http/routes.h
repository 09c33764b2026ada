/* The table of routes, and finding a request's row in it. */
#pragma once

#include "http/request.h"

/* Fills the request's reply, or fails. */
typedef Status Handler(Request *request, Error *error);

typedef enum {
    TAKES_JSON,   /* nothing, or an object with the row's fields */
    TAKES_FRAMES, /* a picture, a form or JSON, which the handler reads with frames.h */
    TAKES_FILE,
} Takes;

/* As a row's fields: the handler checks them against the tables of settings. */
#define ANY_SETTING "*"

struct Route {
    const char *method, *path;
    Role role;
    Handler *handle;
    const char *parameters, *fields; /* the names that it takes, separated by spaces */
    Takes takes;
    bool by_name; /* its environment need not exist */
};

extern const Route routes[];
extern const size_t route_count;

/* Sets the request's route, and its name, item and id from the path. */
Status route_find(Request *request, Error *error);

/* After route_find() has failed with `cause`: answers 405 if another method would have done, and
 * otherwise fails with that cause. */
Status route_refuse(Request *request, const Error *cause, Error *error);

/* Undoes percent-encoding. The caller frees the text. NULL if that is not UTF-8, or has a NUL. */
char *url_decode(const char *text, size_t length, Error *error);
