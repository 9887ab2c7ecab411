/* SPDX-License-Identifier: Apache-2.0
 *
 * The provider itself: its start, its errors, its list of algorithms, and the turn at the core.
 */
#include "provider.h"

#include <openssl/prov_ssl.h>
#include <openssl/rand.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* FIPS 203, Table 3, and FIPS 204, Table 2. `bits` are as OpenSSL's own keys report them. */
const level ml_kem_512 = {1, 1, 512, 128, 64, 800, 1632, 768, 0};
const level ml_kem_768 = {2, 1, 768, 192, 64, 1184, 2400, 1088, 0};
const level ml_kem_1024 = {3, 1, 1024, 256, 64, 1568, 3168, 1568, 0};
const level ml_dsa_44 = {7, 0, 8 * 1312, 128, 32, 1312, 2560, 2420, 17};
const level ml_dsa_65 = {8, 0, 8 * 1952, 192, 32, 1952, 4032, 3309, 18};
const level ml_dsa_87 = {9, 0, 8 * 2592, 256, 32, 2592, 4896, 4627, 19};

static int is_built(const level *own) { return RS_BUILT_PARAMETER_SETS >> own->set & 1; }

/* ---- Errors. */

int fail_at(provider *p, const char *file, int line, const char *function, uint32_t reason,
            const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (p->starting) {
    p->start_error = reason;
    vsnprintf(p->cause, sizeof p->cause, format, arguments);
  } else {
    p->new_error(p->handle);
    p->set_error_debug(p->handle, file, line, function);
    p->set_error(p->handle, reason, format, arguments);
  }
  va_end(arguments);
  return 0;
}

static const OSSL_ITEM *reason_strings(void *context) {
#define REASON(result) {result, #result},
  static const OSSL_ITEM reasons[] = {
      RS_DRIVER_ERRORS(REASON) RS_CORE_ERRORS(REASON)
      {NO_DEVICE, "no core"},
      {BAD_KEY, "bad key"},
      {MISSING_KEY, "missing key"},
      {BAD_LENGTH, "bad length"},
      {BAD_PARAMETER, "bad parameter"},
      {NO_MEMORY, "out of memory"},
      {FORKED, "the core belongs to the parent process"},
      {0, NULL},
  };
  (void)context;
  return reasons;
}

/* ---- The turn at the core. */

int take_core(provider *p, const uint8_t *fixed_randomness) {
  if (p->start_error) return FAIL(p, p->start_error, "the core did not start: %s", p->cause);
  if (!p->way.usable(p->way.state)) return FAIL(p, FORKED, "load the provider after the fork");
  pthread_mutex_lock(&p->mutex);
  p->fixed_randomness = fixed_randomness;
  return 1;
}

int give_back(provider *p, rs_result result) {
  p->fixed_randomness = NULL;
  pthread_mutex_unlock(&p->mutex);
  if (result == RS_OK || result == RS_ERROR_INVALID_SIGNATURE) return result == RS_OK;
  return FAIL(p, result, "%s", rs_result_name(result));
}

/* A masked core's driver draws its masks here too, and those must never be the fixed bytes. */
static int draw(void *user, uint8_t *out, size_t size) {
  const provider *p = user;
  if (!RS_MASKED && p->fixed_randomness && size == RANDOMNESS_SIZE) {
    memcpy(out, p->fixed_randomness, size);
    return 0;
  }
  return RAND_priv_bytes_ex(p->library, out, size, 256) == 1 ? 0 : -1;
}

int get_randomness(provider *p, const OSSL_PARAM params[], const char *name,
                   uint8_t out[RANDOMNESS_SIZE], int *given) {
  const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, name);
  void *to = out;
  size_t size = 0;
  if (!param) return 1;
  if (RS_MASKED) return FAIL(p, BAD_PARAMETER, "a masked core takes no %s", name);
  *given = OSSL_PARAM_get_octet_string(param, &to, RANDOMNESS_SIZE, &size) &&
           size == RANDOMNESS_SIZE;
  return *given || FAIL(p, BAD_PARAMETER, "%s must be %d bytes", name, RANDOMNESS_SIZE);
}

/* ---- What is on offer. */

typedef struct {
  const level *level;
  OSSL_ALGORITHM algorithm;
} offer;

#define PROPERTIES "provider=ringsmith"
#define KEYS(name, names) {&name, {names, PROPERTIES, name##_keymgmt, NULL}},
#define KEM(name, names) {&name, {names, PROPERTIES, kem_functions, NULL}},
#define SIGNATURE(name, names) {&name, {names, PROPERTIES, signature_functions, NULL}},

static const offer all_keys[] = {KEM_LEVELS(KEYS) DSA_LEVELS(KEYS)};
static const offer all_kems[] = {KEM_LEVELS(KEM)};
static const offer all_signatures[] = {DSA_LEVELS(SIGNATURE)};

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Each ends with an entry of zeros. */
static OSSL_ALGORITHM keys[COUNT(all_keys) + 1], kems[COUNT(all_kems) + 1],
    signatures[COUNT(all_signatures) + 1];

static void keep_built(OSSL_ALGORITHM *out, const offer *all, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    if (is_built(all[i].level)) *out++ = all[i].algorithm;
  }
}

static void list_algorithms(void) {
  keep_built(keys, all_keys, COUNT(all_keys));
  keep_built(kems, all_kems, COUNT(all_kems));
  keep_built(signatures, all_signatures, COUNT(all_signatures));
}

static const OSSL_ALGORITHM *query(void *context, int operation, int *no_cache) {
  (void)context;
  *no_cache = 0;
  if (operation == OSSL_OP_KEYMGMT) return keys;
  if (operation == OSSL_OP_KEM) return kems;
  return operation == OSSL_OP_SIGNATURE ? signatures : NULL;
}

/* libssl takes a signature scheme only from the provider whose keys it would use for it. The
 * groups of the default provider serve as they are. */
static int capabilities(void *context, const char *wanted, OSSL_CALLBACK *take, void *argument) {
  static const struct {
    const level *level;
    char *tls_name, *name, *oid;
    unsigned code_point;
  } schemes[] = {
      {&ml_dsa_44, "mldsa44", "ML-DSA-44", "2.16.840.1.101.3.4.3.17", 0x0904},
      {&ml_dsa_65, "mldsa65", "ML-DSA-65", "2.16.840.1.101.3.4.3.18", 0x0905},
      {&ml_dsa_87, "mldsa87", "ML-DSA-87", "2.16.840.1.101.3.4.3.19", 0x0906},
  };
  (void)context;
  if (OPENSSL_strcasecmp(wanted, "TLS-SIGALG") != 0) return 1;
  for (size_t i = 0; i < COUNT(schemes); ++i) {
    unsigned code = schemes[i].code_point, bits = (unsigned)schemes[i].level->security_bits;
    int oldest = TLS1_3_VERSION, newest = 0, never = -1;
    char *const tls_name = schemes[i].tls_name;
    const OSSL_PARAM params[] = {
        OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_SIGALG_IANA_NAME, tls_name, 0),
        OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_SIGALG_NAME, schemes[i].name, 0),
        OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_SIGALG_OID, schemes[i].oid, 0),
        OSSL_PARAM_construct_uint(OSSL_CAPABILITY_TLS_SIGALG_CODE_POINT, &code),
        OSSL_PARAM_construct_uint(OSSL_CAPABILITY_TLS_SIGALG_SECURITY_BITS, &bits),
        OSSL_PARAM_construct_int(OSSL_CAPABILITY_TLS_SIGALG_MIN_TLS, &oldest),
        OSSL_PARAM_construct_int(OSSL_CAPABILITY_TLS_SIGALG_MAX_TLS, &newest),
        OSSL_PARAM_construct_int(OSSL_CAPABILITY_TLS_SIGALG_MIN_DTLS, &never),
        OSSL_PARAM_construct_int(OSSL_CAPABILITY_TLS_SIGALG_MAX_DTLS, &never),
        OSSL_PARAM_END,
    };
    if (is_built(schemes[i].level) && !take(params, argument)) return 0;
  }
  return 1;
}

static const OSSL_PARAM *gettable_params(void *context) {
  static const OSSL_PARAM known[] = {
      OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
      OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
      OSSL_PARAM_END,
  };
  (void)context;
  return known;
}

static int get_params(void *context, OSSL_PARAM params[]) {
  OSSL_PARAM *name = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_NAME);
  OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);
  return (!name || OSSL_PARAM_set_utf8_ptr(name, "ringsmith core")) &&
         (!status || OSSL_PARAM_set_int(status, !((provider *)context)->start_error));
}

/* ---- Start and end. */

static void teardown(void *context) {
  provider *p = context;
  if (p->way.close) p->way.close(p->way.state);
  OSSL_LIB_CTX_free(p->library);
  pthread_mutex_destroy(&p->mutex);
  OPENSSL_clear_free(p, sizeof *p);
}

static int open_core(provider *p, OSSL_FUNC_core_get_params_fn *get_settings) {
  char *device = NULL, *simulator = NULL, *log = NULL, *self_test = "yes";
  OSSL_PARAM settings[] = {
      OSSL_PARAM_utf8_ptr("device", &device, 0),
      OSSL_PARAM_utf8_ptr("simulator", &simulator, 0),
      OSSL_PARAM_utf8_ptr("log", &log, 0),
      OSSL_PARAM_utf8_ptr("self_test", &self_test, 0),
      OSSL_PARAM_END,
  };
  if (!get_settings(p->handle, settings) || !device == !simulator) {
    return FAIL(p, NO_DEVICE, "the configuration must set either device or simulator");
  }
  if (!(device ? open_uio(p, device) : open_simulator(p, simulator, log))) return 0;
  p->way.port.entropy = draw;
  p->way.port.user = p;
  if (!take_core(p, NULL) || !give_back(p, rs_init(&p->device, &p->way.port))) return 0;
  if (strcmp(self_test, "no") == 0) return 1;
  return take_core(p, NULL) && give_back(p, rs_self_test(&p->device));
}

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
                                                              const OSSL_DISPATCH *in,
                                                              const OSSL_DISPATCH **out,
                                                              void **context) {
  static const OSSL_DISPATCH functions[] = {
      FUNCTION(PROVIDER_TEARDOWN, teardown),
      FUNCTION(PROVIDER_GETTABLE_PARAMS, gettable_params),
      FUNCTION(PROVIDER_GET_PARAMS, get_params),
      FUNCTION(PROVIDER_QUERY_OPERATION, query),
      FUNCTION(PROVIDER_GET_CAPABILITIES, capabilities),
      FUNCTION(PROVIDER_GET_REASON_STRINGS, reason_strings),
      OSSL_DISPATCH_END,
  };
  static pthread_once_t listed = PTHREAD_ONCE_INIT;
  OSSL_FUNC_core_get_params_fn *get_settings = NULL;
  provider *p = OPENSSL_zalloc(sizeof *p);
  if (!p) return 0;

  p->handle = handle;
  pthread_mutex_init(&p->mutex, NULL);
  for (const OSSL_DISPATCH *one = in; one->function_id; ++one) {
    switch (one->function_id) {
      case OSSL_FUNC_CORE_GET_PARAMS: get_settings = OSSL_FUNC_core_get_params(one); break;
      case OSSL_FUNC_CORE_NEW_ERROR: p->new_error = OSSL_FUNC_core_new_error(one); break;
      case OSSL_FUNC_CORE_VSET_ERROR: p->set_error = OSSL_FUNC_core_vset_error(one); break;
      case OSSL_FUNC_CORE_SET_ERROR_DEBUG:
        p->set_error_debug = OSSL_FUNC_core_set_error_debug(one);
        break;
    }
  }
  p->library = OSSL_LIB_CTX_new_child(handle, in);
  if (!p->library || !get_settings || !p->new_error || !p->set_error || !p->set_error_debug) {
    teardown(p);
    return 0;
  }
  p->starting = 1;
  open_core(p, get_settings);
  p->starting = 0;
  pthread_once(&listed, list_algorithms);
  *out = functions;
  *context = p;
  return 1;
}
