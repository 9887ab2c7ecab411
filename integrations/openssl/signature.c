/* SPDX-License-Identifier: Apache-2.0
 *
 * ML-DSA (provider-signature(7)), on a whole message at a call. A message in pieces would hold the
 * core from one call to the next, against every other thread and operation.
 */
#include "provider.h"

#define MOST_CONTEXT 255 /* FIPS 204, Algorithm 2 */

typedef struct {
  provider *owner;
  const key *key;
  int deterministic, encodes, is_mu, fixed;
  uint8_t context[MOST_CONTEXT], rnd[RANDOMNESS_SIZE];
  size_t context_size;
} operation;

static void *new_operation(void *context, const char *properties) {
  operation *o = OPENSSL_zalloc(sizeof *o);
  (void)properties;
  if (o) *o = (operation){.owner = context, .encodes = 1};
  return o;
}

static void free_operation(void *own) { OPENSSL_clear_free(own, sizeof(operation)); }

static void *duplicate(void *own) { return OPENSSL_memdup(own, sizeof(operation)); }

/* ---- Parameters, as EVP_SIGNATURE-ML-DSA(7) has them. */

static const OSSL_PARAM *settable_params(void *own, void *context) {
  static const OSSL_PARAM known[] = {
      OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, NULL, 0),
      OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_TEST_ENTROPY, NULL, 0),
      OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_DETERMINISTIC, NULL),
      OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, NULL),
      OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MU, NULL),
      OSSL_PARAM_END,
  };
  (void)own, (void)context;
  return known;
}

static int get_int(provider *p, const OSSL_PARAM params[], const char *name, int *value) {
  const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, name);
  return !param || OSSL_PARAM_get_int(param, value) || FAIL(p, BAD_PARAMETER, "%s", name);
}

static int set_params(void *own, const OSSL_PARAM params[]) {
  operation *o = own;
  provider *p = o->owner;
  const OSSL_PARAM *context = OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_CONTEXT_STRING);
  void *to = o->context;
  size_t size = o->context_size;
  if (context && !OSSL_PARAM_get_octet_string(context, &to, MOST_CONTEXT, &size)) {
    return FAIL(p, BAD_PARAMETER, "a context has at most %d bytes", MOST_CONTEXT);
  }
  o->context_size = size;
  return get_randomness(p, params, OSSL_SIGNATURE_PARAM_TEST_ENTROPY, o->rnd, &o->fixed) &&
         get_int(p, params, OSSL_SIGNATURE_PARAM_DETERMINISTIC, &o->deterministic) &&
         get_int(p, params, OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, &o->encodes) &&
         get_int(p, params, OSSL_SIGNATURE_PARAM_MU, &o->is_mu);
}

static const OSSL_PARAM *gettable_params(void *own, void *context) {
  static const OSSL_PARAM known[] = {
      OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL, 0),
      OSSL_PARAM_END,
  };
  (void)own, (void)context;
  return known;
}

static int get_params(void *own, OSSL_PARAM params[]) {
  const operation *o = own;
  OSSL_PARAM *param = OSSL_PARAM_locate(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID);
  if (!param) return 1;
  if (!o->key) return FAIL(o->owner, MISSING_KEY, "no key has been given");
  /* In DER: SEQUENCE { OID 2.16.840.1.101.3.4.3.n }, with no parameters. */
  const uint8_t identifier[] = {0x30, 0x0b, 0x06, 0x09, 0x60, 0x86, 0x48,
                                0x01, 0x65, 0x03, 0x04, 0x03, o->key->level->last_arc};
  return OSSL_PARAM_set_octet_string(param, identifier, sizeof identifier);
}

/* ---- Signing and verifying. */

/* With no key, it goes on with the last one. */
static int init(void *own, void *given, const OSSL_PARAM params[]) {
  operation *o = own;
  if (given) o->key = given;
  o->is_mu = 0;
  return o->key ? set_params(o, params) : FAIL(o->owner, MISSING_KEY, "no key has been given");
}

static int digest_init(void *own, const char *digest, void *given, const OSSL_PARAM params[]) {
  const operation *o = own;
  if (digest && *digest) return FAIL(o->owner, BAD_PARAMETER, "ML-DSA takes no digest");
  return init(own, given, params);
}

static rs_signing how(const operation *o) {
  const int deterministic = o->deterministic && !o->fixed;
  if (o->is_mu) return (rs_signing){RS_FORM_EXTERNAL_MU, NULL, 0, deterministic};
  if (!o->encodes) return (rs_signing){RS_FORM_INTERNAL, NULL, 0, deterministic};
  return (rs_signing){RS_FORM_PURE, o->context, o->context_size, deterministic};
}

static int sign(void *own, uint8_t *signature, size_t *size, size_t room, const uint8_t *message,
                size_t message_size) {
  const operation *o = own;
  provider *p = o->owner;
  const level *sizes = o->key->level;
  const rs_signing way = how(o);
  if (!o->key->secret_key) return FAIL(p, MISSING_KEY, "no secret key");
  if (signature && room < sizes->result_size) return FAIL(p, BAD_LENGTH, "the buffer is too small");
  *size = sizes->result_size;
  if (!signature) return 1;
  const rs_key private = rs_expanded_key(o->key->secret_key, sizes->secret_size);
  return take_core(p, o->fixed ? o->rnd : NULL) &&
         give_back(p, rs_sign(&p->device, sizes->set, private, &way, message, message_size,
                              signature, sizes->result_size));
}

static int verify(void *own, const uint8_t *signature, size_t size, const uint8_t *message,
                  size_t message_size) {
  const operation *o = own;
  provider *p = o->owner;
  const level *sizes = o->key->level;
  const rs_signing way = how(o);
  if (!o->key->public_key) return FAIL(p, MISSING_KEY, "no public key");
  const rs_key public = rs_expanded_key(o->key->public_key, sizes->public_size);
  return size == sizes->result_size && take_core(p, NULL) &&
         give_back(p, rs_verify(&p->device, sizes->set, public, &way, message, message_size,
                                signature, size));
}

const OSSL_DISPATCH signature_functions[] = {
    FUNCTION(SIGNATURE_NEWCTX, new_operation),
    FUNCTION(SIGNATURE_FREECTX, free_operation),
    FUNCTION(SIGNATURE_DUPCTX, duplicate),
    FUNCTION(SIGNATURE_SET_CTX_PARAMS, set_params),
    FUNCTION(SIGNATURE_SETTABLE_CTX_PARAMS, settable_params),
    FUNCTION(SIGNATURE_GET_CTX_PARAMS, get_params),
    FUNCTION(SIGNATURE_GETTABLE_CTX_PARAMS, gettable_params),
    FUNCTION(SIGNATURE_SIGN_MESSAGE_INIT, init),
    FUNCTION(SIGNATURE_SIGN, sign),
    FUNCTION(SIGNATURE_VERIFY_MESSAGE_INIT, init),
    FUNCTION(SIGNATURE_VERIFY, verify),
    FUNCTION(SIGNATURE_DIGEST_SIGN_INIT, digest_init),
    FUNCTION(SIGNATURE_DIGEST_SIGN, sign),
    FUNCTION(SIGNATURE_DIGEST_VERIFY_INIT, digest_init),
    FUNCTION(SIGNATURE_DIGEST_VERIFY, verify),
    OSSL_DISPATCH_END,
};
