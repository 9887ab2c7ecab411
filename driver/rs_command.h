/* SPDX-License-Identifier: Apache-2.0
 *
 * Any command, by its named fields. rs_driver.h is built on this; call it directly for
 * pke_keygen, encrypt and decrypt, or to encapsulate with given randomness. The rules of
 * rs_driver.h apply.
 */
#ifndef RS_COMMAND_H
#define RS_COMMAND_H

#include "rs_driver.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  RS_FIELD_NONE,
  RS_FIELD_RANDOMNESS,
  RS_FIELD_SEED,
  RS_FIELD_PUBLIC_KEY,
  RS_FIELD_SECRET_KEY,
  RS_FIELD_KEY_HASH,
  RS_FIELD_CIPHERTEXT,
  RS_FIELD_SHARED_SECRET,
  RS_FIELD_MESSAGE,
  RS_FIELD_SIGNATURE,
  RS_FIELD_COMMITMENT_HASH,
  RS_FIELD_IDENTITY,
  RS_FIELD_DIGEST
} rs_field_name;

typedef struct {
  rs_field_name name;
  const uint8_t *data;
  size_t size;
} rs_input;

/* The field is stored in `data`, or else compared with `expected`. */
typedef struct {
  rs_field_name name;
  uint8_t *data;
  size_t size;
  const uint8_t *expected;
} rs_output;

/* Inputs come in any order. Randomness that is left out is drawn from `entropy`. */
typedef struct {
  unsigned set, operation, key_source, store, slot;
  rs_input inputs[RS_MOST_INPUTS];
  const rs_signing *how;
#if RS_EXTRAS
  int secret_in, secret_out, lock; /* as in the header; with secret_in, no seed is given */
  size_t digest_size;              /* of a SHAKE */
#endif
} rs_request;

extern const rs_command rs_commands[RS_COMMANDS];

const rs_command *rs_find_command(const rs_request *request); /* NULL if it was not built */

/* Sends everything before the message, and leaves the command open for rs_update. */
rs_result rs_start(rs_device *device, const rs_request *request);

/* Ends the open command, which must be this operation, and reads the response. Fields that no
 * output names are dropped. */
rs_result rs_finish(rs_device *device, unsigned operation,
                    const rs_output outputs[RS_MOST_OUTPUTS]);

/* Start, update and finish. */
rs_result rs_execute(rs_device *device, const rs_request *request, const uint8_t *message,
                     size_t message_size, const rs_output outputs[RS_MOST_OUTPUTS]);

#ifdef __cplusplus
}
#endif
#endif
