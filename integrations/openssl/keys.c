/* SPDX-License-Identifier: Apache-2.0
 *
 * Key management (provider-keymgmt(7)) for every level. Keys stay in the CPU's memory, in their
 * standard encodings; OpenSSL's default provider reads and writes their files.
 */
#include <openssl/rand.h>
#include <string.h>

#include "provider.h"

#define PUBLIC OSSL_KEYMGMT_SELECT_PUBLIC_KEY
#define PRIVATE OSSL_KEYMGMT_SELECT_PRIVATE_KEY
#define SEED OSSL_PKEY_PARAM_ML_KEM_SEED /* ML-DSA's has the same name */
#define MOST_SEED 64

static key *new_key(provider *owner, const level *own) {
  key *k = OPENSSL_zalloc(sizeof *k);
  if (k) *k = (key){.owner = owner, .level = own};
  return k;
}

static void empty(key *k) {
  OPENSSL_secure_clear_free(k->seed, k->level->seed_size);
  OPENSSL_secure_clear_free(k->secret_key, k->level->secret_size);
  OPENSSL_secure_clear_free(k->public_key, k->level->public_size);
  k->seed = k->secret_key = k->public_key = NULL;
}

static void free_key(void *own) {
  if (own) empty(own);
  OPENSSL_free(own);
}

/* Gives a key one of its parts: a copy of `data`, or zeros. */
static int add(const key *k, uint8_t **part, const void *data, size_t size) {
  if (!(*part = OPENSSL_secure_zalloc(size))) return FAIL(k->owner, NO_MEMORY, "for a key");
  if (data) memcpy(*part, data, size);
  return 1;
}

/* Finds a parameter of exactly this size. `*data` is NULL if it is absent. */
static int find(provider *p, const OSSL_PARAM params[], const char *name, size_t size,
                const void **data) {
  const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, name);
  size_t given = 0;
  *data = NULL;
  if (!param || (OSSL_PARAM_get_octet_string_ptr(param, data, &given) && given == size)) return 1;
  return FAIL(p, BAD_KEY, "%s must be %zu bytes, not %zu", name, size, given);
}

/* Has the core make the key of this seed. */
static int expand(key *k, const uint8_t *seed) {
  const level *own = k->level;
  provider *p = k->owner;
  return add(k, &k->seed, seed, own->seed_size) && add(k, &k->public_key, NULL, own->public_size) &&
         add(k, &k->secret_key, NULL, own->secret_size) && take_core(p, NULL) &&
         give_back(p, rs_keygen(&p->device, own->set, seed, own->seed_size, k->public_key,
                                own->public_size, k->secret_key, own->secret_size));
}

static int has(const void *own, int selection) {
  const key *k = own;
  return k && (!(selection & PUBLIC) || k->public_key) && (!(selection & PRIVATE) || k->secret_key);
}

static int match(const void *first, const void *second, int selection) {
  const key *a = first, *b = second;
  if (a->level != b->level) return 0;
  if (!(selection & OSSL_KEYMGMT_SELECT_KEYPAIR)) return 1;
  if (a->public_key && b->public_key) {
    return memcmp(a->public_key, b->public_key, a->level->public_size) == 0;
  }
  return a->secret_key && b->secret_key &&
         CRYPTO_memcmp(a->secret_key, b->secret_key, a->level->secret_size) == 0;
}

static void *duplicate(const void *own, int selection) {
  const key *from = own;
  const level *sizes = from->level;
  const int secrets = selection & PRIVATE, any = selection & OSSL_KEYMGMT_SELECT_KEYPAIR;
  key *k = new_key(from->owner, sizes);
  if (k && (!any || !from->public_key ||
            add(k, &k->public_key, from->public_key, sizes->public_size)) &&
      (!secrets || !from->secret_key ||
       add(k, &k->secret_key, from->secret_key, sizes->secret_size)) &&
      (!secrets || !from->seed || add(k, &k->seed, from->seed, sizes->seed_size))) {
    return k;
  }
  free_key(k);
  return NULL;
}

/* ---- Import and export. */

static const OSSL_PARAM *part_types(int selection) {
  static const OSSL_PARAM types[] = {
      OSSL_PARAM_octet_string(SEED, NULL, 0),
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0),
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),
      OSSL_PARAM_END,
  };
  return selection & OSSL_KEYMGMT_SELECT_KEYPAIR ? types : NULL;
}

/* A seed is expanded only if no secret key comes with it, and is dropped otherwise: nothing here
 * could vouch that the two agree. */
static int take_parts(key *k, int selection, const OSSL_PARAM params[]) {
  const level *own = k->level;
  provider *p = k->owner;
  const void *seed = NULL, *secret = NULL, *public;
  if (!find(p, params, OSSL_PKEY_PARAM_PUB_KEY, own->public_size, &public)) return 0;
  if (selection & PRIVATE) {
    if (!find(p, params, SEED, own->seed_size, &seed)) return 0;
    if (!find(p, params, OSSL_PKEY_PARAM_PRIV_KEY, own->secret_size, &secret)) return 0;
  }
  if (!seed && !secret && !public) return FAIL(p, MISSING_KEY, "there is nothing to import");
  if (secret && !add(k, &k->secret_key, secret, own->secret_size)) return 0;
  if (!secret && seed && !expand(k, seed)) return 0;
  if (secret && own->is_kem) { /* FIPS 203, Algorithm 16: dk_PKE, ek, H(ek) and z */
    const uint8_t *within = k->secret_key + own->secret_size - own->public_size - 64;
    if (!add(k, &k->public_key, within, own->public_size)) return 0;
  }
  if (!public) return 1;
  if (!k->public_key) return add(k, &k->public_key, public, own->public_size);
  return memcmp(public, k->public_key, own->public_size) == 0 ||
         FAIL(p, BAD_KEY, "the public key is not the secret key's");
}

static int import(void *own, int selection, const OSSL_PARAM params[]) {
  key *k = own;
  if (!k || !(selection & OSSL_KEYMGMT_SELECT_KEYPAIR)) return 0;
  if (k->public_key || k->secret_key) return FAIL(k->owner, BAD_KEY, "a key cannot be changed");
  if (take_parts(k, selection, params)) return 1;
  empty(k);
  return 0;
}

static int export(void *own, int selection, OSSL_CALLBACK *take, void *argument) {
  const key *k = own;
  OSSL_PARAM params[4], *next = params;
  if (!k || !(selection & OSSL_KEYMGMT_SELECT_KEYPAIR)) return 0;
  if ((selection & PRIVATE) && k->seed) {
    *next++ = OSSL_PARAM_construct_octet_string(SEED, k->seed, k->level->seed_size);
  }
  if ((selection & PRIVATE) && k->secret_key) {
    *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, k->secret_key,
                                                k->level->secret_size);
  }
  if ((selection & PUBLIC) && k->public_key) {
    *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, k->public_key,
                                                k->level->public_size);
  }
  *next = OSSL_PARAM_construct_end();
  return next == params ? FAIL(k->owner, MISSING_KEY, "there is nothing to export")
                        : take(params, argument);
}

/* ---- Parameters. */

static const OSSL_PARAM *gettable_params(void *context) {
  static const OSSL_PARAM known[] = {
      OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),
      OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),
      OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL),
      OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, NULL, 0),
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0),
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0),
      OSSL_PARAM_octet_string(SEED, NULL, 0),
      OSSL_PARAM_END,
  };
  (void)context;
  return known;
}

static int give_int(OSSL_PARAM params[], const char *name, int value) {
  OSSL_PARAM *param = OSSL_PARAM_locate(params, name);
  return !param || OSSL_PARAM_set_int(param, value);
}

static int give_part(OSSL_PARAM params[], const char *name, const uint8_t *part, size_t size) {
  OSSL_PARAM *param = OSSL_PARAM_locate(params, name);
  return !param || !part || OSSL_PARAM_set_octet_string(param, part, size);
}

static int get_params(void *own, OSSL_PARAM params[]) {
  const key *k = own;
  const level *sizes = k->level;
  /* The empty name says that ML-DSA signs the message itself, and takes no digest. */
  OSSL_PARAM *digest = OSSL_PARAM_locate(params, OSSL_PKEY_PARAM_MANDATORY_DIGEST);
  return (!digest || sizes->is_kem || OSSL_PARAM_set_utf8_string(digest, "")) &&
         give_int(params, OSSL_PKEY_PARAM_BITS, sizes->bits) &&
         give_int(params, OSSL_PKEY_PARAM_SECURITY_BITS, sizes->security_bits) &&
         give_int(params, OSSL_PKEY_PARAM_MAX_SIZE, (int)sizes->result_size) &&
         give_part(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, k->public_key, sizes->public_size) &&
         give_part(params, OSSL_PKEY_PARAM_PUB_KEY, k->public_key, sizes->public_size) &&
         give_part(params, OSSL_PKEY_PARAM_PRIV_KEY, k->secret_key, sizes->secret_size) &&
         give_part(params, SEED, k->seed, sizes->seed_size);
}

static const OSSL_PARAM *settable_params(void *context) {
  static const OSSL_PARAM known[] = {
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0),
      OSSL_PARAM_END,
  };
  (void)context;
  return known;
}

/* This is how TLS gives an empty key its peer's share. */
static int set_params(void *own, const OSSL_PARAM params[]) {
  key *k = own;
  const size_t size = k->level->public_size;
  const void *public;
  if (!find(k->owner, params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, size, &public)) return 0;
  if (!public) return 1;
  if (k->public_key || k->secret_key) return FAIL(k->owner, BAD_KEY, "a key cannot be changed");
  return add(k, &k->public_key, public, size);
}

/* ---- Generation. */

typedef struct {
  provider *owner;
  const level *level;
  int selection, seeded;
  uint8_t seed[MOST_SEED];
} generation;

static const OSSL_PARAM *gen_settable_params(void *own, void *context) {
  static const OSSL_PARAM known[] = {OSSL_PARAM_octet_string(SEED, NULL, 0), OSSL_PARAM_END};
  (void)own, (void)context;
  return known;
}

static int gen_set_params(void *own, const OSSL_PARAM params[]) {
  generation *g = own;
  const void *seed;
  if (!find(g->owner, params, SEED, g->level->seed_size, &seed)) return 0;
  if (seed) memcpy(g->seed, seed, g->level->seed_size);
  g->seeded |= seed != NULL;
  return 1;
}

static void gen_cleanup(void *own) { OPENSSL_clear_free(own, sizeof(generation)); }

static void *gen_init(provider *owner, const level *own, int selection, const OSSL_PARAM params[]) {
  generation *g = OPENSSL_zalloc(sizeof *g);
  if (g) *g = (generation){.owner = owner, .level = own, .selection = selection};
  if (g && gen_set_params(g, params)) return g;
  gen_cleanup(g);
  return NULL;
}

/* Without the key pair among its selection it makes an empty key. A given seed serves once. */
static void *gen(void *own, OSSL_CALLBACK *progress, void *argument) {
  generation *g = own;
  provider *p = g->owner;
  key *k = new_key(p, g->level);
  (void)progress, (void)argument;
  if (!k || !(g->selection & OSSL_KEYMGMT_SELECT_KEYPAIR)) return k;
  const int drawn =
      g->seeded || RAND_priv_bytes_ex(p->library, g->seed, g->level->seed_size, 256) == 1;
  const int made = drawn ? expand(k, g->seed) : FAIL(p, RS_ERROR_ENTROPY, "for a seed");
  OPENSSL_cleanse(g->seed, sizeof g->seed);
  g->seeded = 0;
  if (made) return k;
  free_key(k);
  return NULL;
}

#define DEFINE_KEYMGMT(name, names)                                                      \
  static void *new_##name(void *context) { return new_key(context, &name); }             \
  static void *gen_init_##name(void *context, int selection, const OSSL_PARAM given[]) { \
    return gen_init(context, &name, selection, given);                                   \
  }                                                                                      \
  const OSSL_DISPATCH name##_keymgmt[] = {                                               \
      FUNCTION(KEYMGMT_NEW, new_##name),                                                 \
      FUNCTION(KEYMGMT_FREE, free_key),                                                  \
      FUNCTION(KEYMGMT_HAS, has),                                                        \
      FUNCTION(KEYMGMT_MATCH, match),                                                    \
      FUNCTION(KEYMGMT_DUP, duplicate),                                                  \
      FUNCTION(KEYMGMT_IMPORT, import),                                                  \
      FUNCTION(KEYMGMT_IMPORT_TYPES, part_types),                                        \
      FUNCTION(KEYMGMT_EXPORT, export),                                                  \
      FUNCTION(KEYMGMT_EXPORT_TYPES, part_types),                                        \
      FUNCTION(KEYMGMT_GET_PARAMS, get_params),                                          \
      FUNCTION(KEYMGMT_GETTABLE_PARAMS, gettable_params),                                \
      FUNCTION(KEYMGMT_SET_PARAMS, set_params),                                          \
      FUNCTION(KEYMGMT_SETTABLE_PARAMS, settable_params),                                \
      FUNCTION(KEYMGMT_GEN_INIT, gen_init_##name),                                       \
      FUNCTION(KEYMGMT_GEN_SET_PARAMS, gen_set_params),                                  \
      FUNCTION(KEYMGMT_GEN_SETTABLE_PARAMS, gen_settable_params),                        \
      FUNCTION(KEYMGMT_GEN, gen),                                                        \
      FUNCTION(KEYMGMT_GEN_CLEANUP, gen_cleanup),                                        \
      OSSL_DISPATCH_END,                                                                 \
  };
KEM_LEVELS(DEFINE_KEYMGMT)
DSA_LEVELS(DEFINE_KEYMGMT)
