/* The last step of the chain in main_void.c, linked only if main has three parameters or is missing. */
extern char **environ;
int main(int argc, char **argv, char **envp);

int __main_argc_argv(int argc, char **argv) { return main(argc, argv, environ); }
