/* Orders sibling tasks by their depend clauses. Each address works as a fair readers-writer lock: its accesses line up
 * in the order that the tasks were made, and the first may go ahead, as may a run of reads at the front.
 * Adding or removing an access takes constant time, amortised. */
#include "tasks.h"
#include <stdlib.h>

/* Clang's kinds. All but `in` count as writes, which is stricter than mutexinoutset and inoutset need. */
enum { IN = 0x1, ALL_MEMORY = 0x80 };

/* omp_all_memory is a write to this address, which every task with a dependence reads. */
static const uintptr_t ANY_ADDRESS = UINTPTR_MAX;

enum { FIRST_BUCKETS = 16 };

struct access {
  struct explicit_task *task;
  struct variable *variable;
  struct access *earlier, *later;
  bool writes, granted;
};

/* An address with at least one access. */
struct variable {
  uintptr_t address;
  struct access *last;
  struct variable *next_in_bucket;
};

/* A hash table of variables. */
struct dependences {
  mutex lock;
  size_t count, bucket_count;
  struct variable **buckets;
};

/* The link that leads to the address's variable, or to null. */
static struct variable **find(struct dependences *table, uintptr_t address) {
  const uint64_t GOLDEN_RATIO = 0x9e3779b97f4a7c15;
  struct variable **link = &table->buckets[(address * GOLDEN_RATIO >> 32) & (table->bucket_count - 1)];
  while (*link && (*link)->address != address) link = &(*link)->next_in_bucket;
  return link;
}

static void grow(struct dependences *table) {
  struct variable **old = table->buckets;
  size_t old_count = table->bucket_count;
  table->bucket_count = MAX(2 * old_count, FIRST_BUCKETS);
  table->buckets = __omp_allocate(table->bucket_count * sizeof *old);
  for (size_t index = 0; index < old_count; index++) {
    for (struct variable *variable; (variable = old[index]);) {
      old[index] = variable->next_in_bucket;
      variable->next_in_bucket = NULL;
      *find(table, variable->address) = variable;
    }
  }
  free(old);
}

static void add_access(struct dependences *table, struct explicit_task *task, uintptr_t address, bool writes) {
  if (table->count == table->bucket_count) grow(table);
  struct variable **link = find(table, address);
  if (!*link) {
    *link = __omp_allocate(sizeof **link);
    (*link)->address = address;
    table->count++;
  }
  struct access *last = (*link)->last;
  if (last && last->task == task) return;
  bool granted = !last || (last->granted && !last->writes && !writes);
  struct access *access = (*link)->last = &task->accesses[task->access_count++];
  *access = (struct access){task, *link, last, NULL, writes, granted};
  if (last) last->later = access;
  if (!granted) task->blocked_accesses++;
}

/* Writes come first, since only a task's first access to an address is kept. */
bool __omp_add_accesses(struct explicit_task *task, const struct dependence *dependences, int count) {
  if (!task->parent->dependences) task->parent->dependences = __omp_allocate(sizeof(struct dependences));
  struct dependences *table = task->parent->dependences;
  task->accesses = __omp_allocate((count + 1) * sizeof *task->accesses);
  lock(&table->lock);
  for (const struct dependence *each = dependences; each < dependences + count; each++)
    if (each->kind != IN) add_access(table, task, each->kind == ALL_MEMORY ? ANY_ADDRESS : each->address, true);
  for (const struct dependence *each = dependences; each < dependences + count; each++)
    if (each->kind == IN) add_access(table, task, each->address, false);
  add_access(table, task, ANY_ADDRESS, false);
  bool ready = task->blocked_accesses == 0;
  unlock(&table->lock);
  return ready;
}

static void grant(struct access *access) {
  access->granted = true;
  if (--access->task->blocked_accesses == 0 && !access->task->awaited) __omp_enqueue(access->task);
}

static void remove_access(struct dependences *table, struct access *access) {
  struct access *earlier = access->earlier, *later = access->later;
  if (earlier) earlier->later = later;
  *(later ? &later->earlier : &access->variable->last) = earlier;
  if (earlier) return;
  if (!later) {
    *find(table, access->variable->address) = access->variable->next_in_bucket;
    table->count--;
    free(access->variable);
  } else if (later->writes) grant(later);
  else
    for (; later && !later->writes && !later->granted; later = later->later) grant(later);
}

/* A task that this makes ready may run at once, but needs the lock to complete. */
void __omp_remove_accesses(struct explicit_task *task) {
  struct dependences *table = task->parent->dependences;
  lock(&table->lock);
  for (int index = 0; index < task->access_count; index++) remove_access(table, &task->accesses[index]);
  unlock(&table->lock);
  free(task->accesses);
}

void __omp_free_dependences(struct task *parent) {
  if (!parent->dependences) return;
  free(parent->dependences->buckets);
  free(parent->dependences);
}
