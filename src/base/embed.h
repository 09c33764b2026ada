/* Builds a file of the source tree into a program, which then runs from anywhere.
 * The folder's part.am must list the file as a prerequisite of the object. */
#pragma once

/* Defines `name` as the NUL-terminated text of `path`, which is relative to the tree's root. */
#define EMBED(name, path)                                                                         \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" SOURCE_ROOT "/" path "\"\n"            \
            ".byte 0\n.popsection");                                                              \
    extern const char name[] __attribute__((visibility("hidden"))) /* NOLINT(*-macro-parentheses) \
                                                                    */
