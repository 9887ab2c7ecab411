/* SPDX-License-Identifier: Apache-2.0
 *
 * What the parts of the OpenSSL provider share. docs/openssl.md is its manual.
 */
#ifndef PROVIDER_H
#define PROVIDER_H

#include <openssl/core.h>
#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/params.h>
#include <pthread.h>

#include "rs_driver.h"

/* ---- The levels: X(C name, OpenSSL's names). A core has those that its rs_config.h defines. */
#define KEM_LEVELS(X)                                                                \
  X(ml_kem_512, "ML-KEM-512:MLKEM512:id-alg-ml-kem-512:2.16.840.1.101.3.4.4.1")      \
  X(ml_kem_768, "ML-KEM-768:MLKEM768:id-alg-ml-kem-768:2.16.840.1.101.3.4.4.2")      \
  X(ml_kem_1024, "ML-KEM-1024:MLKEM1024:id-alg-ml-kem-1024:2.16.840.1.101.3.4.4.3")
#define DSA_LEVELS(X)                                                                \
  X(ml_dsa_44, "ML-DSA-44:MLDSA44:2.16.840.1.101.3.4.3.17:id-ml-dsa-44")             \
  X(ml_dsa_65, "ML-DSA-65:MLDSA65:2.16.840.1.101.3.4.3.18:id-ml-dsa-65")             \
  X(ml_dsa_87, "ML-DSA-87:MLDSA87:2.16.840.1.101.3.4.3.19:id-ml-dsa-87")

typedef struct {
  unsigned set;  /* on the wire */
  int is_kem;
  int bits, security_bits;
  size_t seed_size, public_size, secret_size;
  size_t result_size;    /* of a ciphertext or a signature */
  uint8_t last_arc;      /* of ML-DSA's OID */
} level;

#define DECLARE_LEVEL(name, names) \
  extern const level name;         \
  extern const OSSL_DISPATCH name##_keymgmt[];
KEM_LEVELS(DECLARE_LEVEL)
DSA_LEVELS(DECLARE_LEVEL)

extern const OSSL_DISPATCH kem_functions[], signature_functions[];

#define SHARED_SECRET_SIZE 32
#define RANDOMNESS_SIZE 32 /* of `encaps` and of `sign` */

/* ---- The way to a core: uio.c or simulator.c. */
typedef struct {
  rs_port port; /* `user` is the provider */
  void *state;
  int (*usable)(void *state); /* in this process */
  void (*close)(void *state);
} transport;

typedef struct {
  const OSSL_CORE_HANDLE *handle;
  OSSL_FUNC_core_new_error_fn *new_error;
  OSSL_FUNC_core_set_error_debug_fn *set_error_debug;
  OSSL_FUNC_core_vset_error_fn *set_error;
  OSSL_LIB_CTX *library; /* for randomness */
  transport way;
  /* Why the core could not be started. OpenSSL would pass over a provider that fails to load, and
   * use its own code without a word; so this one loads, and fails each command with the cause. */
  int starting;
  uint32_t start_error;
  char cause[256];
  pthread_mutex_t mutex; /* guards all below: the core takes one command at a time */
  rs_device device;
  const uint8_t *fixed_randomness; /* for this command, if a known-answer test has given it */
} provider;

/* These return 1, or raise an error and return 0. */
int open_uio(provider *p, const char *path);
int open_simulator(provider *p, const char *library, const char *log);

/* ---- Errors. The reason is an rs_result, or one of these. */
enum { NO_DEVICE = 0x100, BAD_KEY, MISSING_KEY, BAD_LENGTH, BAD_PARAMETER, NO_MEMORY, FORKED };

/* Raises an error, or while the core is starting keeps it; and returns 0. */
int fail_at(provider *p, const char *file, int line, const char *function, uint32_t reason,
            const char *format, ...) __attribute__((format(printf, 6, 7)));
#define FAIL(p, ...) fail_at(p, __FILE__, __LINE__, __func__, __VA_ARGS__)

/* ---- A command is `take_core(p, ...) && give_back(p, rs_something(&p->device, ...))`. */
int take_core(provider *p, const uint8_t *fixed_randomness);
int give_back(provider *p, rs_result result); /* raises any error but an invalid signature */

/* ---- Keys. A part that a key lacks is NULL. OpenSSL keeps a key alive for its operations. */
typedef struct {
  provider *owner;
  const level *level;
  uint8_t *seed, *public_key, *secret_key;
} key;

/* Reads a parameter of exactly RANDOMNESS_SIZE bytes, if it is there, and then sets `given`. */
int get_randomness(provider *p, const OSSL_PARAM params[], const char *name,
                   uint8_t out[RANDOMNESS_SIZE], int *given);

#define FUNCTION(id, function) {OSSL_FUNC_##id, (void (*)(void))(function)}

#endif
