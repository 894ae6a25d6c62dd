/* Partitioned sends and receives. */
#include "harness.h"

static int has_arrived(MPI_Request request, int partition) {
  int flag;
  OK(MPI_Parrived(request, partition, &flag));
  return flag;
}

TEST(partitions_arrive_however_each_side_cuts_them) {
  /* The second length needs the rendezvous protocol. */
  for (int unit = 1; unit <= 5000; unit *= 5000) {
    int total = 12 * unit, *out = ramp(total, 0), *in = ramp(total, 0);
    MPI_Request requests[2];
    MPI_Status statuses[2];
    OK(MPI_Psend_init(out, 4, 3 * unit, MPI_INT, right, 7, WORLD, MPI_INFO_NULL, &requests[0]));
    OK(MPI_Precv_init(in, 3, 4 * unit, MPI_INT, left, 7, WORLD, MPI_INFO_NULL, &requests[1]));
    EACH(round, 3) {
      EACH(i, total) out[i] = 10 * rank + round + i;
      OK(MPI_Startall(2, requests));
      OK(MPI_Pready_list(2, INTS(3, 2), requests[0]));
      while (!has_arrived(requests[1], 2)) {}
      CHECK(is_ramp(in + 8 * unit, 4 * unit, 10 * left + round + 8 * unit));
      EQUAL(has_arrived(requests[1], 1), 0);
      OK(MPI_Barrier(WORLD));
      OK(MPI_Pready_range(0, 1, requests[0]));
      OK(MPI_Waitall(2, requests, statuses));
      CHECK(is_ramp(in, total, 10 * left + round));
      CHECK(statuses[1].MPI_SOURCE == left && statuses[1].MPI_TAG == 7 && count_of(&statuses[1], MPI_INT) == total);
    }
    EQUAL(has_arrived(requests[1], 0), 1);
    EACH(i, 2) OK(MPI_Request_free(&requests[i]));
  }
}

TEST(partitioned_requests_pair_off_as_they_were_made) {
  int out[] = {1, 2, 3}, in[] = {0, 0, 0}, plain;
  MPI_Request sends[3], receives[3];
  EACH(i, 3) OK(MPI_Precv_init_c(&in[i], 1, 1, MPI_INT, left, 0, WORLD, MPI_INFO_NULL, &receives[i]));
  OK(MPI_Request_free(&receives[0]));
  OK(MPI_Startall(2, receives + 1));
  OK(MPI_Barrier(WORLD));
  EACH(i, 3) OK(MPI_Psend_init_c(&out[i], 1, 1, MPI_INT, right, 0, WORLD, MPI_INFO_NULL, &sends[i]));
  for (int i = 2; i > 0; i--) OK(MPI_Start(&sends[i]) || MPI_Pready(0, sends[i]));
  OK(MPI_Sendrecv(&rank, 1, MPI_INT, right, 0, &plain, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE));
  OK(MPI_Waitall(3, sends, MPI_STATUSES_IGNORE));
  OK(MPI_Waitall(3, receives, MPI_STATUSES_IGNORE));
  HOLDS(in, 0, 2, 3);
  EQUAL(plain, left);
}

TEST(an_empty_partition_arrives_only_once_it_is_ready) {
  int none;
  MPI_Request requests[2];
  OK(MPI_Psend_init(&none, 2, 0, MPI_INT, rank, 0, WORLD, MPI_INFO_NULL, &requests[0]));
  OK(MPI_Precv_init(&none, 2, 0, MPI_INT, rank, 0, WORLD, MPI_INFO_NULL, &requests[1]));
  OK(MPI_Startall(2, requests) || MPI_Pready(1, requests[0]));
  while (!has_arrived(requests[1], 1)) continue;
  CHECK(!has_arrived(requests[1], 0));
  OK(MPI_Pready(0, requests[0]) || MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
  OK(MPI_Request_free(&requests[0]) || MPI_Request_free(&requests[1]));
}

TEST(wrong_uses_of_partitions_are_refused) {
  int out[] = {1, 2, 3, 4}, in[] = {0, 0, 0, 0}, flag;
  MPI_Request send, receive, nothing;
  FAILS(RANK, MPI_Precv_init(in, 1, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, MPI_INFO_NULL, &receive));
  FAILS(TAG, MPI_Precv_init(in, 1, 1, MPI_INT, left, MPI_ANY_TAG, WORLD, MPI_INFO_NULL, &receive));
  FAILS(ARG, MPI_Psend_init(out, INT_MAX, 0, MPI_INT, right, 0, WORLD, MPI_INFO_NULL, &send));
  OK(MPI_Psend_init(out, 2, 2, MPI_INT, right, 0, WORLD, MPI_INFO_NULL, &send));
  OK(MPI_Precv_init(in, 3, 1, MPI_INT, left, 0, WORLD, MPI_INFO_NULL, &receive));
  FAILS(REQUEST, MPI_Pready(0, send));
  OK(MPI_Start(&send) || MPI_Start(&receive) || MPI_Pready(0, send));
  FAILS(REQUEST, MPI_Pready(0, send));
  FAILS(ARG, MPI_Pready(2, send));
  FAILS(REQUEST, MPI_Pready(0, receive));
  FAILS(REQUEST, MPI_Parrived(send, 0, &flag));
  FAILS(REQUEST, MPI_Start(&send));
  FAILS(REQUEST, MPI_Cancel(&send));
  FAILS(REQUEST, MPI_Request_free(&send));
  OK(MPI_Pready(1, send) || MPI_Wait(&send, IGNORE));
  FAILS(TRUNCATE, MPI_Wait(&receive, IGNORE));
  HOLDS(in, 1, 2, 3, 0);

  MPI_Status status;
  OK(MPI_Precv_init(in, 2, 2, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_INFO_NULL, &nothing));
  OK(MPI_Start(&nothing) || MPI_Wait(&nothing, &status));
  EQUAL(status.MPI_SOURCE, MPI_PROC_NULL);
}
