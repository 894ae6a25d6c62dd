/* Work of the kinds that programs do between their MPI calls. Prints "case count microseconds" per line. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIDE = 300, NODES = 1 << 15, LIMIT = 4000000, BODIES = 1500, LINES = 100000, REPEATS = 3 };

static double product(void) {
  double **m[3];
  for (int k = 0; k < 3; k++) {
    m[k] = malloc(SIDE * sizeof *m[k]);
    for (int i = 0; i < SIDE; i++) {
      m[k][i] = calloc(SIDE, sizeof **m[k]);
      for (int j = 0; k < 2 && j < SIDE; j++) m[k][i][j] = (i + j * k) % 7;
    }
  }
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++)
      for (int k = 0; k < SIDE; k++) m[2][i][j] += m[0][i][k] * m[1][k][j];
  return m[2][SIDE / 2][SIDE / 3];
}

struct node {
  struct node *child[2];
  int key;
};

static int size_of(struct node *node) { return node ? 1 + size_of(node->child[0]) + size_of(node->child[1]) : 0; }

static double tree(void) {
  struct node *root = NULL;
  for (int i = 0; i < 8 * NODES; i++) {
    int key = rand() % NODES;
    struct node **at = &root;
    while (*at && (*at)->key != key) at = &(*at)->child[key > (*at)->key];
    if (!*at) *at = calloc(1, sizeof **at), (*at)->key = key;
  }
  return size_of(root);
}

static double sieve(void) {
  char *crossed = calloc(LIMIT, 1);
  int primes = 0;
  for (int i = 2; i < LIMIT; i++) {
    if (crossed[i]) continue;
    primes++;
    for (int j = 2 * i; j < LIMIT; j += i) crossed[j] = 1;
  }
  return free(crossed), primes;
}

static double forces(void) {
  static struct { double x, y, pull; } body[BODIES];
  for (int i = 0; i < BODIES; i++) body[i].x = sin(i), body[i].y = cos(3 * i);
  for (int i = 0; i < BODIES; i++)
    for (int j = 0; j < BODIES; j++) {
      double dx = body[i].x - body[j].x, dy = body[i].y - body[j].y;
      body[i].pull += dx / sqrt(dx * dx + dy * dy + 1e-3);
    }
  return body[BODIES / 2].pull;
}

static double text(void) {
  double sum = 0;
  for (int i = 0; i < LINES; i++) {
    char line[64];
    snprintf(line, sizeof line, "%d %.3f", i, i / 7.0);
    char *copy = strdup(line);
    sum += atof(strchr(copy, ' '));
    free(copy);
  }
  return sum;
}

static void measure(const char *name, double (*work)(void)) {
  double best = INFINITY;
  for (int i = 0; i < REPEATS; i++) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    if (!isfinite(work())) exit(1);
    clock_gettime(CLOCK_MONOTONIC, &end);
    best = fmin(best, (end.tv_sec - start.tv_sec) * 1e6 + (end.tv_nsec - start.tv_nsec) / 1e3);
  }
  printf("%s 1 %.1f\n", name, best);
}

int main(void) {
  measure("product", product);
  measure("tree", tree);
  measure("sieve", sieve);
  measure("forces", forces);
  measure("text", text);
}
