/* SPDX-License-Identifier: Apache-2.0
 *
 * Reaches a core's registers through Linux's UIO. This has not been run on a board.
 */
#define _DEFAULT_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "provider.h"

typedef struct {
  int file;
  void *page;
  size_t size;
  pid_t owner;
} uio;

/* A child would share the registers and the file's lock, but not the mutex. */
static int in_owner(void *state) { return ((uio *)state)->owner == getpid(); }

static void close_uio(void *state) {
  uio *u = state;
  if (u->page != MAP_FAILED) munmap(u->page, u->size);
  if (u->file >= 0) close(u->file);
  OPENSSL_free(u);
}

int open_uio(provider *p, const char *path) {
  uio *u = OPENSSL_malloc(sizeof *u);
  if (!u) return FAIL(p, NO_MEMORY, "opening %s", path);
  *u = (uio){-1, MAP_FAILED, (size_t)sysconf(_SC_PAGESIZE), getpid()};
  p->way = (transport){.state = u, .usable = in_owner, .close = close_uio};

  if ((u->file = open(path, O_RDWR | O_CLOEXEC)) < 0) {
    return FAIL(p, NO_DEVICE, "cannot open %s: %s", path, strerror(errno));
  }
  if (flock(u->file, LOCK_EX | LOCK_NB) != 0) return FAIL(p, NO_DEVICE, "%s is in use", path);
  /* Offset 0 names the device's first map, which must start with the registers. */
  u->page = mmap(NULL, u->size, PROT_READ | PROT_WRITE, MAP_SHARED, u->file, 0);
  if (u->page == MAP_FAILED) return FAIL(p, NO_DEVICE, "cannot map %s: %s", path, strerror(errno));
  p->way.port.base = u->page;
  return 1;
}
