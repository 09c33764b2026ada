/* topos-eval: experiments in one process, on the library that the daemon uses. */
#include "base/text.h"
#include "eval/commands.h"

#include <errno.h>
#include <string.h>

enum {
    EXIT_USAGE = 2
};

static const Command *const commands[] = {&run_command, &paper_command, &tune_command,
                                          &simulate_command};

const Setting common_options[] = {
    {"threads", SETTING_INTEGER, offsetof(Options, threads), "0",
     "Threads to work with; 0 means one for each processor.", .most = 256},
    {"quiet", SETTING_SWITCH, offsetof(Options, quiet), "false", .help = "Show no progress."},
    {0},
};

static void list_commands(FILE *file) {
    fputs("Usage: topos-eval COMMAND [OPTION]... OPERAND...\n\n", file);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(file, "  %s %s\n      %s\n", commands[i]->name, commands[i]->operands,
                commands[i]->summary);
    fputs("\nA sequence is a manifest, a folder with a folder for each place, or an IDOL2 or COLD\n"
          "folder. \"topos-eval COMMAND --help\" lists a command's options.\n",
          file);
}

static int complain(const Error *error, int exit_status) {
    fprintf(stderr, "topos-eval: %s\n", error->message);
    return exit_status;
}

static int execute(const Command *command, int argc, char **argv) {
    Options options;
    Error error;
    if (options_parse(command->tables, argc, argv, &options, &error))
        return complain(&error, EXIT_USAGE);
    if (options.help) {
        printf("Usage: topos-eval %s [OPTION]... %s\n%s\n\n", command->name, command->operands,
               command->summary);
        options_describe(command->tables, stdout);
        return EXIT_SUCCESS;
    }
    if (!options.operands.count || command->takes_tests != (options.tests.count > 0)) {
        error_format(&error, STATUS_INVALID, "usage: topos-eval %s [OPTION]... %s", command->name,
                     command->operands);
        return complain(&error, EXIT_USAGE);
    }
    if (command->features && !*options.features)
        snprintf(options.features, sizeof options.features, "%s", command->features);
    AUTO(Pool) *pool = pool_create(options.threads);
    Progress progress = {.quiet = options.quiet};
    if (command->run(&(Job){&options, pool, &progress}, &error))
        return complain(&error, EXIT_FAILURE);
    if (fflush(stdout) || ferror(stdout)) {
        error_format(&error, STATUS_INTERNAL, "cannot write the results: %s", strerror(errno));
        return complain(&error, EXIT_FAILURE);
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : NULL;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (text_equal(name, commands[i]->name))
            return execute(commands[i], argc - 2, argv + 2);
    if (text_equal(name, "--version")) {
        puts("topos-eval " PACKAGE_VERSION);
        return EXIT_SUCCESS;
    }
    bool asked = text_equal(name, "--help") || text_equal(name, "-h");
    list_commands(asked ? stdout : stderr);
    return asked ? EXIT_SUCCESS : EXIT_USAGE;
}
