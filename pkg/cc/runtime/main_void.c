/* Clang names main by its parameters: __main_void, __main_argc_argv, or plain main if it has three.
 * start.c calls the first. This file is linked only if the program lacks it, and calls the second. */
extern int __tutti_argc;
extern char **__tutti_argv;
int __main_argc_argv(int argc, char **argv);

int __main_void(void) { return __main_argc_argv(__tutti_argc, __tutti_argv); }
