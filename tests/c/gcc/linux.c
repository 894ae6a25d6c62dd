// gcc -O1 linux.c -lm
// ./a.out
// The C library of 64-bit Linux, a few lines for each part.
#define _GNU_SOURCE
#include <complex.h>
#include <dirent.h>
#include <errno.h>
#include <error.h>
#include <fcntl.h>
#include <getopt.h>
#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <malloc.h>
#include <math.h>
#include <poll.h>
#include <regex.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

/* Prints an expression, its value, and the error that it set. */
#define SHOW(expression)                                              \
  do {                                                                \
    errno = 0;                                                        \
    long value = (long)(expression);                                  \
    printf("%s: %ld %d\n", #expression, value, value < 0 ? errno : 0); \
  } while (0)

#define IS_LONG(T) _Generic((T)0, long: 1, unsigned long: 2, default: 0)

static void types(void) {
  printf("%zu %zu %zu %zu\n", sizeof(long), sizeof(void *), sizeof(long double), _Alignof(max_align_t));
  printf("%d %d %d %d %d %d %d %d %d\n", IS_LONG(int64_t), IS_LONG(uint64_t), IS_LONG(time_t), IS_LONG(suseconds_t),
         IS_LONG(clock_t), IS_LONG(off_t), IS_LONG(size_t), IS_LONG(uint_fast32_t), IS_LONG(intmax_t));
  printf("%" PRId64 " %" PRIu64 " %ld %d\n", INT64_MIN, UINT64_MAX, (long)CLOCKS_PER_SEC, BUFSIZ);
  unsigned __int128 wide = (unsigned __int128)UINT64_MAX * (time(NULL) > 0 ? 1000003 : 1);
  printf("%lu %g\n", (unsigned long)(wide % 999983), (double)wide);
#ifdef __linux__
  puts("Linux");
#endif
}

struct pair {
  int first;
  double second;
};

static void gather(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  while (count-- > 0) printf("%d ", va_arg(arguments, int));
  struct pair pair = va_arg(arguments, struct pair);
  long double last = va_arg(arguments, long double);
  printf("%d %g %Lg\n", pair.first, pair.second, last);
  va_end(arguments);
}

static void formats(void) {
  char *volatile nothing = NULL, text[64];
  int seven = 7;
  /* Careless, and right where every argument has 8 bytes. */
  printf("%d %d %d, %ld %ld %d\n", sizeof(int), strlen("abc"), seven, seven, seven + 1, 9L);
  gather(3, -1, 2L, 'c', (struct pair){4, 5.5}, 6.5L);
  printf("[%s] [%p] [%p] [%8p] %f %f %f\n", nothing, nothing, (void *)0xabc, nothing, NAN, -NAN, -INFINITY);
  printf("%.17g %.40f %a %e %.0f %'d %5.2Lf\n", 0.1, 0.1, 1.5, 1e-310, 2.5, 1234567, 3.14159L);
  printf("%2$s %1$d %3$Lg\n", 1, "two", 3.0L);
  printf("%.17g %a %a %a\n", strtod("2.2250738585072011e-308", NULL), atof("9007199254740993"), strtod("1e23", NULL),
         strtof("16777217.0000001", NULL));
  sprintf(text, "%ld", LONG_MAX);
  SHOW(atol(text));
  SHOW(strtol("99999999999999999999", NULL, 10) == LONG_MAX ? -1 : 0);
  double complex root = csqrt(-4) * (1 + I) / (2 - I);
  printf("%.3f %.3f %.12f %.12f\n", creal(root), cimag(root), tgamma(4.5), erf(0.3));
}

static void options(void) {
  char *arguments[] = {"program", "input", "-v", "--size=3", "-n", "5", NULL};
  struct option known[] = {{"size", required_argument, NULL, 's'}, {0}};
  for (int letter; (letter = getopt_long(6, arguments, "vn:", known, NULL)) != -1;) printf("%c=%s ", letter, optarg ?: "");
  puts(arguments[optind]);
  /* glibc's getopt also looks beyond the first operand. */
  char *more[] = {"program", "input", "-n", "6", NULL};
  optind = 0;
  for (int letter; (letter = getopt(4, more, "n:")) != -1;) printf("%c=%s ", letter, optarg);
  puts(more[optind]);
}

static void files(void) {
  struct stat about;
  char text[64] = "";
  FILE *file = fopen("log", "w");
  SHOW(fileno(file) > 2);
  fputs("12345", file), fclose(file);
  file = fopen("log", "a");
  SHOW(ftell(file));
  fputs("67", file);
  SHOW(ftell(file));
  fclose(file);
  file = fopen("log", "a+");
  SHOW(fgetc(file));
  fclose(file);
  SHOW(stat("log", &about) ?: labs(about.st_mtime - time(NULL)) < 600 && S_ISREG(about.st_mode) ? about.st_size : 0);
  SHOW(utime("log", &(struct utimbuf){1000, 2000}) ?: stat("log", &about) ?: about.st_mtime);
  SHOW(stat("/dev/null", &about) ?: S_ISCHR(about.st_mode));
  SHOW(stat("absent", &about));
  SHOW(open("", O_RDONLY));
  SHOW(open("log/below", O_RDONLY));
  SHOW(open("log", O_CREAT | O_EXCL | O_WRONLY, 0600));
  SHOW(access("log", R_OK | W_OK));
  SHOW(truncate("log", 4) ?: stat("log", &about) ?: about.st_size);

  int fd = open("log", O_RDONLY), copy = dup(fd);
  SHOW(read(fd, text, 1) + read(copy, text + 1, 1) + close(fd) + read(copy, text + 2, 9));
  SHOW(write(copy, text, 1));
  SHOW(pread(copy, text, 2, 1) + close(copy));
  SHOW(close(copy));
  puts(text);

  fflush(stdout);
  int saved = dup(1);
  fd = creat("captured", 0644);
  dup2(fd, 1), close(fd);
  puts("aside"), fflush(stdout);
  dup2(saved, 1), close(saved);
  SHOW(stat("captured", &about) ?: about.st_size);

  char name[] = "scratch-XXXXXX";
  fd = mkstemp(name);
  SHOW(posix_fallocate(fd, 0, 100) ?: lseek(fd, 0, SEEK_END));
  SHOW(fsync(fd) + close(fd) + remove(name));
  char *line = NULL;
  size_t room;
  file = tmpfile();
  fputs("one\ntwo\n", file), rewind(file);
  SHOW(getline(&line, &room, file));
  fclose(file);
}

static void folders(void) {
  char start[PATH_MAX], inside[PATH_MAX], name[32];
  getcwd(start, sizeof start);
  SHOW(mkdir("many", 0755) + chdir("many"));
  SHOW(strcmp(strrchr(getcwd(inside, sizeof inside), '/'), "/many"));
  SHOW(getcwd(inside, 2) ? 0 : -1);
  for (int i = 0; i < 300; i++) sprintf(name, "file-%03d.txt", i), fclose(fopen(name, "w"));
  struct dirent **entries;
  SHOW(scandir(".", &entries, NULL, alphasort));
  printf("%s %d %d\n", entries[301]->d_name, entries[0]->d_type == DT_DIR, entries[301]->d_type == DT_REG);
  glob_t found;
  SHOW(glob("file-1?7.*", 0, NULL, &found) ?: found.gl_pathc);
  int folder = open("..", O_RDONLY);
  SHOW(read(folder, name, 1));
  SHOW(faccessat(folder, "log", F_OK, 0) + fchdir(folder) + close(folder));
  SHOW(strcmp(getcwd(inside, sizeof inside), start));
  SHOW(rmdir("many"));
  SHOW(mkdir("many", 0755));
}

static void memory(void) {
  char *zeros = mmap(NULL, 3 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  SHOW((size_t)zeros % sysconf(_SC_PAGESIZE) + zeros[(3 << 20) - 1] + munmap(zeros, 3 << 20));
  int fd = open("log", O_RDWR);
  char *mapped = mmap(NULL, 4, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0), text[8] = "";
  mapped[0] = mapped[3];
  SHOW(munmap(mapped, 4) + read(fd, text, 7) + close(fd));
  puts(text);
  /* A block that is partly used memory and partly new. */
  for (size_t bytes = 1 << 17; bytes < 1 << 25; bytes *= 3) {
    char *volatile block = calloc(bytes, 1);
    printf("%d", memchr(block, 1, bytes) != NULL);
    free(memset(block, 1, bytes));
  }
  void *aligned, *volatile huge = malloc(SIZE_MAX / 4);
  SHOW(posix_memalign(&aligned, 256, 10) + (size_t)aligned % 256 + (size_t)memalign(64, 1) % 64 + (huge != NULL));
  printf("%zu %zu %d\n", malloc_usable_size(malloc(1)), malloc_usable_size(malloc(25)), mallinfo2().uordblks > 0);
  unsigned sum = 0;
  void *(*volatile move)(void *, const void *, size_t) = memmove, *(*volatile set)(void *, int, size_t) = memset;
  for (int length = 0; length < 80; length++) {
    unsigned char bytes[100];
    for (int i = 0; i < 100; i++) bytes[i] = i;
    move(bytes + 3, bytes, length), move(bytes + 1, bytes + 9, length), set(bytes + 17, length, length);
    for (int i = 0; i < 100; i++) sum = sum * 31 + bytes[i];
  }
  SHOW(sum);
}

static void process(void) {
  struct rusage usage;
  struct rlimit limit;
  struct utsname names;
  struct sysinfo machine;
  struct tms ticks;
  SHOW(getrusage(RUSAGE_SELF, &usage) + (usage.ru_maxrss > 0) + usage.ru_nswap + usage.ru_nsignals + usage.ru_ixrss);
  SHOW(getrlimit(RLIMIT_STACK, &limit) + (limit.rlim_cur >= 8 << 20));
  SHOW(uname(&names) + sysinfo(&machine) + (machine.totalram > 0) + (times(&ticks) > 0));
  SHOW((sysconf(_SC_NPROCESSORS_ONLN) > 0) + (get_nprocs() > 0) + (sysconf(_SC_PHYS_PAGES) > 0) + sysconf(_SC_CLK_TCK));
  SHOW(sysconf(_SC_LEVEL1_DCACHE_LINESIZE) >= 0);
  SHOW(syscall(SYS_gettid) == getpid());
  SHOW(poll(NULL, 0, 1) + select(0, NULL, NULL, NULL, &(struct timeval){0, 1000}));
  SHOW(setenv("NAME", "value", 1) + strlen(getenv("NAME")));
  SHOW(setlocale(LC_ALL, "C") != NULL);
  for (int number = ENOENT; number <= ERANGE; number += 4) printf("%s; ", strerror(number));
  printf("%s; %s\n", strerror(ENOMEM), strerror(EIO));
  int saved = dup(2);
  dup2(1, 2);
  program_invocation_name = "name";
  error(0, ENOENT, "cannot open %s", "this");
  dup2(saved, 2);
}

static void dates(void) {
  char text[80];
  time_t moment = 4102444800 + 200 * 86400;
  strftime(text, sizeof text, "%F %T %a %b %j", gmtime(&moment));
  puts(text);
  setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1), tzset();
  struct tm local = *localtime(&moment);
  strftime(text, sizeof text, "%c %z %Z", &local);
  printf("%s %d %s", text, mktime(&local) == moment, ctime(&moment));
}

static sigjmp_buf back;
static void note(int signal) { printf("signal %d\n", signal); }
static void leave(int signal, siginfo_t *about, void *context) { siglongjmp(back, about->si_signo); }

static void signals(void) {
  sigset_t set;
  sigemptyset(&set), sigaddset(&set, SIGINT);
  signal(SIGINT, note), signal(SIGTERM, SIG_IGN);
  sigprocmask(SIG_BLOCK, &set, NULL);
  SHOW(raise(SIGINT) + kill(getpid(), SIGTERM) + raise(SIGCHLD));
  sigprocmask(SIG_UNBLOCK, &set, NULL);
  sigaction(SIGUSR2, &(struct sigaction){.sa_sigaction = leave, .sa_flags = SA_SIGINFO}, NULL);
  for (volatile int round = 0; round < 2; round++)
    if (sigsetjmp(back, 1)) puts("back");
    else raise(SIGUSR2);
}

static void randoms(void) {
  for (size_t bytes = 8; bytes <= 256; bytes *= 2) {
    static int buffer[64];
    struct random_data state = {0};
    int number;
    initstate_r(4000000000u, (char *)buffer, bytes, &state);
    for (int i = 0; i < 100; i++) random_r(&state, &number);
    char *usual = initstate(5, (char *)buffer, bytes);
    printf("%d %ld ", number, random());
    char *other = setstate(usual);
    printf("%d ", rand());
    setstate(other);
    printf("%ld\n", random());
    setstate(usual);
  }
  struct drand48_data state;
  double fraction;
  long number;
  srand48_r(9, &state), drand48_r(&state, &fraction), lrand48_r(&state, &number);
  printf("%.15f %ld %.15f\n", fraction, number, drand48());
}

static void patterns(void) {
  regex_t pattern;
  regmatch_t groups[2];
  SHOW(regcomp(&pattern, "([0-9]+)x", REG_EXTENDED) ?: regexec(&pattern, "ab123x", 2, groups, 0) ?: groups[1].rm_eo);
}

static void farewell(void) { puts("at exit"); }
__attribute__((destructor)) static void last(void) { puts("destructor"); }

int main(void) {
  atexit(farewell);
  types(), formats(), options(), files(), folders(), memory(), process(), dates(), signals(), randoms(), patterns();
}
