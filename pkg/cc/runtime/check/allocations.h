#pragma once
#include <stdbool.h>
#include <stddef.h>

struct Allocation {
  /* From the address that was asked about to the allocation's end. */
  size_t room;
  bool freed;
};

#ifdef __cplusplus
extern "C"
#endif
/* Whether the address lies in an allocation, or just after one. */
bool __tutti_find_allocation(const void *address, struct Allocation *found);
