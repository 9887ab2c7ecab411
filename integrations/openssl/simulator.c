/* SPDX-License-Identifier: Apache-2.0
 *
 * Reaches the simulated RTL: a library built from sim/cpp/axi_lite.cpp, which is a master on the
 * wrapper's AXI4-Lite port. It can log each status word as the core's registers give it.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "provider.h"

typedef struct {
  void *library, *model;
  void *(*open)(uint32_t seed, const char *waveform);
  void (*close)(void *model);
  int (*read)(void *model, uint32_t offset, uint32_t *value, uint32_t *response);
  int (*write)(void *model, uint32_t offset, uint32_t value, uint32_t *response);
  FILE *log;
  int answer_is_next; /* a packet has ended, and nothing has been read since */
} simulator;

static simulator *of(void *user) { return ((provider *)user)->way.state; }

/* A simulator that has stopped reads as a bus that refuses, so the driver gives RS_ERROR_BUS. */
static uint32_t read_register(void *user, uint32_t offset) {
  simulator *s = of(user);
  uint32_t value = 0, response;
  if (s->read(s->model, offset, &value, &response) != 0) return RS_STATUS_ERROR;
  if (offset == RS_REGISTER_RX_DATA && s->answer_is_next && s->log) {
    fprintf(s->log, "operation 0x%02x status 0x%04x\n", (unsigned)(value >> 16 & 0xff),
            (unsigned)(value & 0xffff));
    fflush(s->log);
  }
  if (offset == RS_REGISTER_RX_DATA) s->answer_is_next = 0;
  return value;
}

static void write_register(void *user, uint32_t offset, uint32_t value) {
  simulator *s = of(user);
  uint32_t response;
  s->write(s->model, offset, value, &response);
  if (offset == RS_REGISTER_TX_END) s->answer_is_next = 1;
}

static int always(void *state) { return state != NULL; }

static void close_simulator(void *state) {
  simulator *s = state;
  if (s->model) s->close(s->model);
  if (s->log) fclose(s->log);
  /* The library stays loaded: Verilator's runtime has destructors that run at each thread's end. */
  OPENSSL_free(s);
}

/* ISO C has no cast from an object pointer to a function pointer. */
static int look_up(void *library, const char *name, void *function) {
  void *address = dlsym(library, name);
  memcpy(function, &address, sizeof address);
  return address != NULL;
}

int open_simulator(provider *p, const char *library, const char *log) {
  simulator *s = OPENSSL_zalloc(sizeof *s);
  if (!s) return FAIL(p, NO_MEMORY, "opening %s", library);
  const rs_port port = {.read = read_register, .write = write_register};
  p->way = (transport){port, s, always, close_simulator};

  if (!(s->library = dlopen(library, RTLD_NOW)) || !look_up(s->library, "rs_open", &s->open) ||
      !look_up(s->library, "rs_close", &s->close) || !look_up(s->library, "rs_read", &s->read) ||
      !look_up(s->library, "rs_write", &s->write)) {
    return FAIL(p, NO_DEVICE, "cannot load the simulator: %s", dlerror());
  }
  if (log && !(s->log = fopen(log, "a"))) {
    return FAIL(p, NO_DEVICE, "cannot open %s: %s", log, strerror(errno));
  }
  return (s->model = s->open(1, NULL)) || FAIL(p, NO_DEVICE, "%s does not start", library);
}
