// Follows sim/cpp/stream.cpp: chooses a mutant, bounds a run, and writes coverage counts.

static int chosen_mutant;

// Read once by each new model, through DPI.
extern "C" int rs_chosen_mutant() { return chosen_mutant; }

RS_EXPORT void rs_choose_mutant(int number) { chosen_mutant = number; }

// A mutant may sign for ever, or hang; the host's own patience would take minutes to say so.
RS_EXPORT int rs_budget(Host* host, int cycles) {
  host->watcher = [cycles]() mutable {
    if (cycles-- == 0) throw std::runtime_error("time-out: the exchange is over its budget");
  };
  return 0;
}

#ifdef VERILATOR_VERILATED_COV_H_
#include "verilated_cov.cpp"

RS_EXPORT int rs_write_coverage(Host* host, const char* path) {
  return host->guard([&] { host->context.coveragep()->write(path); });
}
#endif
