/* SPDX-License-Identifier: Apache-2.0
 *
 * The driver of the register wrappers, in C99; rs_dma.h adds DMA. The rules for every function:
 *
 * - Only RS_OK (zero) is success. An invalid signature is an error like any other.
 * - The caller owns the device and every buffer. Nothing is allocated, and there is no global
 *   state. One thread at a time may use a device.
 * - An input has exactly its size in rs_config.h, and an output buffer at least its size. No output
 *   overlaps another buffer. After an error every output buffer is all zeros.
 * - `set` is a parameter set from rs_config.h. What the core was built without is
 *   RS_ERROR_UNSUPPORTED.
 * - After RS_ERROR_TIMEOUT, _BUS, _PROTOCOL and _ZEROIZED the core has been wiped, its slots too,
 *   and the device is ready for the next call.
 * - On a masked core (RS_MASKED), every call that has a secret needs `entropy`, the tests too. The
 *   driver seeds the core when that is due, and moves secrets in fresh shares, except in ML-KEM's
 *   rs_keygen. They are whole in the caller's buffers, and so in the CPU.
 * - With RS_ENTROPY_PORT and no `entropy`, the core draws all randomness from that port.
 */
#ifndef RS_DRIVER_H
#define RS_DRIVER_H

#include <stddef.h>
#include <stdint.h>

#include "rs_config.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Outlasts the cap on signing attempts, even if a poll takes only three of the core's cycles. */
#define RS_DEFAULT_TIMEOUT_POLLS UINT32_C(100000000)

/* How to reach one core. Give `base`, or both `read` and `write`; the rest may be zero. */
typedef struct {
  volatile uint32_t *base; /* the registers, mapped as device memory */
  uint32_t (*read)(void *user, uint32_t offset);
  void (*write)(void *user, uint32_t offset, uint32_t value);
  /* Fills `out` from an approved random generator and returns 0, or returns anything else. */
  int (*entropy)(void *user, uint8_t *out, size_t size);
  /* Called between polls, with the interrupt armed for what the driver awaits. It may sleep until
   * `irq` is high, but must also return after a while, or no time-out can occur. */
  void (*wait)(void *user);
  void *user;
  uint32_t timeout_polls; /* reads of STATUS in one wait; 0 for the default */
} rs_port;

/* How a DMA engine sees the caller's memory; see rs_dma.h. Each hook gets the port's `user`, and
 * may be NULL. On a CPU that reorders accesses, `clean` and `invalidate` must hold a barrier. */
typedef struct {
  /* The engine's address of a buffer, which is contiguous there. By default, the pointer. */
  uint64_t (*address)(void *user, const void *data);
  /* Writes what the CPU's cache holds of a buffer back to memory. */
  void (*clean)(void *user, const void *data, size_t size);
  /* Makes the CPU's next read of a buffer come from memory. */
  void (*invalidate)(void *user, void *data, size_t size);
} rs_memory;

#define RS_MOST_INPUTS 3
#define RS_MOST_OUTPUTS 2

#if RS_MASKED
#define RS_MOST_RUNS 2

/* Whole words within a field. */
typedef struct {
  uint16_t offset, size;
} rs_run;
#endif

/* A row of the export's table, for rs_command.h: where the fields of one command lie. */
typedef struct {
  uint8_t name;
  uint16_t offset, size;
#if RS_MASKED
  rs_run secret[RS_MOST_RUNS]; /* what crosses the bus in shares, in order; then sizes of zero */
#endif
} rs_field;

typedef struct rs_command {
  uint8_t set, operation, key_source, store;
  uint8_t forms; /* bit n: it takes a message of form n */
  uint16_t response_bytes;
  rs_field request[RS_MOST_INPUTS], response[RS_MOST_OUTPUTS];
#if RS_MASKED
  uint8_t needs_masks;
  uint8_t shared;         /* some field crosses in shares */
  uint16_t response_mask; /* of response_bytes: the mask of the last field, which follows it */
#endif
#if RS_EXTRAS
  uint8_t sized;      /* the request gives the size of its one output */
  uint8_t from_vault; /* the input that the secret port can bring */
#endif
} rs_command;

/* The members are the driver's own. */
typedef struct {
  rs_port port;
  const struct rs_engine *engine;   /* NULL without DMA */
  const struct rs_command *open;    /* it waits for more of its message */
  const struct rs_command *running; /* the engine has the rest of it */
  struct rs_target {
    uint8_t *data;
    size_t size;
  } targets[2]; /* the buffer for each field of the response */
  uint32_t status;
  uint16_t tag;
  uint8_t deferred; /* the next command is only to be started */
  uint8_t nested;   /* the response's second field is to be copied from its first */
  rs_memory memory;
  uint32_t unsent;
  uint8_t position;
  size_t drawn_size;
  uint8_t drawn[RS_MOST_DRAWN]; /* zeros, except while randomness or shares cross the bus */
  uint8_t commitment[64];
#if RS_MASKED
  uint8_t seeded; /* since the core's last wipe */
#endif
#if RS_HASHING
  rs_command shake; /* the row of the latest SHAKE, with the size of its output */
#endif
} rs_device;

/* Where a key is. Make one with the three functions below. */
typedef struct {
  const uint8_t *data;
  size_t size;
  unsigned source, slot;
} rs_key;

rs_key rs_expanded_key(const uint8_t *data, size_t size); /* public or secret, as encoded */
rs_key rs_seed_key(const uint8_t *seed, size_t size);
rs_key rs_slot_key(unsigned slot);

/* How a message is signed. NULL or all zeros: pure, no context, hedged. Dilithium needs NULL or
 * RS_FORM_INTERNAL. The message of RS_FORM_PRE_HASH is the hash's DER-encoded OID and then the
 * digest; that of RS_FORM_EXTERNAL_MU is mu. */
typedef struct {
  unsigned form;
  const uint8_t *context;
  size_t context_size;
  int deterministic;
} rs_signing;

/* Wipes the core and its slots, and checks that it is the build which this driver came with. */
rs_result rs_init(rs_device *device, const rs_port *port);

/* Drops any open command, wipes the core and its slots, and waits until that is done. */
rs_result rs_zeroize(rs_device *device);

#if RS_MASKED
/* Mixes bytes from `entropy` into the generator of the core's masks. After rs_init, a wipe or
 * RS_ERROR_NOT_SEEDED, the first call that has a secret does this by itself. If the core has lost
 * its seed unseen, as by a reset, rs_sign_end gives that error, and the message must go again. */
rs_result rs_reseed(rs_device *device);
#endif

const char *rs_result_name(rs_result result);

/* Zeroes memory in a way that the compiler keeps. */
void rs_wipe(void *data, size_t size);

/* ---- Keys. A seed of NULL and 0 is drawn from `entropy`. */

/* A secret_key of NULL and 0 is not kept, which suits a caller that keeps the seed. */
rs_result rs_keygen(rs_device *device, unsigned set, const uint8_t *seed, size_t seed_size,
                    uint8_t *public_key, size_t public_size, uint8_t *secret_key,
                    size_t secret_size);
rs_result rs_keygen_in_slot(rs_device *device, unsigned set, unsigned slot, const uint8_t *seed,
                            size_t seed_size, uint8_t *public_key, size_t public_size);

/* `hash` gets the hash of the public key; NULL and 0 if it is not wanted. */
rs_result rs_load_secret_key(rs_device *device, unsigned set, unsigned slot, const uint8_t *key,
                             size_t key_size, uint8_t *hash, size_t hash_size);
rs_result rs_load_public_key(rs_device *device, unsigned set, unsigned slot, const uint8_t *key,
                             size_t key_size, uint8_t *hash, size_t hash_size);
rs_result rs_erase(rs_device *device, unsigned slot);

/* ---- Key encapsulation. */

rs_result rs_encaps(rs_device *device, unsigned set, rs_key key, uint8_t *ciphertext,
                    size_t ciphertext_size, uint8_t *shared_secret, size_t shared_size);

/* A wrong ciphertext of the right size gives RS_OK and the implicit-rejection secret. */
rs_result rs_decaps(rs_device *device, unsigned set, rs_key key, const uint8_t *ciphertext,
                    size_t ciphertext_size, uint8_t *shared_secret, size_t shared_size);

/* ---- Signatures. */

rs_result rs_sign(rs_device *device, unsigned set, rs_key key, const rs_signing *how,
                  const uint8_t *message, size_t message_size, uint8_t *signature,
                  size_t signature_size);

/* RS_OK only if the core accepts and the c~ that it recomputed is the signature's. */
rs_result rs_verify(rs_device *device, unsigned set, rs_key key, const rs_signing *how,
                    const uint8_t *message, size_t message_size, const uint8_t *signature,
                    size_t signature_size);

/* The same for a message in pieces of any size: begin, update any number of times, then end or
 * cancel. No buffer need outlive its call. An error closes the command, so that a later end fails
 * too. Starting another command meanwhile is RS_ERROR_STATE, and leaves the open one as it is. */
rs_result rs_sign_begin(rs_device *device, unsigned set, rs_key key, const rs_signing *how);
rs_result rs_verify_begin(rs_device *device, unsigned set, rs_key key, const rs_signing *how,
                          const uint8_t *signature, size_t signature_size);
rs_result rs_update(rs_device *device, const uint8_t *message, size_t size);
rs_result rs_sign_end(rs_device *device, uint8_t *signature, size_t signature_size);
rs_result rs_verify_end(rs_device *device);
rs_result rs_cancel(rs_device *device); /* keeps the slots */

#if RS_HASHING
/* ---- Hashing. `function` is RS_OP_SHA3_256, _SHA3_512, _SHAKE128 or _SHAKE256. `digest_size` is
 * exactly 32 or 64 for the first two, and for a SHAKE from 1 to RS_MOST_DIGEST_BYTES. */
#define RS_MOST_DIGEST_BYTES 65528u

rs_result rs_hash(rs_device *device, unsigned function, const uint8_t *message, size_t message_size,
                  uint8_t *digest, size_t digest_size);

/* The same in pieces, with rs_update and rs_cancel as for a signature. */
rs_result rs_hash_begin(rs_device *device, unsigned function, size_t digest_size);
rs_result rs_hash_end(rs_device *device, uint8_t *digest, size_t digest_size);

#endif
#if RS_SECRET_PORT
/* ---- The secret port. */
#define RS_KEY_VAULT 3u

/* The seed that the vault offers, as the key of one decapsulation or signature. */
rs_key rs_vault_key(void);

/* As rs_keygen_in_slot, from that seed. */
rs_result rs_keygen_from_vault(rs_device *device, unsigned set, unsigned slot, uint8_t *public_key,
                               size_t public_size);

/* As rs_encaps and rs_decaps, but the shared secret goes to the cipher and not to the caller. */
rs_result rs_encaps_to_port(rs_device *device, unsigned set, rs_key key, uint8_t *ciphertext,
                            size_t ciphertext_size);
rs_result rs_decaps_to_port(rs_device *device, unsigned set, rs_key key, const uint8_t *ciphertext,
                            size_t ciphertext_size);

#endif
#if RS_SLOT_LOCK
/* Add this to the `slot` of a call that fills one, and rs_erase gives RS_ERROR_SLOT_LOCKED. The
 * lock goes with the key at every wipe of the core: rs_init, rs_zeroize, and the errors above. */
#define RS_LOCKED 0x100u

#endif
/* ---- Tests. A wrong answer is RS_ERROR_MISMATCH. */

/* Known answers for every level and every command that leaves the slots alone, with an implicit
 * rejection or an invalid signature. Signing meets every check that can reject an attempt. It needs
 * no buffer, and entropy only on a masked core. Run it on the built hardware at every start-up,
 * before any key is used: a core that synthesis has damaged can still answer RS_OK to all else. */
rs_result rs_self_test(rs_device *device);

/* Encapsulates and decapsulates, or signs and verifies. `work` holds RS_WORK_BYTES. Run it once on
 * each key pair that is made or imported, before its first use. */
rs_result rs_pairwise_test(rs_device *device, unsigned set, rs_key public_key, rs_key secret_key,
                           uint8_t *work, size_t work_size);

#ifdef __cplusplus
}
#endif
#endif
