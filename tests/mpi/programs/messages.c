#include "harness.h"

TEST(every_send_mode_delivers_in_every_form) {
  __typeof__(MPI_Send) *blocking[] = {MPI_Send, MPI_Ssend, MPI_Bsend, MPI_Rsend};
  __typeof__(MPI_Isend) *immediate[] = {MPI_Isend, MPI_Issend, MPI_Ibsend, MPI_Irsend};
  __typeof__(MPI_Isend) *persistent[] = {MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init, MPI_Rsend_init};
  OK(MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0));
  EACH(mode, 4) EACH(form, 3) EACH(size, 3) {
    int count = INTS(0, 3, LARGE)[size], *out = ramp(count, rank), *in = ramp(count, -9);
    MPI_Request receive, send = MPI_REQUEST_NULL;
    MPI_Status status;
    OK(MPI_Irecv(in, count, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &receive));
    OK(MPI_Barrier(WORLD));
    if (form == 0) OK(blocking[mode](out, count, MPI_INT, right, mode, WORLD));
    else OK((form == 1 ? immediate : persistent)[mode](out, count, MPI_INT, right, mode, WORLD, &send));
    if (form == 2) OK(MPI_Start(&send));
    OK(MPI_Wait(&send, IGNORE));
    EQUAL(send == MPI_REQUEST_NULL, form != 2);
    OK(MPI_Wait(&receive, &status));
    CHECK(status.MPI_SOURCE == left && status.MPI_TAG == mode && is_ramp(in, count, left));
    EQUAL(count_of(&status, MPI_INT), count);
    if (form == 2) OK(MPI_Request_free(&send));
    free(in), free(out);
  }
}

TEST(a_synchronous_send_waits_for_its_receive) {
  MPI_Request request;
  int done, value;
  OK(MPI_Issend(&rank, 1, MPI_INT, right, 0, WORLD, &request));
  OK(MPI_Probe(left, 0, WORLD, IGNORE));
  OK(MPI_Barrier(WORLD));
  OK(MPI_Test(&request, &done, IGNORE));
  EQUAL(done, 0);
  OK(MPI_Barrier(WORLD));
  OK(MPI_Recv(&value, 1, MPI_INT, left, 0, WORLD, IGNORE));
  OK(MPI_Wait(&request, IGNORE));
}

TEST(buffered_sends_are_bounded_by_the_attached_buffer) {
  int bytes = LARGE * sizeof(int) + MPI_BSEND_OVERHEAD, *data = ramp(LARGE, rank), size;
  void *space = malloc(bytes), *detached;
  FAILS(BUFFER, MPI_Bsend(data, 1, MPI_INT, right, 0, WORLD));
  OK(MPI_Buffer_attach(space, bytes));
  FAILS(BUFFER, MPI_Buffer_attach(space, bytes));
  OK(MPI_Bsend(data, LARGE, MPI_INT, right, 0, WORLD));
  FAILS(BUFFER, MPI_Bsend(data, LARGE, MPI_INT, right, 0, WORLD));
  OK(MPI_Barrier(WORLD));
  OK(MPI_Recv(data, LARGE, MPI_INT, left, 0, WORLD, IGNORE));
  OK(MPI_Buffer_detach(&detached, &size));
  CHECK(is_ramp(data, LARGE, left) && detached == space && size == bytes);
}

TEST(exchanges_pass_data_round_a_ring) {
  int *data = ramp(LARGE, rank), *other = ramp(LARGE, 0);
  MPI_Request request;
  MPI_Status status;
  OK(MPI_Sendrecv_replace(data, LARGE, MPI_INT, right, 1, left, 1, WORLD, &status));
  CHECK(is_ramp(data, LARGE, left) && status.MPI_SOURCE == left);
  OK(MPI_Sendrecv(data, LARGE, MPI_INT, left, 2, other, LARGE, MPI_INT, right, 2, WORLD, &status));
  CHECK(is_ramp(other, LARGE, rank) && status.MPI_TAG == 2);
  OK(MPI_Isendrecv(other, LARGE, MPI_INT, left, 3, data, LARGE, MPI_INT, right, 3, WORLD, &request));
  OK(MPI_Wait(&request, &status));
  CHECK(is_ramp(data, LARGE, right) && status.MPI_SOURCE == right);
  OK(MPI_Isendrecv_replace(data, LARGE, MPI_INT, right, 4, left, 4, WORLD, &request));
  OK(MPI_Wait(&request, IGNORE));
  CHECK(is_ramp(data, LARGE, rank));
}

TEST(the_null_rank_completes_at_once) {
  MPI_Status status;
  MPI_Message message;
  int value = 7;
  OK(MPI_Bsend(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD));
  OK(MPI_Recv(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status));
  CHECK(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG && !count_of(&status, MPI_INT));
  OK(MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &message, IGNORE));
  EQUAL(message, MPI_MESSAGE_NO_PROC);
  OK(MPI_Mrecv(&value, 1, MPI_INT, &message, &status));
  CHECK(message == MPI_MESSAGE_NULL && status.MPI_SOURCE == MPI_PROC_NULL && value == 7);
}

TEST(an_empty_message_needs_no_buffer_and_no_type) {
  OK(MPI_Sendrecv(NULL, 0, MPI_DATATYPE_NULL, right, 0, NULL, 0, MPI_DATATYPE_NULL, left, 0, WORLD, IGNORE));
  FAILS(TYPE, MPI_Send(&rank, 1, MPI_DATATYPE_NULL, right, 0, WORLD));
}

TEST(a_matched_message_is_hidden_from_other_receives) {
  int *out = ramp(LARGE, rank), *in = ramp(LARGE, 0), found;
  MPI_Request requests[3];
  MPI_Message first, second;
  MPI_Status status;
  OK(MPI_Isend(out, LARGE, MPI_INT, right, 5, WORLD, &requests[0]));
  OK(MPI_Isend(out, 1, MPI_INT, right, 5, WORLD, &requests[1]));
  OK(MPI_Mprobe(left, 5, WORLD, &first, &status));
  EQUAL(count_of(&status, MPI_INT), LARGE);
  do OK(MPI_Improbe(MPI_ANY_SOURCE, 5, WORLD, &found, &second, &status));
  while (!found);
  EQUAL(count_of(&status, MPI_INT), 1);
  EQUAL(count_of(&status, MPI_DOUBLE), MPI_UNDEFINED);
  OK(MPI_Iprobe(left, 5, WORLD, &found, IGNORE));
  EQUAL(found, 0);
  MPI_Message copy = second;
  OK(MPI_Mrecv(&found, 1, MPI_INT, &second, IGNORE));
  FAILS(REQUEST, MPI_Mrecv(&found, 1, MPI_INT, &copy, IGNORE));
  OK(MPI_Imrecv(in, LARGE, MPI_INT, &first, &requests[2]));
  OK(MPI_Waitall(3, requests, MPI_STATUSES_IGNORE));
  CHECK(found == left && is_ramp(in, LARGE, left) && first == MPI_MESSAGE_NULL);
}

TEST(persistent_requests_read_their_buffers_at_each_start) {
  int out, in, done;
  MPI_Request requests[2];
  MPI_Status status;
  MPI_Datatype type;
  OK(MPI_Type_dup(MPI_INT, &type));
  OK(MPI_Send_init(&out, 1, type, right, 0, WORLD, &requests[0]));
  OK(MPI_Recv_init(&in, 1, type, left, 0, WORLD, &requests[1]));
  OK(MPI_Type_free(&type));
  EACH(round, 5) {
    out = 10 * round + rank;
    OK(MPI_Startall(2, requests));
    FAILS(REQUEST, MPI_Start(&requests[1]));
    OK(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
    EQUAL(in, 10 * round + left);
  }
  OK(MPI_Test(&requests[1], &done, &status));
  CHECK(done && status.MPI_SOURCE == MPI_ANY_SOURCE && requests[1] != MPI_REQUEST_NULL);
  EACH(i, 2) OK(MPI_Request_free(&requests[i]));
}

TEST(unmatched_requests_can_be_cancelled) {
  int value = 0, cancelled;
  MPI_Request requests[2];
  MPI_Status statuses[2];
  OK(MPI_Irecv(&value, 1, MPI_INT, left, 1, WORLD, &requests[0]));
  OK(MPI_Issend(&rank, 1, MPI_INT, right, 2, WORLD, &requests[1]));
  EACH(i, 2) OK(MPI_Cancel(&requests[i]));
  OK(MPI_Waitall(2, requests, statuses));
  EACH(i, 2) CHECK(!MPI_Test_cancelled(&statuses[i], &cancelled) && cancelled);
  OK(MPI_Barrier(WORLD));
  OK(MPI_Sendrecv(&right, 1, MPI_INT, right, 1, &value, 1, MPI_INT, left, MPI_ANY_TAG, WORLD, statuses));
  CHECK(value == rank && !MPI_Test_cancelled(statuses, &cancelled) && !cancelled);
}

TEST(every_wait_and_test_form_finds_what_is_complete) {
  int values[4], index, flag, count, indices[5];
  MPI_Request requests[5] = {[4] = MPI_REQUEST_NULL};
  MPI_Status statuses[5];
  EACH(tag, 4) OK(MPI_Irecv(&values[tag], 1, MPI_INT, rank, tag, WORLD, &requests[tag]));
  OK(MPI_Testany(5, requests, &index, &flag, IGNORE));
  CHECK(!flag && index == MPI_UNDEFINED);
  OK(MPI_Testsome(5, requests, &count, indices, statuses));
  EQUAL(count, 0);

  OK(MPI_Ssend(&rank, 1, MPI_INT, rank, 2, WORLD));
  OK(MPI_Testall(5, requests, &flag, statuses));
  CHECK(!flag && requests[2] != MPI_REQUEST_NULL);
  do OK(MPI_Request_get_status(requests[2], &flag, statuses));
  while (!flag);
  OK(MPI_Request_get_status_any(5, requests, &index, &flag, statuses));
  CHECK(flag && index == 2 && requests[2] != MPI_REQUEST_NULL);
  OK(MPI_Waitany(5, requests, &index, statuses));
  CHECK(index == 2 && statuses[0].MPI_TAG == 2 && requests[2] == MPI_REQUEST_NULL);

  OK(MPI_Send(&rank, 1, MPI_INT, rank, 3, WORLD));
  OK(MPI_Waitsome(5, requests, &count, indices, statuses));
  CHECK(count == 1 && indices[0] == 3 && statuses[0].MPI_TAG == 3);
  EACH(tag, 2) OK(MPI_Send(&rank, 1, MPI_INT, rank, tag, WORLD));
  do OK(MPI_Testall(5, requests, &flag, statuses));
  while (!flag);
  CHECK(statuses[1].MPI_TAG == 1 && statuses[4].MPI_TAG == MPI_ANY_TAG);

  OK(MPI_Waitany(5, requests, &index, IGNORE));
  OK(MPI_Waitsome(5, requests, &count, indices, statuses));
  CHECK(index == MPI_UNDEFINED && count == MPI_UNDEFINED);
}

TEST(long_lists_of_requests_complete) {
  enum { COUNT = 300 };
  int *out = ramp(COUNT, rank), in[COUNT];
  MPI_Request requests[2 * COUNT];
  MPI_Status statuses[2 * COUNT];
  EACH(i, COUNT) OK(MPI_Irecv(&in[i], 1, MPI_INT, left, i, WORLD, &requests[i]));
  EACH(i, COUNT) OK(MPI_Isend(&out[i], 1, MPI_INT, right, i, WORLD, &requests[COUNT + i]));
  OK(MPI_Waitall(2 * COUNT, requests, statuses));
  CHECK(is_ramp(in, COUNT, left));
  EACH(i, COUNT) CHECK(statuses[i].MPI_TAG == i && requests[COUNT + i] == MPI_REQUEST_NULL);
}

TEST(a_truncated_receive_is_reported_in_its_status) {
  int values[2] = {0, -1}, whole[2];
  MPI_Request requests[2];
  MPI_Status statuses[2];
  EACH(i, 3) OK(MPI_Send(INTS(5, 6), 2, MPI_INT, right, 0, WORLD));
  FAILS(TRUNCATE, MPI_Recv(values, 1, MPI_INT, left, 0, WORLD, IGNORE));
  OK(MPI_Irecv(whole, 2, MPI_INT, left, 0, WORLD, &requests[0]));
  OK(MPI_Irecv(values, 1, MPI_INT, left, 0, WORLD, &requests[1]));
  FAILS(IN_STATUS, MPI_Waitall(2, requests, statuses));
  CHECK(statuses[0].MPI_ERROR == MPI_SUCCESS && statuses[1].MPI_ERROR == MPI_ERR_TRUNCATE && values[1] == -1);
}

TEST(a_freed_request_still_completes) {
  int *out = ramp(LARGE, rank), *in = ramp(LARGE, 0);
  MPI_Request request;
  OK(MPI_Isend(out, LARGE, MPI_INT, right, 0, WORLD, &request));
  OK(MPI_Request_free(&request));
  OK(MPI_Recv(in, LARGE, MPI_INT, left, 0, WORLD, IGNORE));
  CHECK(is_ramp(in, LARGE, left) && request == MPI_REQUEST_NULL);
}

static int query(void *calls, MPI_Status *status) {
  strcat(calls, "q");
  return MPI_Status_set_elements(status, MPI_INT, 3);
}
static int release(void *calls) { return strcat(calls, "f"), MPI_SUCCESS; }
static int cancel(void *calls, int complete) { return strcat(calls, complete ? "C" : "c"), MPI_SUCCESS; }

TEST(a_generalized_request_runs_its_callbacks) {
  char calls[8] = "";
  MPI_Request request;
  MPI_Status status;
  OK(MPI_Grequest_start(query, release, cancel, calls, &request));
  FAILS(REQUEST, MPI_Wait(&request, IGNORE));
  OK(MPI_Cancel(&request));
  OK(MPI_Grequest_complete(request));
  OK(MPI_Wait(&request, &status));
  CHECK(!strcmp(calls, "cqf") && count_of(&status, MPI_INT) == 3);
}

static int refuse(void *calls, int complete) { return MPI_ERR_BUFFER; }

TEST(a_call_fails_with_the_class_that_its_callback_returns) {
  char calls[8] = "";
  MPI_Request request;
  OK(MPI_Grequest_start(query, release, refuse, calls, &request));
  FAILS(BUFFER, MPI_Cancel(&request));
  OK(MPI_Grequest_complete(request) || MPI_Wait(&request, IGNORE));
}

TEST(memory_that_grows_during_a_receive_still_gets_it) {
  int *out = ramp(LARGE, rank), *in = ramp(LARGE, 0);
  MPI_Request request;
  OK(MPI_Irecv(in, LARGE, MPI_INT, left, 0, WORLD, &request));
  int *fresh = memcpy((int *)malloc(16 << 20) + (3 << 20), out, LARGE * sizeof *out);
  OK(MPI_Send(fresh, LARGE, MPI_INT, right, 0, WORLD));
  OK(MPI_Wait(&request, IGNORE));
  CHECK(is_ramp(in, LARGE, left));
}

/* Some distances between two buffers, counted within a page, have a copy loop of their own. */
TEST(a_message_arrives_at_every_place_in_a_page) {
  enum { PAGE = 1024, COUNT = 1501 };
  int *out = ramp(PAGE + COUNT, 0), *in = ramp(PAGE + COUNT + 1, 0);
  EACH(shift, PAGE) EACH(alone, 2) {
    memset(in, 0, (PAGE + COUNT + 1) * sizeof *in);
    int *from = out + (alone ? 0 : shift), *to = in + shift;
    if (alone) OK(MPI_Allgather(from, COUNT, MPI_INT, to, COUNT, MPI_INT, MPI_COMM_SELF));
    else OK(MPI_Sendrecv(from, COUNT, MPI_INT, right, 0, to, COUNT, MPI_INT, left, 0, WORLD, IGNORE));
    CHECK(!memcmp(from, to, COUNT * sizeof *in) && to[COUNT] == 0 && (shift == 0 || to[-1] == 0));
  }
  free(in), free(out);
}

TEST(a_status_has_accessors_for_its_fields) {
  MPI_Status status = {0};
  int value = -1;
  OK(MPI_Status_set_source(&status, 3));
  OK(MPI_Status_set_tag(&status, 14));
  OK(MPI_Status_set_error(&status, MPI_ERR_TRUNCATE));
  CHECK(status.MPI_SOURCE == 3 && status.MPI_TAG == 14 && status.MPI_ERROR == MPI_ERR_TRUNCATE);
  CHECK(!MPI_Status_get_source(&status, &value) && value == 3);
  CHECK(!MPI_Status_get_tag(&status, &value) && value == 14);
  CHECK(!MPI_Status_get_error(&status, &value) && value == MPI_ERR_TRUNCATE);
  CHECK(!MPI_Status_set_cancelled(&status, 1) && !MPI_Test_cancelled(&status, &value) && value == 1);
  CHECK(!MPI_Status_set_cancelled(&status, 0) && !MPI_Test_cancelled(&status, &value) && value == 0);
}

TEST(asking_for_statuses_leaves_the_requests_alone) {
  int in[2], count = 0, indices[3], flag = -1;
  MPI_Request requests[3] = {MPI_REQUEST_NULL};
  MPI_Status statuses[3];
  EACH(i, 2) OK(MPI_Irecv(&in[i], 1, MPI_INT, left, i, WORLD, &requests[i + 1]));
  CHECK(!MPI_Request_get_status_some(3, requests, &count, indices, statuses) && count == 0);
  OK(MPI_Barrier(WORLD));
  OK(MPI_Send(INTS(11), 1, MPI_INT, right, 1, WORLD));
  while (count == 0) OK(MPI_Request_get_status_some(3, requests, &count, indices, statuses));
  CHECK(count == 1 && indices[0] == 2 && statuses[0].MPI_TAG == 1);
  CHECK(!MPI_Request_get_status_all(3, requests, &flag, statuses) && !flag);
  OK(MPI_Barrier(WORLD));
  OK(MPI_Send(INTS(10), 1, MPI_INT, right, 0, WORLD));
  while (!flag) OK(MPI_Request_get_status_all(3, requests, &flag, statuses));
  CHECK(statuses[0].MPI_TAG == MPI_ANY_TAG && statuses[1].MPI_TAG == 0 && statuses[2].MPI_SOURCE == left);
  CHECK(requests[1] != MPI_REQUEST_NULL && requests[2] != MPI_REQUEST_NULL);
  OK(MPI_Waitall(3, requests, statuses));
  HOLDS(in, 10, 11);
}

TEST(a_flushed_buffer_has_room_again) {
  int size = LARGE * sizeof(int) + MPI_BSEND_OVERHEAD, *in = ramp(LARGE, 0);
  OK(MPI_Buffer_attach(malloc(size), size));
  EACH(round, 3) {
    if (rank % 2 == 0) OK(MPI_Bsend(ramp(LARGE, round + 1), LARGE, MPI_INT, right, 0, WORLD));
    OK(MPI_Buffer_flush());
    if (rank % 2) CHECK(!MPI_Recv(in, LARGE, MPI_INT, left, 0, WORLD, IGNORE) && is_ramp(in, LARGE, round + 1));
  }
}
