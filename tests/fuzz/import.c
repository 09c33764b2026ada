/* An export that is accepted must give an environment that can be read, asked, taught and undone,
 * and whose store stays sound. The input is the file without its checksum, which is made here. */
#include "fuzz.h"

#include "base/text.h"
#include "service/ask.h"
#include "service/correct.h"
#include "service/environment.h"
#include "service/history.h"
#include "service/teach.h"
#include "service/transfer.h"

#include <ftw.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

static const Page everything = {PAGE_START, 100};
static const Frame frame = {.vector = (const float[]){1, 2, 3}, .vector_length = 3};

static void read_all(Environment *environment, Arena *arena) {
    Error error;
    Batch *batches;
    Version *versions;
    Vector *vectors;
    size_t count;
    environment_summarise(environment, arena, &(Summary){0});
    vectors_list(environment, &MATCH_ALL, everything, arena, &vectors, &count);
    if (history_batches(environment, &(BatchFilter){.flagged = -1, .state = -1}, everything, arena,
                        &batches, &count, &error) ||
        history_versions(environment, everything, arena, &versions, &count, &error))
        abort();
    history_compare(environment, versions->number, -1, arena, &(Comparison){0}, &error);
    ask_place(environment, &(Question){frame, "r", TIME_NONE, true}, arena, &(Answer){0},
              &(Timings){0}, &error);
}

/* Any of these may be refused. */
static void change(Environment *environment, Arena *arena) {
    Error error;
    Batch batch, *flushed;
    size_t count;
    Teaching teaching = {&(LabelledFrame){frame, "attic", .time = TIME_NONE}, 1, .wait = true};
    teach_flush(environment, NULL, true, arena, &flushed, &count, &error);
    teach_batch(environment, &teaching, arena, &batch, &(Timings){0}, &error);
    correct_retract(environment, 2, NULL, TIME_NONE, false, arena, &batch, &error);
    correct_rollback(environment, 1, TIME_NONE, false, arena, &batch, &error);
}

static void require_sound(Service *service, Arena *arena) {
    Finding *findings;
    size_t count;
    service_check(service, arena, &findings, &count);
    if (count && findings->problem) {
        fprintf(stderr, "%s\n", findings->problem);
        abort();
    }
}

static void import(const char *folder, Bytes file) {
    ServiceConfig config;
    settings_reset(service_settings, &config);
    config.threads = 1;
    AUTO_ARENA arena = {0};
    AUTO(Service) *service = NULL;
    AUTO(Environment) *environment = NULL;
    Error error;
    if (service_open(folder, &config, &service, &error))
        abort();
    if (!transfer_import(service, "lab", file, false, &environment, &error)) {
        read_all(environment, &arena);
        change(environment, &arena);
    } else if (!text_is_utf8(error.message, strlen(error.message))) {
        abort();
    }
    require_sound(service, &arena);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *parent = getenv("TMPDIR");
    AUTO_FREE char *folder = text_format("%s/topos-XXXXXX", parent ? parent : P_tmpdir);
    if (sodium_init() < 0 || !mkdtemp(folder))
        abort();
    AUTO_BUFFER file = {0};
    buffer_append(&file, data, size);
    crypto_generichash(buffer_extend(&file, crypto_generichash_BYTES), crypto_generichash_BYTES,
                       data, size, NULL, 0);
    import(folder, buffer_bytes(&file));
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return 0;
}
