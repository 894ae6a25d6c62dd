/* Windows and one-sided calls. tests/engine/windows has the random programs and what --check finds. */
#include "harness.h"

static MPI_Win window_over(int *memory, int count) {
  MPI_Win win;
  OK(MPI_Win_create(memory, count * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &win));
  OK(MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN));
  return win;
}

static MPI_Group group_of(int member) {
  MPI_Group all, one;
  OK(MPI_Comm_group(WORLD, &all));
  OK(MPI_Group_incl(all, 1, &member, &one));
  return one;
}

static int int_attribute(MPI_Win win, int key) {
  int *value, flag;
  OK(MPI_Win_get_attr(win, key, &value, &flag));
  return flag ? *value : -1;
}

TEST(accesses_complete_at_the_fence) {
  int memory[] = {0, 10 * rank, 1, 5, 0, 0, 0, 0}, got[2], before[2], two = 2;
  MPI_Win win = window_over(memory, 8);
  OK(MPI_Win_fence(MPI_MODE_NOPRECEDE, win));
  OK(MPI_Put(&rank, 1, MPI_INT, right, 0, 1, MPI_INT, win));
  OK(MPI_Put_c(&rank, 1, MPI_INT, left, 4, 1, MPI_INT, win));
  OK(MPI_Put(&rank, 1, MPI_INT, MPI_PROC_NULL, 100, 1, MPI_INT, win));
  OK(MPI_Get(&got[0], 1, MPI_INT, right, 1, 1, MPI_INT, win));
  OK(MPI_Get_c(&got[1], 1, MPI_INT, left, 1, 1, MPI_INT, win));
  EACH(target, SIZE) OK(MPI_Accumulate(&two, 1, MPI_INT, target, 2, 1, MPI_INT, MPI_PROD, win));
  EACH(target, SIZE) OK(MPI_Accumulate_c(&rank, 1, MPI_INT, target, 5, 1, MPI_INT, MPI_SUM, win));
  OK(MPI_Get_accumulate(&two, 1, MPI_INT, &before[0], 1, MPI_INT, right, 3, 1, MPI_INT, MPI_SUM, win));
  OK(MPI_Get_accumulate_c(WILD, 9, MPI_DATATYPE_NULL, &before[1], 1, MPI_INT, right, 3, 1, MPI_INT, MPI_NO_OP, win));
  OK(MPI_Win_fence(MPI_MODE_NOSUCCEED, win));
  HOLDS(memory, left, 10 * rank, 16, 7, right, 6, 0, 0);
  HOLDS(got, 10 * right, 10 * left);
  HOLDS(before, 5, 7);
  OK(MPI_Win_free(&win));
  CHECK(win == MPI_WIN_NULL);
}

TEST(a_put_transposes_with_derived_types_on_both_sides) {
  enum { N = 300 };
  int *memory, *matrix = ramp(2 * N * N, rank), wrong = 0;
  MPI_Datatype column, columns, every_other;
  MPI_Win win;
  OK(MPI_Win_allocate(N * N * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &memory, &win));
  OK(MPI_Type_vector(N, 1, N, MPI_INT, &column));
  OK(MPI_Type_create_hvector(N, 1, sizeof(int), column, &columns));
  OK(MPI_Type_vector(N * N, 1, 2, MPI_INT, &every_other));
  OK(MPI_Win_fence(0, win));
  OK(MPI_Put(matrix, 1, committed(every_other), right, 0, 1, committed(columns), win));
  OK(MPI_Win_fence(0, win));
  EACH(row, N) EACH(i, N) wrong += memory[i * N + row] != left + 2 * (row * N + i);
  EQUAL(wrong, 0);
  OK(MPI_Win_free(&win));
}

TEST(post_start_complete_wait_pair_neighbours) {
  int memory = -1, flag = 0;
  MPI_Win win;
  OK(MPI_Win_create_c(&memory, sizeof memory, 1, MPI_INFO_NULL, WORLD, &win));
  EACH(round, 2) {
    int value = 10 * round + rank;
    OK(MPI_Win_post(group_of(left), 0, win));
    OK(MPI_Win_start(group_of(right), 0, win));
    OK(MPI_Put(&value, 1, MPI_INT, right, 0, 1, MPI_INT, win));
    OK(MPI_Win_complete(win));
    if (round == 0) OK(MPI_Win_wait(win));
    while (round == 1 && !flag) OK(MPI_Win_test(win, &flag));
    EQUAL(memory, 10 * round + left);
  }
  OK(MPI_Win_free(&win));
}

TEST(locks_and_atomics_lose_no_update) {
  enum { ROUNDS = 200 };
  int *counters, one = 1, value, seen;
  MPI_Win win;
  OK(MPI_Win_allocate_c(rank ? 0 : 3 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &counters, &win));
  if (rank == 0) memset(counters, 0, 3 * sizeof(int));
  OK(MPI_Barrier(WORLD));
  EACH(round, ROUNDS) {
    OK(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win));
    OK(MPI_Get(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, win) || MPI_Win_flush_local(0, win));
    value++;
    OK(MPI_Put(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, win) || MPI_Win_unlock(0, win));
  }
  OK(MPI_Barrier(WORLD) || MPI_Win_lock_all(0, win));
  EACH(round, ROUNDS) {
    OK(MPI_Fetch_and_op(&one, &value, MPI_INT, 0, 1, MPI_SUM, win) || MPI_Win_flush(0, win));
    OK(MPI_Fetch_and_op(NULL, &seen, MPI_INT, 0, 2, MPI_NO_OP, win) || MPI_Win_flush_local_all(win));
    do {
      value = seen;
      OK(MPI_Compare_and_swap(INTS(value + 1), &value, &seen, MPI_INT, 0, 2, win) || MPI_Win_flush_all(win));
    } while (seen != value);
  }
  OK(MPI_Barrier(WORLD) || MPI_Win_sync(win) || MPI_Win_unlock_all(win));
  if (rank == 0) HOLDS(counters, SIZE * ROUNDS, SIZE * ROUNDS, SIZE * ROUNDS);
  OK(MPI_Win_free(&win));
}

TEST(accesses_with_requests) {
  int memory[] = {0, 0, rank, 1, 2}, got[4];
  MPI_Request requests[8];
  MPI_Win win = window_over(memory, 5);
  OK(MPI_Win_lock_all(MPI_MODE_NOCHECK, win));
  OK(MPI_Rput(&rank, 1, MPI_INT, right, 0, 1, MPI_INT, win, &requests[0]));
  OK(MPI_Rput_c(&rank, 1, MPI_INT, left, 1, 1, MPI_INT, win, &requests[1]));
  OK(MPI_Rget(&got[0], 1, MPI_INT, right, 2, 1, MPI_INT, win, &requests[2]));
  OK(MPI_Rget_c(&got[1], 1, MPI_INT, left, 2, 1, MPI_INT, win, &requests[3]));
  OK(MPI_Raccumulate(&rank, 1, MPI_INT, right, 3, 1, MPI_INT, MPI_SUM, win, &requests[4]));
  OK(MPI_Raccumulate_c(&rank, 1, MPI_INT, right, 3, 1, MPI_INT, MPI_SUM, win, &requests[5]));
  OK(MPI_Rget_accumulate(&rank, 1, MPI_INT, &got[2], 1, MPI_INT, right, 4, 1, MPI_INT, MPI_REPLACE, win, &requests[6]));
  OK(MPI_Rget_accumulate_c(&left, 1, MPI_INT, &got[3], 1, MPI_INT, right, 4, 1, MPI_INT, MPI_REPLACE, win, &requests[7]));
  OK(MPI_Waitall(8, requests, MPI_STATUSES_IGNORE));
  HOLDS(got, right, left, 2, rank);
  OK(MPI_Win_unlock_all(win) || MPI_Win_free(&win));
  HOLDS(memory, left, right, rank, 1 + 2 * left, (left + SIZE - 1) % SIZE);
}

TEST(a_dynamic_window_reaches_only_what_is_attached) {
  MPI_Win win;
  MPI_Aint own, theirs;
  OK(MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &win) || MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN));
  /* So much that the memory has to grow after the window was made. */
  enum { COUNT = 8 << 20 };
  int *memory = malloc(COUNT * sizeof(int)), *last = memory + COUNT - 2;
  OK(MPI_Win_attach(win, last, 2 * sizeof(int)) || MPI_Get_address(last, &own));
  OK(MPI_Win_attach(win, NULL, sizeof(int)));
  FAILS(RMA_ATTACH, MPI_Win_attach(win, last + 1, sizeof(int)));
  OK(MPI_Sendrecv(&own, 1, MPI_AINT, left, 0, &theirs, 1, MPI_AINT, right, 0, WORLD, IGNORE));
  OK(MPI_Win_fence(0, win));
  OK(MPI_Put(INTS(rank, 9), 2, MPI_INT, right, theirs, 2, MPI_INT, win));
  FAILS(RMA_RANGE, MPI_Put(INTS(1, 2), 2, MPI_INT, right, theirs + 4, 2, MPI_INT, win));
  FAILS(RMA_RANGE, MPI_Put(INTS(1), 1, MPI_INT, right, 0, 1, MPI_INT, win));
  OK(MPI_Win_fence(0, win));
  OK(MPI_Win_detach(win, last));
  HOLDS(last, left, 9);
  FAILS(RMA_ATTACH, MPI_Win_detach(win, last));
  EQUAL(int_attribute(win, MPI_WIN_CREATE_FLAVOR), MPI_WIN_FLAVOR_DYNAMIC);
  OK(MPI_Win_free(&win));
}

TEST(wrong_use_of_a_window_is_refused) {
  int memory[2] = {0}, value = 1;
  MPI_Request request;
  MPI_Win win = window_over(memory, 2), other;
  FAILS(SIZE, MPI_Win_create(memory, -1, 1, MPI_INFO_NULL, WORLD, &other));
  FAILS(DISP, MPI_Win_create(memory, 4, 0, MPI_INFO_NULL, WORLD, &other));
  FAILS(RMA_FLAVOR, MPI_Win_attach(win, memory, 4));
  FAILS(RMA_SYNC, MPI_Put(&value, 1, MPI_INT, right, 0, 1, MPI_INT, win));
  FAILS(RMA_SYNC, MPI_Win_unlock(right, win));
  FAILS(RMA_SYNC, MPI_Win_flush_all(win));
  FAILS(RMA_SYNC, MPI_Win_complete(win));
  FAILS(RMA_SYNC, MPI_Win_wait(win));
  FAILS(LOCKTYPE, MPI_Win_lock(right, MPI_LOCK_SHARED, 0, win));
  FAILS(ASSERT, MPI_Win_fence(1, win));
  OK(MPI_Win_lock(MPI_LOCK_SHARED, right, 0, win));
  FAILS(RMA_SYNC, MPI_Win_lock(MPI_LOCK_SHARED, right, 0, win));
  FAILS(RMA_SYNC, MPI_Put(&value, 1, MPI_INT, left, 0, 1, MPI_INT, win));
  FAILS(RMA_SYNC, MPI_Win_fence(0, win));
  FAILS(RMA_SYNC, MPI_Win_free(&win));
  FAILS(RMA_RANGE, MPI_Put(&value, 1, MPI_INT, right, 2, 1, MPI_INT, win));
  FAILS(DISP, MPI_Put(&value, 1, MPI_INT, right, -1, 1, MPI_INT, win));
  FAILS(RANK, MPI_Put(&value, 1, MPI_INT, SIZE, 0, 1, MPI_INT, win));
  FAILS(TRUNCATE, MPI_Get(&value, 1, MPI_INT, right, 0, 2, MPI_INT, win));
  FAILS(TYPE, MPI_Accumulate(&value, 1, MPI_INT, right, 0, 1, MPI_FLOAT, MPI_SUM, win));
  FAILS(TYPE, MPI_Compare_and_swap(&value, &value, memory, MPI_FLOAT, right, 0, win));
  FAILS(OP, MPI_Accumulate(&value, 1, MPI_INT, right, 0, 1, MPI_INT, MPI_NO_OP, win));
  OK(MPI_Win_unlock(right, win) || MPI_Win_fence(0, win));
  /* The standard asks for a lock, but other libraries do not, and programs rely on that. */
  OK(MPI_Rget(&value, 1, MPI_INT, right, 0, 1, MPI_INT, win, &request) || MPI_Wait(&request, IGNORE));
  FAILS(RMA_SYNC, MPI_Win_free(&win));
  OK(MPI_Win_fence(0, win));
  OK(MPI_Win_free(&win));
  HOLDS(memory, 0, 0);
}

static int deleted, handled;

static int on_delete(MPI_Win win, int key, void *value, void *extra) {
  deleted += *(int *)value;
  return MPI_SUCCESS;
}

static void on_error(MPI_Win *win, int *code, ...) { handled = *code; }

TEST(a_window_describes_itself) {
  int memory[3], key, flag, len, likeness, *value;
  char name[MPI_MAX_OBJECT_NAME];
  MPI_Aint *size;
  MPI_Group own, all;
  MPI_Info info;
  MPI_Errhandler handler, found;
  MPI_Win win = window_over(memory, 3);
  OK(MPI_Win_get_attr(win, MPI_WIN_BASE, &value, &flag) || MPI_Win_get_attr(win, MPI_WIN_SIZE, &size, &flag));
  CHECK(flag && value == memory && *size == sizeof memory);
  EQUAL(int_attribute(win, MPI_WIN_DISP_UNIT), sizeof(int));
  EQUAL(int_attribute(win, MPI_WIN_CREATE_FLAVOR), MPI_WIN_FLAVOR_CREATE);
  EQUAL(int_attribute(win, MPI_WIN_MODEL), MPI_WIN_UNIFIED);
  OK(MPI_Win_get_group(win, &own) || MPI_Comm_group(WORLD, &all) || MPI_Group_compare(own, all, &likeness));
  EQUAL(likeness, MPI_IDENT);
  OK(MPI_Win_set_name(win, "halo") || MPI_Win_get_name(win, name, &len));
  CHECK(!strcmp(name, "halo"));
  OK(MPI_Info_create(&info) || MPI_Info_set(info, "no_locks", "true") || MPI_Win_set_info(win, info));
  OK(MPI_Win_get_info(win, &info));
  CHECK(says(info, "no_locks", "true") && says(info, "same_size", "false"));
  OK(MPI_Win_create_errhandler(on_error, &handler) || MPI_Win_set_errhandler(win, handler));
  OK(MPI_Win_get_errhandler(win, &found) || MPI_Win_call_errhandler(win, MPI_ERR_OTHER));
  CHECK(found == handler && handled == MPI_ERR_OTHER);
  OK(MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, on_delete, &key, NULL) || MPI_Win_set_attr(win, key, INTS(1)));
  EQUAL(int_attribute(win, key), 1);
  OK(MPI_Win_delete_attr(win, key) || MPI_Win_set_attr(win, key, INTS(10)));
  OK(MPI_Win_free_keyval(&key) || MPI_Win_free(&win));
  EQUAL(deleted, 11);
}

/* This program is run as a WebAssembly.Module, whose ranks cannot share memory. tests/c has those that can. */
TEST(a_rank_that_is_alone_has_shared_windows) {
  MPI_Comm node;
  MPI_Win win;
  MPI_Aint size, wide_unit;
  int *own, *found, unit, members, memory[3];
  FAILS(RMA_SHARED, MPI_Win_allocate_shared(4, 4, MPI_INFO_NULL, WORLD, &own, &win));
  OK(MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node) || MPI_Comm_size(node, &members));
  EQUAL(members, 1);
  OK(MPI_Win_allocate_shared(8, 4, MPI_INFO_NULL, node, &own, &win));
  OK(MPI_Win_shared_query(win, MPI_PROC_NULL, &size, &unit, &found));
  CHECK(found == own && size == 8 && unit == 4 && own[1] == 0);
  EQUAL(int_attribute(win, MPI_WIN_CREATE_FLAVOR), MPI_WIN_FLAVOR_SHARED);
  OK(MPI_Win_free(&win) || MPI_Win_allocate_shared_c(0, 2, MPI_INFO_NULL, node, &own, &win));
  OK(MPI_Win_shared_query_c(win, 0, &size, &wide_unit, &found) || MPI_Win_free(&win));
  CHECK(size == 0 && wide_unit == 2);

  win = window_over(memory, 3);
  CHECK(!MPI_Win_shared_query(win, rank, &size, &unit, &found) && found == memory && size == sizeof memory);
  CHECK(!MPI_Win_shared_query(win, right, &size, &unit, &found) && size == 0);
  OK(MPI_Win_shared_query(win, MPI_PROC_NULL, &size, &unit, &found));
  EQUAL(size, rank == 0 ? sizeof memory : 0);
  OK(MPI_Win_free(&win));
}
