/* The one way to fail: a status, and a message that a user can act on. */
#pragma once

typedef enum {
    STATUS_OK,
    STATUS_INVALID,       /* the input is malformed */
    STATUS_UNAUTHORIZED,  /* no token, or an unknown one */
    STATUS_FORBIDDEN,     /* the caller may not do this */
    STATUS_NOT_FOUND,     /* the thing named does not exist */
    STATUS_CONFLICT,      /* it cannot be done in the present state */
    STATUS_TOO_LARGE,     /* the input is past a stated limit */
    STATUS_UNSUPPORTED,   /* the input is in a format that is not read */
    STATUS_UNPROCESSABLE, /* the input is well formed, but makes no sense */
    STATUS_BUSY,          /* this caller has its share in flight; retry later */
    STATUS_UNAVAILABLE,   /* overloaded, frozen, stopping or out of memory; retry later */
    STATUS_NO_SPACE,      /* the disk is full */
    STATUS_INTERNAL,      /* anything else, such as a failing disk or a damaged store */
} Status;

typedef struct {
    Status status;
    char message[512]; /* valid UTF-8, in lower case, with no full stop at the end */
} Error;

void error_format(Error *error, Status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fills `error` and gives `status`. A macro, so that analysers can see that it is a failure. */
#define error_set(error, status, ...) (error_format(error, status, __VA_ARGS__), (status))

/* Puts "context: " before the message, and returns the error's status. */
Status error_prefix(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Returns from the calling function if `call` fails. AUTO variables are released on the way. */
#define TRY(call)              \
    do {                       \
        Status tried = (call); \
        if (tried)             \
            return tried;      \
    } while (0)
