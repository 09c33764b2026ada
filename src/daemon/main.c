/* toposd: reads the command line, and does the one thing asked. */
#include "base/log.h"
#include "base/text.h"
#include "daemon/address.h"
#include "daemon/serve.h"

#include <string.h>
#include <sys/stat.h>

enum {
    EXIT_USAGE = 2,
    MAX_CONFIG_BYTES = 1 << 20,
};

typedef Status Action(const Configuration *configuration, Error *error);

static Status check_config(const Configuration *configuration, Error *error) {
    Address address;
    TRY(address_parse(configuration->listen, &address, error));
    TRY(server_check_config(&configuration->server, error));
    configuration_print(configuration, stdout);
    return STATUS_OK;
}

static Status check_store(const Configuration *configuration, Error *error) {
    AUTO_ARENA arena = {0};
    Finding *findings;
    size_t count, damaged = 0;
    TRY(service_check_folder(configuration->data, &arena, &findings, &count, error));
    for (size_t i = 0; i < count; i++) {
        printf("%s: %s\n", findings[i].name, findings[i].problem ? findings[i].problem : "ok");
        damaged += findings[i].problem != NULL;
    }
    if (damaged)
        return error_set(error, STATUS_INTERNAL, "%zu of %zu environments failed the check",
                         damaged, count);
    AUTO(Tokens) *tokens = NULL;
    return tokens_open(configuration->data, &tokens, error);
}

static Status create_admin_token(const Configuration *configuration, Error *error) {
    AUTO(Tokens) *tokens = NULL;
    TRY(tokens_open(configuration->data, &tokens, error));
    AUTO_ARENA arena = {0};
    const char *secret;
    TRY(tokens_create(tokens, &(Token){.role = ROLE_ADMIN, .name = "admin"}, &arena, &secret,
                      error));
    puts(secret);
    return STATUS_OK;
}

static Status print_version(const Configuration *configuration, Error *error) {
    (void)configuration, (void)error;
    puts("toposd " PACKAGE_VERSION);
    return STATUS_OK;
}

static Action print_help;

typedef struct {
    const char *option;
    Action *run;
    bool needs_data;
    const char *help;
} Command;

static const Command serving = {.run = serve, .needs_data = true};
static const Command commands[] = {
    {"--check-config", check_config, false, "check the settings, and print them"},
    {"--check-store", check_store, true, "check a data folder that no daemon is using"},
    {"--create-admin-token", create_admin_token, true,
     "print a new admin's token; from then on, calls need tokens"},
    {"--version", print_version, false, "print the version"},
    {"--help", print_help, false, "print this"},
};

static Status print_help(const Configuration *configuration, Error *error) {
    (void)configuration, (void)error;
    puts("Usage: toposd --data FOLDER [--listen HOST:PORT] [--config FILE] [OPTION]...\n"
         "Serves place recognition, and its dashboard, over HTTP.\n\n"
         "In place of serving:");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        printf("  %-22s %s\n", commands[i].option, commands[i].help);
    puts("\nSettings, each with a value. They outrank those of the INI file that --config names:");
    configuration_print_help(stdout);
    return STATUS_OK;
}

typedef struct {
    const char *name, *value;
} Option;

typedef struct {
    const Command *command;
    const char *config;
    Option *options;
    size_t count;
} Arguments;

static const Command *find_command(const char *word) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (text_equal(text_equal(word, "-h") ? "--help" : word, commands[i].option))
            return &commands[i];
    return NULL;
}

static Status read_arguments(int count, char **words, Arena *arena, Arguments *out, Error *error) {
    *out = (Arguments){&serving, .options = ARENA_NEW(arena, Option, count)};
    for (int i = 1; i < count; i++) {
        const char *word = words[i], *equals = strchr(word, '=');
        if (find_command(word) && out->command == &serving) {
            out->command = find_command(word);
            continue;
        }
        if (strncmp(word, "--", 2) != 0 || find_command(word))
            return error_set(error, STATUS_INVALID, "\"%s\" is not expected; see toposd --help",
                             word);
        const char *value = equals ? equals + 1 : words[++i];
        if (!value || (!equals && !strncmp(value, "--", 2)))
            return error_set(error, STATUS_INVALID,
                             "%s lacks its value, or is no option; see toposd --help", word);
        const char *name =
            arena_adopt(arena, text_format("%.*s", (int)strcspn(word + 2, "="), word + 2));
        if (text_equal(name, "config"))
            out->config = value;
        else
            out->options[out->count++] = (Option){name, value};
    }
    return STATUS_OK;
}

static Status configure(const Arguments *arguments, Configuration *configuration, Error *error) {
    configuration_reset(configuration);
    if (arguments->config) {
        AUTO_BUFFER text = {0};
        TRY(buffer_append_file(&text, arguments->config, MAX_CONFIG_BYTES, error));
        TRY(configuration_read(configuration, buffer_bytes(&text), arguments->config, error));
    }
    for (size_t i = 0; i < arguments->count; i++)
        TRY(configuration_set(configuration, arguments->options[i].name,
                              arguments->options[i].value, error));
    if (arguments->command->needs_data && !*configuration->data)
        return error_set(error, STATUS_INVALID,
                         "say where the data is kept, with --data FOLDER; see toposd --help");
    return STATUS_OK;
}

int main(int count, char **words) {
    umask(077);
    AUTO_ARENA arena = {0};
    Arguments arguments;
    Configuration configuration;
    Error error;
    if (read_arguments(count, words, &arena, &arguments, &error) ||
        configure(&arguments, &configuration, &error)) {
        fprintf(stderr, "toposd: %s\n", error.message);
        return EXIT_USAGE;
    }
    if (arguments.command->run(&configuration, &error)) {
        log_line(LOG_ERR, "%s", error.message);
        return EXIT_FAILURE;
    }
    return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
