/* SPDX-License-Identifier: Apache-2.0
 *
 * The operations of rs_driver.h, each as a request and its outputs.
 */
#include "rs_response.h"

rs_key rs_expanded_key(const uint8_t *data, size_t size) {
  return (rs_key){data, size, RS_KEY_EXPANDED, 0};
}

rs_key rs_seed_key(const uint8_t *seed, size_t size) {
  return (rs_key){seed, size, RS_KEY_SEED, 0};
}

rs_key rs_slot_key(unsigned slot) { return (rs_key){NULL, 0, RS_KEY_SLOT, slot}; }

/* A request whose first input is the key. */
static rs_request keyed(unsigned set, unsigned operation, rs_key key) {
  const int secret = operation == RS_OP_DECAPS || operation == RS_OP_SIGN;
#if RS_SECRET_PORT
  if (key.source == RS_KEY_VAULT) {
    return (rs_request){
        .set = set, .operation = operation, .key_source = RS_KEY_SEED, .secret_in = 1};
  }
#endif
  const rs_field_name name = key.source == RS_KEY_SEED ? RS_FIELD_SEED
                             : secret                  ? RS_FIELD_SECRET_KEY
                                                       : RS_FIELD_PUBLIC_KEY;
  return (rs_request){.set = set, .operation = operation, .key_source = key.source,
                      .slot = key.slot, .inputs = {{name, key.data, key.size}}};
}

static rs_output if_wanted(rs_field_name name, uint8_t *data, size_t size) {
  return (rs_output){data || size ? name : RS_FIELD_NONE, data, size, NULL};
}

rs_result rs_keygen(rs_device *device, unsigned set, const uint8_t *seed, size_t seed_size,
                    uint8_t *public_key, size_t public_size, uint8_t *secret_key,
                    size_t secret_size) {
  const rs_request request = {
      .set = set, .operation = RS_OP_KEYGEN, .inputs = {{RS_FIELD_RANDOMNESS, seed, seed_size}}};
  const rs_output outputs[] = {{RS_FIELD_PUBLIC_KEY, public_key, public_size, NULL},
                               if_wanted(RS_FIELD_SECRET_KEY, secret_key, secret_size)};
  return rs_execute(device, &request, NULL, 0, outputs);
}

/* The members of a request that say which slot it fills. */
#if RS_SLOT_LOCK
#define INTO(place) .store = 1, .slot = (place) & ~RS_LOCKED, .lock = ((place) & RS_LOCKED) != 0
#else
#define INTO(place) .store = 1, .slot = (place)
#endif

static rs_result fill_slot(rs_device *device, unsigned set, unsigned operation, unsigned slot,
                           rs_input input, rs_output output) {
  const rs_request request = {.set = set, .operation = operation, INTO(slot), .inputs = {input}};
  const rs_output outputs[RS_MOST_OUTPUTS] = {output};
  return rs_execute(device, &request, NULL, 0, outputs);
}

rs_result rs_keygen_in_slot(rs_device *device, unsigned set, unsigned slot, const uint8_t *seed,
                            size_t seed_size, uint8_t *public_key, size_t public_size) {
  return fill_slot(device, set, RS_OP_KEYGEN, slot,
                   (rs_input){RS_FIELD_RANDOMNESS, seed, seed_size},
                   (rs_output){RS_FIELD_PUBLIC_KEY, public_key, public_size, NULL});
}

rs_result rs_load_secret_key(rs_device *device, unsigned set, unsigned slot, const uint8_t *key,
                             size_t key_size, uint8_t *hash, size_t hash_size) {
  return fill_slot(device, set, RS_OP_LOAD_SECRET_KEY, slot,
                   (rs_input){RS_FIELD_SECRET_KEY, key, key_size},
                   if_wanted(RS_FIELD_KEY_HASH, hash, hash_size));
}

rs_result rs_load_public_key(rs_device *device, unsigned set, unsigned slot, const uint8_t *key,
                             size_t key_size, uint8_t *hash, size_t hash_size) {
  return fill_slot(device, set, RS_OP_LOAD_PUBLIC_KEY, slot,
                   (rs_input){RS_FIELD_PUBLIC_KEY, key, key_size},
                   if_wanted(RS_FIELD_KEY_HASH, hash, hash_size));
}

rs_result rs_erase(rs_device *device, unsigned slot) {
  const rs_request request = {.set = RS_PARAMETER_SET, .operation = RS_OP_ERASE, .slot = slot};
  return rs_execute(device, &request, NULL, 0, rs_no_outputs);
}

rs_result rs_encaps(rs_device *device, unsigned set, rs_key key, uint8_t *ciphertext,
                    size_t ciphertext_size, uint8_t *shared_secret, size_t shared_size) {
  const rs_request request = keyed(set, RS_OP_ENCAPS, key);
  const rs_output outputs[] = {{RS_FIELD_CIPHERTEXT, ciphertext, ciphertext_size, NULL},
                               {RS_FIELD_SHARED_SECRET, shared_secret, shared_size, NULL}};
  return rs_execute(device, &request, NULL, 0, outputs);
}

rs_result rs_decaps(rs_device *device, unsigned set, rs_key key, const uint8_t *ciphertext,
                    size_t ciphertext_size, uint8_t *shared_secret, size_t shared_size) {
  rs_request request = keyed(set, RS_OP_DECAPS, key);
  const rs_output outputs[RS_MOST_OUTPUTS] = {
      {RS_FIELD_SHARED_SECRET, shared_secret, shared_size, NULL}};
  request.inputs[1] = (rs_input){RS_FIELD_CIPHERTEXT, ciphertext, ciphertext_size};
  return rs_execute(device, &request, NULL, 0, outputs);
}

#if RS_SECRET_PORT
rs_key rs_vault_key(void) { return (rs_key){NULL, 0, RS_KEY_VAULT, 0}; }

rs_result rs_keygen_from_vault(rs_device *device, unsigned set, unsigned slot, uint8_t *public_key,
                               size_t public_size) {
  const rs_request request = {.set = set, .operation = RS_OP_KEYGEN, INTO(slot), .secret_in = 1};
  const rs_output outputs[RS_MOST_OUTPUTS] = {{RS_FIELD_PUBLIC_KEY, public_key, public_size, NULL}};
  return rs_execute(device, &request, NULL, 0, outputs);
}

rs_result rs_encaps_to_port(rs_device *device, unsigned set, rs_key key, uint8_t *ciphertext,
                            size_t ciphertext_size) {
  rs_request request = keyed(set, RS_OP_ENCAPS, key);
  const rs_output outputs[RS_MOST_OUTPUTS] = {
      {RS_FIELD_CIPHERTEXT, ciphertext, ciphertext_size, NULL}};
  request.secret_out = 1;
  return rs_execute(device, &request, NULL, 0, outputs);
}

rs_result rs_decaps_to_port(rs_device *device, unsigned set, rs_key key, const uint8_t *ciphertext,
                            size_t ciphertext_size) {
  rs_request request = keyed(set, RS_OP_DECAPS, key);
  request.inputs[1] = (rs_input){RS_FIELD_CIPHERTEXT, ciphertext, ciphertext_size};
  request.secret_out = 1;
  return rs_execute(device, &request, NULL, 0, rs_no_outputs);
}

#endif
rs_result rs_sign_begin(rs_device *device, unsigned set, rs_key key, const rs_signing *how) {
  rs_request request = keyed(set, RS_OP_SIGN, key);
  request.how = how;
  return rs_start(device, &request);
}

rs_result rs_sign_end(rs_device *device, uint8_t *signature, size_t signature_size) {
  const rs_output outputs[RS_MOST_OUTPUTS] = {
      {RS_FIELD_SIGNATURE, signature, signature_size, NULL}};
  return rs_finish(device, RS_OP_SIGN, outputs);
}

rs_result rs_sign(rs_device *device, unsigned set, rs_key key, const rs_signing *how,
                  const uint8_t *message, size_t message_size, uint8_t *signature,
                  size_t signature_size) {
  rs_request request = keyed(set, RS_OP_SIGN, key);
  const rs_output outputs[RS_MOST_OUTPUTS] = {
      {RS_FIELD_SIGNATURE, signature, signature_size, NULL}};
  request.how = how;
  return rs_execute(device, &request, message, message_size, outputs);
}

rs_result rs_verify_begin(rs_device *device, unsigned set, rs_key key, const rs_signing *how,
                          const uint8_t *signature, size_t signature_size) {
  rs_request request = keyed(set, RS_OP_VERIFY, key);
  request.inputs[1] = (rs_input){RS_FIELD_SIGNATURE, signature, signature_size};
  request.how = how;
  return rs_start(device, &request);
}

rs_result rs_verify_end(rs_device *device) {
  return rs_finish(device, RS_OP_VERIFY, rs_no_outputs);
}

rs_result rs_verify(rs_device *device, unsigned set, rs_key key, const rs_signing *how,
                    const uint8_t *message, size_t message_size, const uint8_t *signature,
                    size_t signature_size) {
  rs_request request = keyed(set, RS_OP_VERIFY, key);
  request.inputs[1] = (rs_input){RS_FIELD_SIGNATURE, signature, signature_size};
  request.how = how;
  return rs_execute(device, &request, message, message_size, rs_no_outputs);
}
