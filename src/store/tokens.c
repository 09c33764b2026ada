/* A token reads "topos_ID_RANDOM". The id, which is no secret, picks the one hash to compare with.
 * The random part has 256 bits, so a fast hash is enough: there is nothing to guess. */
#include "store/tokens.h"

#include "base/embed.h"
#include "base/ids.h"
#include "base/lock.h"
#include "base/text.h"
#include "store/database.h"
#include "store/folder.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdatomic.h>
#include <string.h>

#define PREFIX "topos_"
enum {
    RANDOM_BYTES = 32,
    HASH_BYTES = crypto_generichash_BYTES,
};

EMBED(tokens_format_1, "schema/migrations/tokens-1.sql");

const char *const role_names[] = {"none", "read", "predict", "teach", "admin", NULL};

typedef struct {
    Token token; /* first, for ids_compare() */
    uint8_t hash[HASH_BYTES];
} Entry;

typedef struct {
    Entry *entries; /* in order of id */
    size_t count;
    Arena texts;
} Table;

struct Tokens {
    pthread_mutex_t file_lock; /* for the next two, and taken first */
    Database *database;
    int64_t loaded;             /* SQLite's data_version when the table was read, or -1 */
    pthread_mutex_t table_lock; /* never held while the disk is awaited */
    Table table;
    atomic_bool required;
};

static void table_clear(Table *table) {
    free(table->entries);
    arena_clear(&table->texts);
}

static Token token_copy(Token token, Arena *arena) {
    token.name = arena_text(arena, token.name);
    token.robot = arena_text(arena, token.robot);
    token.environments = arena_text(arena, token.environments);
    return token;
}

static Role role_named(const char *name) {
    Role role = ROLE_ADMIN;
    while (role != ROLE_NONE && !text_equal(name, role_names[role]))
        role--;
    return role;
}

static Status load(Tokens *tokens, Error *error) {
    Table table = {0};
    AUTO_QUERY query = QUERY(tokens->database, "SELECT hash, id, role, name, robot, environments, "
                                               "created FROM token ORDER BY id");
    while (query_next(&query)) {
        tokens->required = true;
        if (query_blob(&query, 0).size != HASH_BYTES)
            continue;
        Entry *entry = APPEND(table.entries, table.count);
        memcpy(entry->hash, query_blob(&query, 0).data, HASH_BYTES);
        Token token = {query_int(&query, 1),  role_named(query_text(&query, 2)),
                       query_text(&query, 3), query_text(&query, 4),
                       query_text(&query, 5), query_int(&query, 6)};
        entry->token = token_copy(token, &table.texts);
    }
    if (query_finish(&query, error)) {
        table_clear(&table);
        return error->status;
    }

    LOCK(&tokens->table_lock);
    table_clear(&tokens->table);
    tokens->table = table;
    return STATUS_OK;
}

static Status load_if_changed(Tokens *tokens, Error *error) {
    int64_t version;
    TRY(SQL_GET(tokens->database, &version, error, "PRAGMA data_version"));
    if (version != tokens->loaded)
        TRY(load(tokens, error));
    tokens->loaded = version;
    return STATUS_OK;
}

/* data_version counts only other connections' changes. */
static Status load_own_change(Tokens *tokens, Error *error) {
    tokens->loaded = -1;
    return load_if_changed(tokens, error);
}

Status tokens_refresh(Tokens *tokens, Error *error) {
    LOCK(&tokens->file_lock);
    return load_if_changed(tokens, error);
}

Status tokens_open(const char *folder, Tokens **out, Error *error) {
    static const char *const migrations[] = {tokens_format_1, NULL};
    if (sodium_init() < 0)
        return error_set(error, STATUS_INTERNAL, "libsodium cannot start");
    TRY(folder_prepare(folder, error));
    AUTO(Tokens) *tokens = NEW(Tokens, 1);
    pthread_mutex_init(&tokens->file_lock, NULL);
    pthread_mutex_init(&tokens->table_lock, NULL);
    AUTO_FREE char *path = text_format("%s/" FOLDER_TOKENS, folder);
    TRY(database_open(path, migrations, true, &tokens->database, error));
    TRY(load_own_change(tokens, error));
    *out = TAKE(tokens);
    return STATUS_OK;
}

void tokens_close(Tokens *tokens) {
    if (tokens->database)
        database_close(tokens->database);
    table_clear(&tokens->table);
    pthread_mutex_destroy(&tokens->file_lock);
    pthread_mutex_destroy(&tokens->table_lock);
    free(tokens);
}

bool tokens_required(const Tokens *tokens) {
    return tokens->required;
}

static void hash_secret(const char *secret, uint8_t hash[HASH_BYTES]) {
    crypto_generichash(hash, HASH_BYTES, (const uint8_t *)secret, strlen(secret), NULL, 0);
}

bool tokens_verify(Tokens *tokens, const char *secret, Arena *arena, Token *out) {
    if (strncmp(secret, PREFIX, strlen(PREFIX)) != 0)
        return false;
    int64_t id = strtoll(secret + strlen(PREFIX), NULL, 10);
    uint8_t hash[HASH_BYTES];
    hash_secret(secret, hash);

    LOCK(&tokens->table_lock);
    const Table *table = &tokens->table;
    const Entry *entry =
        table->count ? bsearch(&id, table->entries, table->count, sizeof *entry, ids_compare)
                     : NULL;
    bool right = entry && !sodium_memcmp(hash, entry->hash, HASH_BYTES);
    if (right)
        *out = token_copy(entry->token, arena);
    return right;
}

static Status insert(Database *database, Token *token, Arena *arena, const char **secret,
                     Error *error) {
    TRY(SQL_GET(database, &token->id, error,
                "INSERT INTO token (name, role, environments, robot, created) "
                "VALUES (?, ?, ?, ?, ?) RETURNING id",
                sql_text(token->name), sql_text(role_names[token->role]),
                sql_text(token->environments), sql_text(token->robot), sql_int(token->created)));
    uint8_t random[RANDOM_BYTES], hash[HASH_BYTES];
    char digits[2 * RANDOM_BYTES + 1];
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(digits, sizeof digits, random, sizeof random);
    *secret = arena_adopt(arena, text_format(PREFIX "%" PRId64 "_%s", token->id, digits));
    hash_secret(*secret, hash);
    return SQL_RUN(database, error, "UPDATE token SET hash = ? WHERE id = ?",
                   sql_blob((Bytes){hash, sizeof hash}), sql_int(token->id));
}

Status tokens_create(Tokens *tokens, Token *token, Arena *arena, const char **secret,
                     Error *error) {
    LOCK(&tokens->file_lock);
    Database *database = tokens->database;
    token->created = time_now();
    TRY(database_begin(database, true, error));
    TRY(database_end(database, insert(database, token, arena, secret, error), error));
    return load_own_change(tokens, error);
}

Status tokens_revoke(Tokens *tokens, int64_t id, Error *error) {
    LOCK(&tokens->file_lock);
    int64_t found;
    TRY(SQL_GET(tokens->database, &found, error,
                "UPDATE token SET hash = NULL WHERE id = ? AND hash NOT NULL RETURNING id",
                sql_int(id)));
    if (!found)
        return error_set(error, STATUS_NOT_FOUND, "there is no token %" PRId64, id);
    return load_own_change(tokens, error);
}

void tokens_list(Tokens *tokens, Arena *arena, Token **out, size_t *count) {
    LOCK(&tokens->table_lock);
    *count = tokens->table.count;
    *out = ARENA_NEW(arena, Token, *count);
    for (size_t i = 0; i < *count; i++)
        (*out)[i] = token_copy(tokens->table.entries[i].token, arena);
}
