/* Access tokens. Only their hashes are stored, and those are held in memory too, so that knowing
 * a caller reads no file. Thread-safe. Results belong to the arena given. */
#pragma once

#include "base/arena.h"
#include "base/clock.h"
#include "base/memory.h"

#include <stdbool.h>

/* Each includes those before it. */
typedef enum {
    ROLE_NONE,
    ROLE_READ,
    ROLE_PREDICT,
    ROLE_TEACH,
    ROLE_ADMIN,
} Role;

/* The API's words, ending with NULL. */
extern const char *const role_names[];

typedef struct {
    int64_t id;
    Role role;
    const char *name, *robot; /* optional */
    const char *environments; /* names, separated by spaces; NULL means all */
    Time created;
} Token;

typedef struct Tokens Tokens;

/* Opens the data folder's tokens, whether or not a daemon is using them. */
Status tokens_open(const char *folder, Tokens **out, Error *error);
void tokens_close(Tokens *tokens);
DEFINE_AUTO(Tokens, tokens_close);

/* Takes in what another process has changed. After a failure, the tokens are as they were. */
Status tokens_refresh(Tokens *tokens, Error *error);

/* Has a token ever been made? */
bool tokens_required(const Tokens *tokens);

/* The time that it takes tells nothing of how near a wrong secret came. */
bool tokens_verify(Tokens *tokens, const char *secret, Arena *arena, Token *out);

/* Fills in the token's id and time. `*secret` cannot be had again. */
Status tokens_create(Tokens *tokens, Token *token, Arena *arena, const char **secret, Error *error);
Status tokens_revoke(Tokens *tokens, int64_t id, Error *error);

/* In order of id. */
void tokens_list(Tokens *tokens, Arena *arena, Token **out, size_t *count);
