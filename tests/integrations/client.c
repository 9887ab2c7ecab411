/* SPDX-License-Identifier: Apache-2.0
 *
 * A program on libcrypto alone. `threads` has the core and the default provider check each other
 * from several threads at once; `bad-key` prints the errors for a key that the core refuses.
 */
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OURS "provider=ringsmith"
#define THEIRS "provider=default"
#define THREADS 4
#define ROUNDS 2

#define CHECK(claim)                                      \
  do {                                                    \
    if (!(claim)) {                                       \
      fprintf(stderr, "line %d: %s\n", __LINE__, #claim); \
      ERR_print_errors_fp(stderr);                        \
      exit(1);                                            \
    }                                                     \
  } while (0)

static EVP_PKEY *shared_kem_key, *shared_signing_key;

static int encapsulate(EVP_PKEY *key, const char *with, unsigned char *ciphertext, size_t *size,
                       unsigned char *secret) {
  EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, with);
  size_t secret_size = 32;
  CHECK(context && EVP_PKEY_encapsulate_init(context, NULL) == 1);
  const int done = EVP_PKEY_encapsulate(context, ciphertext, size, secret, &secret_size);
  EVP_PKEY_CTX_free(context);
  return done;
}

static void exchange(const char *sender, const char *receiver) {
  unsigned char ciphertext[768], sent[32], got[32];
  size_t size = sizeof ciphertext, secret_size = sizeof got;
  EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, shared_kem_key, receiver);
  CHECK(encapsulate(shared_kem_key, sender, ciphertext, &size, sent) == 1);
  CHECK(context && EVP_PKEY_decapsulate_init(context, NULL) == 1);
  CHECK(EVP_PKEY_decapsulate(context, got, &secret_size, ciphertext, size) == 1);
  CHECK(memcmp(sent, got, sizeof got) == 0);
  EVP_PKEY_CTX_free(context);
}

static void sign_and_verify(const char *signer, const char *verifier, const void *message) {
  unsigned char signature[2420];
  size_t size = sizeof signature;
  EVP_MD_CTX *context = EVP_MD_CTX_new();
  CHECK(EVP_DigestSignInit_ex(context, NULL, NULL, NULL, signer, shared_signing_key, NULL) == 1);
  CHECK(EVP_DigestSign(context, signature, &size, message, sizeof(int)) == 1);
  EVP_MD_CTX_reset(context);
  CHECK(EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, verifier, shared_signing_key, NULL) > 0);
  CHECK(EVP_DigestVerify(context, signature, size, message, sizeof(int)) == 1);
  EVP_MD_CTX_free(context);
}

static void *work(void *number) {
  for (int round = 0; round < ROUNDS; ++round) {
    const char *first = round % 2 ? OURS : THEIRS, *second = round % 2 ? THEIRS : OURS;
    exchange(first, second);
    sign_and_verify(first, second, number);
  }
  return NULL;
}

static void threads(void) {
  pthread_t running[THREADS];
  int numbers[THREADS];
  CHECK(shared_kem_key = EVP_PKEY_Q_keygen(NULL, OURS, "ML-KEM-512"));
  CHECK(shared_signing_key = EVP_PKEY_Q_keygen(NULL, THEIRS, "ML-DSA-44"));
  for (int i = 0; i < THREADS; ++i) {
    numbers[i] = i;
    CHECK(pthread_create(&running[i], NULL, work, &numbers[i]) == 0);
  }
  for (int i = 0; i < THREADS; ++i) CHECK(pthread_join(running[i], NULL) == 0);
  EVP_PKEY_free(shared_kem_key);
  EVP_PKEY_free(shared_signing_key);
}

static void bad_key(void) {
  unsigned char unreduced[800], ciphertext[768], secret[32];
  size_t size = sizeof ciphertext;
  memset(unreduced, 0xff, sizeof unreduced);
  EVP_PKEY *key = EVP_PKEY_new_raw_public_key_ex(NULL, "ML-KEM-512", OURS, unreduced, 800);
  CHECK(key && encapsulate(key, OURS, ciphertext, &size, secret) != 1);
  ERR_print_errors_fp(stdout);
  EVP_PKEY_free(key);
  CHECK(shared_kem_key = EVP_PKEY_Q_keygen(NULL, THEIRS, "ML-KEM-512"));
  exchange(OURS, THEIRS); /* the core is as good as before */
  EVP_PKEY_free(shared_kem_key);
}

int main(int count, char **arguments) {
  CHECK(count == 2);
  (strcmp(arguments[1], "threads") == 0 ? threads : bad_key)();
  return 0;
}
