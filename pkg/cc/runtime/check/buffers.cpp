// Finds how much room a buffer of an MPI call has, and tells the engine. The macros of ../../check.h call it.
// C programs link it too, so it may use only the inline parts of the C++ library.
#include "allocations.h"
#include <string>
#include <vector>

namespace {

// What ends the buffer: `Limit` of src/bindings/c/declared.rs.
enum class Limit { variable, allocation, freed, vector, string };

} // namespace

extern "C" {

__attribute__((import_module("mpi"), import_name("MPI_Tutti_declare"))) void *
__tutti_declare(void *buffer, size_t room, const void *element, const char *text, Limit limit);

// `room` is what the compiler sees. Vectors of all types are laid out alike.
void *__tutti_buffer(char *buffer, size_t room, const void *element, const char *text, const std::vector<char> *vector,
                     const std::string *string) {
  Limit limit = Limit::variable;
  Allocation allocation{};
  if (__tutti_find_allocation(buffer, &allocation) && allocation.room <= room)
    room = allocation.room, limit = Limit::allocation;
  if (allocation.freed) {
    room = 0, limit = Limit::freed;
  } else if (vector || string) {
    // A string's terminator may be sent with it.
    const char *end = vector ? vector->data() + vector->size() : string->data() + string->size() + 1;
    room = end > buffer ? end - buffer : 0, limit = vector ? Limit::vector : Limit::string;
  }
  return __tutti_declare(buffer, room, element, text, limit);
}
}
