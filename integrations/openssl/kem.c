/* SPDX-License-Identifier: Apache-2.0
 *
 * ML-KEM (provider-kem(7)). The core makes the key checks of FIPS 203, 7.2 and 7.3, at each use.
 */
#include "provider.h"

typedef struct {
  provider *owner;
  const key *key;
  int fixed; /* the next encapsulation uses `m` */
  uint8_t m[RANDOMNESS_SIZE];
} operation;

static void *new_operation(void *context) {
  operation *o = OPENSSL_zalloc(sizeof *o);
  if (o) o->owner = context;
  return o;
}

static void free_operation(void *own) { OPENSSL_clear_free(own, sizeof(operation)); }

static const OSSL_PARAM *settable_params(void *own, void *context) {
  static const OSSL_PARAM known[] = {
      OSSL_PARAM_octet_string(OSSL_KEM_PARAM_IKME, NULL, 0),
      OSSL_PARAM_END,
  };
  (void)own, (void)context;
  return known;
}

static int set_params(void *own, const OSSL_PARAM params[]) {
  operation *o = own;
  return get_randomness(o->owner, params, OSSL_KEM_PARAM_IKME, o->m, &o->fixed);
}

static int encapsulate_init(void *own, void *given, const OSSL_PARAM params[]) {
  operation *o = own;
  o->key = given;
  if (!o->key || !o->key->public_key) return FAIL(o->owner, MISSING_KEY, "no public key");
  return set_params(o, params);
}

static int decapsulate_init(void *own, void *given, const OSSL_PARAM params[]) {
  operation *o = own;
  (void)params;
  o->key = given;
  return (o->key && o->key->secret_key) || FAIL(o->owner, MISSING_KEY, "no secret key");
}

/* Without buffers, these two give only the sizes. */
static int encapsulate(void *own, uint8_t *ciphertext, size_t *ciphertext_size, uint8_t *secret,
                       size_t *secret_size) {
  operation *o = own;
  provider *p = o->owner;
  const level *sizes = o->key->level;
  int done = ciphertext_size || secret_size;
  if (ciphertext) {
    if (!secret || !ciphertext_size || !secret_size || *ciphertext_size < sizes->result_size ||
        *secret_size < SHARED_SECRET_SIZE) {
      return FAIL(p, BAD_LENGTH, "a buffer is too small");
    }
    const rs_key public = rs_expanded_key(o->key->public_key, sizes->public_size);
    done = take_core(p, o->fixed ? o->m : NULL) &&
           give_back(p, rs_encaps(&p->device, sizes->set, public, ciphertext, sizes->result_size,
                                  secret, SHARED_SECRET_SIZE));
    OPENSSL_cleanse(o->m, sizeof o->m);
    o->fixed = 0;
  }
  if (ciphertext_size) *ciphertext_size = sizes->result_size;
  if (secret_size) *secret_size = SHARED_SECRET_SIZE;
  return done;
}

static int decapsulate(void *own, uint8_t *secret, size_t *secret_size, const uint8_t *ciphertext,
                       size_t ciphertext_size) {
  const operation *o = own;
  provider *p = o->owner;
  const level *sizes = o->key->level;
  if (!secret_size || (secret && *secret_size < SHARED_SECRET_SIZE)) {
    return FAIL(p, BAD_LENGTH, "the buffer is too small");
  }
  *secret_size = SHARED_SECRET_SIZE;
  if (!secret) return 1;
  if (ciphertext_size != sizes->result_size) {
    return FAIL(p, BAD_LENGTH, "the ciphertext must be %zu bytes", sizes->result_size);
  }
  const rs_key private = rs_expanded_key(o->key->secret_key, sizes->secret_size);
  return take_core(p, NULL) &&
         give_back(p, rs_decaps(&p->device, sizes->set, private, ciphertext, ciphertext_size,
                                secret, SHARED_SECRET_SIZE));
}

const OSSL_DISPATCH kem_functions[] = {
    FUNCTION(KEM_NEWCTX, new_operation),
    FUNCTION(KEM_FREECTX, free_operation),
    FUNCTION(KEM_SET_CTX_PARAMS, set_params),
    FUNCTION(KEM_SETTABLE_CTX_PARAMS, settable_params),
    FUNCTION(KEM_ENCAPSULATE_INIT, encapsulate_init),
    FUNCTION(KEM_ENCAPSULATE, encapsulate),
    FUNCTION(KEM_DECAPSULATE_INIT, decapsulate_init),
    FUNCTION(KEM_DECAPSULATE, decapsulate),
    OSSL_DISPATCH_END,
};
